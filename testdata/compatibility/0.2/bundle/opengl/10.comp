#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

layout(location = 0) uniform uint arguments[6];

void main()
{
    uint _11 = arguments[0u];
    uint _14 = arguments[1u];
    uint _17 = arguments[2u];
    uint _20 = arguments[3u];
    uint _23 = arguments[4u];
    float _25 = uintBitsToFloat(_23);
    uint _28 = arguments[5u];
    uint _33 = gl_WorkGroupID.x;
    uint _35 = _33 >> 31u;
    uint _36 = _11 * _14;
    uint _43 = gl_LocalInvocationID.x;
    uint _45 = _33 * 128u;
    uint _46 = _45 + _43;
    bool _48 = _14 == 0u;
    bool _50 = _48 || false;
    uint _51 = _50 ? 1u : _14;
    uint _52 = _46 % _51;
    bool _53 = _14 == 0u;
    bool _54 = _53 || false;
    uint _55 = _54 ? 1u : _14;
    uint _56 = _46 / _55;
    uint _57 = _53 ? 0u : _56;
    bool _58 = _57 < _11;
    if (_58)
    {
        bool _62 = _14 == 0u;
        bool _63 = _62 || false;
        uint _64 = _63 ? 1u : _14;
        uint _66 = 8388480u % _64;
        bool _67 = _14 == 0u;
        bool _68 = _67 || false;
        uint _69 = _68 ? 1u : _14;
        uint _70 = 8388480u / _69;
        uint _71 = _67 ? 0u : _70;
        uint _73 = min(_36, 746950784u);
        uint _77;
        uint _78;
        uint _79;
        uint _80 = _46;
        uint _81 = _57;
        uint _82 = _52;
        for (;;)
        {
            uint _84 = _81 + _17;
            uint _85 = _82 + _20;
            uint _87 = _84 * 10u;
            uint _88 = _87 + _85;
            uint _89 = _88 ^ _35;
            float _90 = float(int(_89));
            precise float _91 = _25 * _90;
            uint _92 = _84 * _28;
            uint _93 = _92 + _85;
            uint _96 = floatBitsToUint(_91);
            binding0.words[_93] = _96;
            uint _97 = _14 - _82;
            bool _98 = _97 <= _66;
            uint _99 = _82 + _66;
            uint _100 = _66 - _97;
            uint _101 = _98 ? _100 : _99;
            uint _102 = uint(_98);
            uint _103 = _71 + _102;
            uint _104 = _81 + _103;
            uint _105 = _80 + 8388480u;
            bool _106 = _73 <= _105;
            if (_106)
            {
                break;
            }
            _77 = _105;
            _78 = _104;
            _79 = _101;
            _80 = _77;
            _81 = _78;
            _82 = _79;
            continue;
        }
    }
}


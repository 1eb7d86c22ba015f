#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) readonly buffer Binding0
{
    uint words[];
} binding0;

layout(binding = 1, std430) buffer Binding1
{
    uint words[];
} binding1;

layout(binding = 2, std430) buffer Binding2
{
    uint words[];
} binding2;

layout(location = 0) uniform uint arguments[3];

void main()
{
    uint _11 = arguments[0u];
    uint _14 = arguments[1u];
    float _16 = uintBitsToFloat(_14);
    uint _19 = arguments[2u];
    float _20 = uintBitsToFloat(_19);
    uint _21 = uint(max(int(_11), int(0u)));
    uint _23 = min(_21, 8388480u);
    uint _25 = _23 + 127u;
    uint _27 = _25 / 128u;
    uint _40 = gl_WorkGroupID.x;
    uint _43 = gl_LocalInvocationID.x;
    uint _44 = _40 * 128u;
    uint _45 = _44 + _43;
    bool _47 = _45 < _21;
    if (_47)
    {
        uint _51 = _27 * 128u;
        uint _59;
        uint _60 = _45;
        for (;;)
        {
            uint _64 = binding0.words[_60];
            float _65 = uintBitsToFloat(_64);
            precise float _66 = _16 * _65;
            precise float _67 = _20 * _65;
            bool _68 = _60 == 0u;
            uint _69 = _68 ? 2u : 0u;
            bool _70 = _60 == 1u;
            uint _71 = _70 ? 3u : _69;
            bool _72 = _60 == 2u;
            uint _74 = _72 ? 5u : _71;
            bool _75 = _60 == 3u;
            uint _77 = _75 ? 7u : _74;
            float _78 = float(int(_77));
            precise float _79 = _66 * _78;
            precise float _80 = _67 * _78;
            uint _82 = _60 * 4u;
            uint _84 = _82 + 262209u;
            uint _86 = binding2.words[_84];
            float _87 = uintBitsToFloat(_86);
            precise float _88 = _87 + _79;
            uint _89 = _82 + 262209u;
            uint _91 = floatBitsToUint(_88);
            binding2.words[_89] = _91;
            uint _93 = _82 + 262210u;
            uint _95 = binding2.words[_93];
            float _96 = uintBitsToFloat(_95);
            precise float _97 = _96 + _80;
            uint _98 = _82 + 262210u;
            uint _100 = floatBitsToUint(_97);
            binding2.words[_98] = _100;
            precise float _102 = _65 * 255.0;
            precise float _103 = roundEven(_102);
            precise bool _105 = (-2147483648.0) < _103;
            precise bool _107 = _103 < 2147483648.0;
            bool _108 = _105 && _107;
            float _110 = _108 ? _103 : 0.0;
            precise uint _111 = uint(int(_110));
            precise bool _112 = _103 <= (-2147483648.0);
            uint _114 = _112 ? 2147483648u : _111;
            precise bool _115 = 2147483648.0 <= _103;
            uint _117 = _115 ? 2147483647u : _114;
            uint _118 = uint(max(int(_117), int(0u)));
            uint _120 = uint(min(int(_118), int(255u)));
            uint _121 = _120 & 255u;
            uint _122 = uint(int(_60) >> int(2u));
            uint _123 = _60 & 3u;
            uint _124 = _123 << 3u;
            uint _126 = _124 & 31u;
            uint _127 = 255u << _126;
            uint _129 = _127 ^ 4294967295u;
            uint _130 = _124 & 31u;
            uint _131 = _121 << _130;
            uint _132 = _129 | _131;
            uint _134 = atomicAnd(binding1.words[_122], _132);
            uint _136 = atomicOr(binding1.words[_122], _131);
            uint _137 = _21 - _60;
            bool _138 = _137 <= _51;
            uint _139 = _60 + _51;
            if (_138)
            {
                break;
            }
            _59 = _139;
            _60 = _59;
            continue;
        }
    }
}


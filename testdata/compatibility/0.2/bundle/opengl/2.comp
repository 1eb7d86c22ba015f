#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

shared uint _7[128];

void main()
{
    uint _16 = binding0.words[262592u];
    uint _17 = uint(max(int(_16), int(0u)));
    uint _22 = gl_WorkGroupID.x;
    uint _25 = gl_LocalInvocationID.x;
    uint _26 = _22 * 128u;
    uint _27 = _26 + _25;
    uint _29 = _27 % 4u;
    uint _30 = _27 / 4u;
    bool _32 = _30 < _17;
    uint _89;
    if (_32)
    {
        bool _37 = _22 == 4294967295u;
        uint _41;
        uint _42;
        uint _43;
        uint _88;
        uint _44 = _30;
        uint _45 = _29;
        uint _46 = 0u;
        for (;;)
        {
            if (_37)
            {
                _88 = 0u;
                break;
            }
            uint _51 = _44 + 262464u;
            uint _53 = binding0.words[_51];
            uint _54 = _53 * 4u;
            uint _55 = _54 + _45;
            uint _57 = _53 + 262656u;
            uint _59 = binding0.words[_57];
            uint _61 = _45 & 31u;
            uint _62 = _61 & 31u;
            uint _64 = 1u << _62;
            uint _65 = _59 & _64;
            bool _66 = _65 != 0u;
            uint _74;
            if (_66)
            {
                uint _71 = _55 + 262720u;
                uint _73 = binding0.words[_71];
                _74 = _73;
            }
            else
            {
                _74 = 0u;
            }
            uint _75 = _46 + _74;
            uint _76 = 4u - _45;
            bool _77 = _76 <= 0u;
            uint _78 = 0u - _76;
            uint _79 = _77 ? _78 : _45;
            uint _80 = uint(_77);
            uint _82 = _80 + 65536u;
            uint _83 = _17 - _44;
            bool _84 = _83 <= _82;
            uint _85 = _44 + _82;
            if (_84)
            {
                _88 = _75;
                break;
            }
            _41 = _85;
            _42 = _79;
            _43 = _75;
            _44 = _41;
            _45 = _42;
            _46 = _43;
            continue;
        }
        _89 = _88;
    }
    else
    {
        _89 = 0u;
    }
    _7[_25] = _89;
    uint _96;
    uint _97 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _101 = _97 == 0u;
        if (_101)
        {
            break;
        }
        bool _104 = _25 < _97;
        if (_104)
        {
            uint _109 = _7[_25];
            uint _110 = _25 + _97;
            uint _112 = _7[_110];
            uint _113 = _109 + _112;
            _7[_25] = _113;
        }
        uint _115 = _97 >> 1u;
        _96 = _115;
        _97 = _96;
        continue;
    }
    uint _117 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _118 = _25 == 0u;
    if (_118)
    {
        uint _123 = _22 + 263552u;
        binding0.words[_123] = _117;
    }
    uint _126 = gl_WorkGroupID.x;
    uint _127 = _126 >> 31u;
    uint _129 = _127 + 8u;
    uint _133;
    uint _140;
    uint _134 = 0u;
    for (;;)
    {
        uint _136 = _134 + 1u;
        bool _137 = _129 <= _136;
        if (_137)
        {
            _140 = _136;
            break;
        }
        _133 = _136;
        _134 = _133;
        continue;
    }
    bool _141 = _140 < 8u;
    if (_141)
    {
        uint _147 = atomicMax(binding0.words[4u], 13u);
    }
}


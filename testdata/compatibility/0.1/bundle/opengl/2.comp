#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

shared uint _98[256];

void main()
{
    uint _12 = binding0.words[262592u];
    uint _13 = uint(max(int(_12), int(0u)));
    uint _15 = min(_13, 131072u);
    bool _18 = 32768u < _15;
    uint _20 = _15 * 4u;
    uint _21 = _18 ? 131072u : _20;
    uint _23 = _21 + 127u;
    uint _25 = _23 / 128u;
    uint _30 = gl_WorkGroupID.x;
    uint _33 = gl_LocalInvocationID.x;
    uint _34 = _30 * 128u;
    uint _35 = _34 + _33;
    uint _36 = _35 % 4u;
    uint _37 = _35 / 4u;
    bool _38 = _37 < _13;
    uint _94;
    if (_38)
    {
        uint _42 = _25 * 128u;
        uint _43 = _42 % 4u;
        uint _44 = _42 / 4u;
        uint _48;
        uint _49;
        uint _50;
        uint _93;
        uint _51 = _37;
        uint _52 = _36;
        uint _53 = 0u;
        for (;;)
        {
            uint _56 = _51 + 262464u;
            uint _58 = binding0.words[_56];
            uint _59 = _58 * 4u;
            uint _60 = _59 + _52;
            uint _62 = _58 + 262656u;
            uint _64 = binding0.words[_62];
            uint _66 = _52 & 31u;
            uint _67 = _66 & 31u;
            uint _69 = 1u << _67;
            uint _70 = _64 & _69;
            bool _71 = _70 != 0u;
            uint _79;
            if (_71)
            {
                uint _76 = _60 + 262720u;
                uint _78 = binding0.words[_76];
                _79 = _78;
            }
            else
            {
                _79 = 0u;
            }
            uint _80 = _53 + _79;
            uint _81 = 4u - _52;
            bool _82 = _81 <= _43;
            uint _83 = _43 - _81;
            uint _84 = _52 + _43;
            uint _85 = _82 ? _83 : _84;
            uint _86 = uint(_82);
            uint _87 = _44 + _86;
            uint _88 = _13 - _51;
            bool _89 = _88 <= _87;
            uint _90 = _51 + _87;
            if (_89)
            {
                _93 = _80;
                break;
            }
            _48 = _90;
            _49 = _85;
            _50 = _80;
            _51 = _48;
            _52 = _49;
            _53 = _50;
            continue;
        }
        _94 = _93;
    }
    else
    {
        _94 = 0u;
    }
    uint _103;
    uint _104;
    uint _120;
    uint _105 = _94;
    uint _106 = 64u;
    for (;;)
    {
        bool _108 = _106 == 0u;
        if (_108)
        {
            _120 = _105;
            break;
        }
        _98[_33] = _105;
        memoryBarrierShared();
        barrier();
        uint _115 = _33 ^ _106;
        uint _117 = _98[_115];
        memoryBarrierShared();
        barrier();
        uint _118 = _105 + _117;
        uint _119 = _106 >> 1u;
        _103 = _118;
        _104 = _119;
        _105 = _103;
        _106 = _104;
        continue;
    }
    bool _121 = _33 == 0u;
    if (_121)
    {
        uint _126 = _30 + 262976u;
        binding0.words[_126] = _120;
    }
}


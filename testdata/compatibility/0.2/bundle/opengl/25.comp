#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

shared uint _7[128];

void main()
{
    uint _16 = binding0.words[263168u];
    uint _17 = uint(max(int(_16), int(0u)));
    uint _19 = min(_17, 262144u);
    uint _21 = _19 + 127u;
    uint _22 = _21 / 128u;
    uint _24 = min(_22, 2048u);
    uint _29 = gl_LocalInvocationID.x;
    uint _33;
    uint _34;
    uint _35;
    uint _55;
    uint _56;
    uint _36 = _29;
    uint _37 = 0u;
    uint _38 = 0u;
    for (;;)
    {
        bool _41 = _24 <= _36;
        if (_41)
        {
            _55 = _37;
            _56 = _38;
            break;
        }
        uint _45 = _36 + 296332u;
        uint _47 = binding0.words[_45];
        uint _49 = _36 + 298380u;
        uint _51 = binding0.words[_49];
        uint _52 = _37 + _47;
        uint _53 = _38 + _51;
        uint _54 = _36 + 128u;
        _33 = _54;
        _34 = _52;
        _35 = _53;
        _36 = _33;
        _37 = _34;
        _38 = _35;
        continue;
    }
    _7[_29] = _55;
    uint _63;
    uint _64 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _68 = _64 == 0u;
        if (_68)
        {
            break;
        }
        bool _71 = _29 < _64;
        if (_71)
        {
            uint _76 = _7[_29];
            uint _77 = _29 + _64;
            uint _79 = _7[_77];
            uint _80 = _76 + _79;
            _7[_29] = _80;
        }
        uint _83 = _64 >> 1u;
        _63 = _83;
        _64 = _63;
        continue;
    }
    uint _85 = _7[0u];
    memoryBarrierShared();
    barrier();
    _7[_29] = _56;
    uint _90;
    uint _91 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _93 = _91 == 0u;
        if (_93)
        {
            break;
        }
        bool _96 = _29 < _91;
        if (_96)
        {
            uint _101 = _7[_29];
            uint _102 = _29 + _91;
            uint _104 = _7[_102];
            uint _105 = _101 + _104;
            _7[_29] = _105;
        }
        uint _107 = _91 >> 1u;
        _90 = _107;
        _91 = _90;
        continue;
    }
    uint _109 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _110 = _29 == 0u;
    if (_110)
    {
        binding0.words[300428u] = _85;
        binding0.words[300430u] = _109;
    }
    if (_110)
    {
        uint _122 = binding0.words[300428u];
        uint _124 = binding0.words[300430u];
        uint _127 = binding0.words[304560u];
        uint _128 = _127 + _122;
        uint _131 = binding0.words[304562u];
        uint _132 = _131 + _124;
        binding0.words[304564u] = _128;
        binding0.words[304566u] = _132;
    }
}


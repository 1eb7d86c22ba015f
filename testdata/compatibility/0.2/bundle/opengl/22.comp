#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

layout(location = 0) uniform uint arguments[1];

shared uint _24[128];

void main()
{
    uint _11 = arguments[0u];
    uint _16 = gl_WorkGroupID.x;
    bool _19 = _16 == 4294967295u;
    uint _20 = _19 ? 0u : _11;
    uint _26 = min(_20, 2048u);
    uint _33 = gl_LocalInvocationID.x;
    uint _37;
    uint _38;
    uint _39;
    uint _59;
    uint _60;
    uint _40 = _33;
    uint _41 = 0u;
    uint _42 = 0u;
    for (;;)
    {
        bool _44 = _26 <= _40;
        if (_44)
        {
            _59 = _41;
            _60 = _42;
            break;
        }
        uint _48 = _40 + 279944u;
        uint _51 = binding0.words[_48];
        uint _53 = _40 + 281992u;
        uint _55 = binding0.words[_53];
        uint _56 = _41 + _51;
        uint _57 = _42 + _55;
        uint _58 = _40 + 128u;
        _37 = _58;
        _38 = _56;
        _39 = _57;
        _40 = _37;
        _41 = _38;
        _42 = _39;
        continue;
    }
    _24[_33] = _59;
    uint _67;
    uint _68 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _72 = _68 == 0u;
        if (_72)
        {
            break;
        }
        bool _75 = _33 < _68;
        if (_75)
        {
            uint _80 = _24[_33];
            uint _81 = _33 + _68;
            uint _83 = _24[_81];
            uint _84 = _80 + _83;
            _24[_33] = _84;
        }
        uint _86 = _68 >> 1u;
        _67 = _86;
        _68 = _67;
        continue;
    }
    uint _88 = _24[0u];
    memoryBarrierShared();
    barrier();
    _24[_33] = _60;
    uint _93;
    uint _94 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _96 = _94 == 0u;
        if (_96)
        {
            break;
        }
        bool _99 = _33 < _94;
        if (_99)
        {
            uint _104 = _24[_33];
            uint _105 = _33 + _94;
            uint _107 = _24[_105];
            uint _108 = _104 + _107;
            _24[_33] = _108;
        }
        uint _110 = _94 >> 1u;
        _93 = _110;
        _94 = _93;
        continue;
    }
    uint _112 = _24[0u];
    memoryBarrierShared();
    barrier();
    bool _113 = _33 == 0u;
    if (_113)
    {
        binding0.words[284040u] = _88;
        binding0.words[284042u] = _112;
    }
    if (_113)
    {
        uint _125 = binding0.words[284040u];
        uint _127 = binding0.words[284042u];
        uint _130 = binding0.words[304548u];
        uint _131 = _130 + _125;
        uint _134 = binding0.words[304550u];
        uint _135 = _134 + _127;
        binding0.words[304552u] = _131;
        binding0.words[304554u] = _135;
    }
}


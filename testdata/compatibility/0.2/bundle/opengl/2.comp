#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

shared uint _90[256];

void main()
{
    uint _12 = binding0.words[262592u];
    uint _13 = uint(max(int(_12), int(0u)));
    uint _18 = gl_WorkGroupID.x;
    uint _21 = gl_LocalInvocationID.x;
    uint _23 = _18 * 128u;
    uint _24 = _23 + _21;
    uint _26 = _24 % 4u;
    uint _27 = _24 / 4u;
    bool _29 = _27 < _13;
    uint _86;
    if (_29)
    {
        bool _34 = _18 == 4294967295u;
        uint _38;
        uint _39;
        uint _40;
        uint _85;
        uint _41 = _27;
        uint _42 = _26;
        uint _43 = 0u;
        for (;;)
        {
            if (_34)
            {
                _85 = 0u;
                break;
            }
            uint _48 = _41 + 262464u;
            uint _50 = binding0.words[_48];
            uint _51 = _50 * 4u;
            uint _52 = _51 + _42;
            uint _54 = _50 + 262656u;
            uint _56 = binding0.words[_54];
            uint _58 = _42 & 31u;
            uint _59 = _58 & 31u;
            uint _61 = 1u << _59;
            uint _62 = _56 & _61;
            bool _63 = _62 != 0u;
            uint _71;
            if (_63)
            {
                uint _68 = _52 + 262720u;
                uint _70 = binding0.words[_68];
                _71 = _70;
            }
            else
            {
                _71 = 0u;
            }
            uint _72 = _43 + _71;
            uint _73 = 4u - _42;
            bool _74 = _73 <= 0u;
            uint _75 = 0u - _73;
            uint _76 = _74 ? _75 : _42;
            uint _77 = uint(_74);
            uint _79 = _77 + 32768u;
            uint _80 = _13 - _41;
            bool _81 = _80 <= _79;
            uint _82 = _41 + _79;
            if (_81)
            {
                _85 = _72;
                break;
            }
            _38 = _82;
            _39 = _76;
            _40 = _72;
            _41 = _38;
            _42 = _39;
            _43 = _40;
            continue;
        }
        _86 = _85;
    }
    else
    {
        _86 = 0u;
    }
    uint _95;
    uint _96;
    uint _112;
    uint _97 = _86;
    uint _98 = 64u;
    for (;;)
    {
        bool _100 = _98 == 0u;
        if (_100)
        {
            _112 = _97;
            break;
        }
        _90[_21] = _97;
        memoryBarrierShared();
        barrier();
        uint _107 = _21 ^ _98;
        uint _109 = _90[_107];
        memoryBarrierShared();
        barrier();
        uint _110 = _97 + _109;
        uint _111 = _98 >> 1u;
        _95 = _110;
        _96 = _111;
        _97 = _95;
        _98 = _96;
        continue;
    }
    bool _113 = _21 == 0u;
    if (_113)
    {
        uint _118 = _18 + 262976u;
        binding0.words[_118] = _112;
    }
    uint _121 = gl_WorkGroupID.x;
    uint _122 = _121 >> 31u;
    uint _124 = _122 + 8u;
    uint _128;
    uint _135;
    uint _129 = 0u;
    for (;;)
    {
        uint _131 = _129 + 1u;
        bool _132 = _124 <= _131;
        if (_132)
        {
            _135 = _131;
            break;
        }
        _128 = _131;
        _129 = _128;
        continue;
    }
    bool _136 = _135 < 8u;
    if (_136)
    {
        uint _141 = atomicMax(binding0.words[4u], 4u);
    }
}


#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

shared uint _7[128];

void main()
{
    uint _16 = gl_WorkGroupID.x;
    uint _19 = gl_LocalInvocationID.x;
    uint _20 = _16 * 128u;
    uint _21 = _20 + _19;
    uint _23 = _21 % 4u;
    uint _24 = _21 / 4u;
    bool _26 = _24 < 4u;
    uint _48;
    if (_26)
    {
        uint _31 = _24 % 2u;
        uint _32 = _31 * 2u;
        uint _33 = _24 / 2u;
        uint _35 = _33 * 8u;
        uint _36 = _32 + _35;
        uint _37 = _23 % 2u;
        uint _38 = _36 + _37;
        uint _39 = _23 / 2u;
        uint _40 = _39 * 4u;
        uint _41 = _38 + _40;
        uint _43 = _41 + 263488u;
        uint _47 = binding0.words[_43];
        _48 = _47;
    }
    else
    {
        _48 = 0u;
    }
    _7[_19] = _48;
    uint _55;
    uint _56 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _59 = _56 == 0u;
        if (_59)
        {
            break;
        }
        bool _62 = _19 < _56;
        if (_62)
        {
            uint _67 = _7[_19];
            uint _68 = _19 + _56;
            uint _70 = _7[_68];
            uint _71 = _67 + _70;
            _7[_19] = _71;
        }
        uint _74 = _56 >> 1u;
        _55 = _74;
        _56 = _55;
        continue;
    }
    uint _76 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _77 = _19 == 0u;
    if (_77)
    {
        uint _82 = _16 + 265602u;
        binding0.words[_82] = _76;
    }
    if (_77)
    {
        uint _90;
        uint _91;
        uint _103;
        uint _92 = 0u;
        uint _93 = 0u;
        for (;;)
        {
            bool _95 = int(1u) <= int(_92);
            if (_95)
            {
                _103 = _93;
                break;
            }
            uint _98 = _92 + 265602u;
            uint _100 = binding0.words[_98];
            uint _101 = _93 + _100;
            uint _102 = _92 + 1u;
            _90 = _102;
            _91 = _101;
            _92 = _90;
            _93 = _91;
            continue;
        }
        uint _106 = binding0.words[262272u];
        uint _107 = _106 + _103;
        binding0.words[262272u] = _107;
    }
}


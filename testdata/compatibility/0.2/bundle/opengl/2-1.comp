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
    uint _85;
    if (_32)
    {
        uint _39;
        uint _40;
        uint _41;
        uint _84;
        uint _42 = _30;
        uint _43 = _29;
        uint _44 = 0u;
        for (;;)
        {
            uint _47 = _42 + 262464u;
            uint _49 = binding0.words[_47];
            uint _50 = _49 * 4u;
            uint _51 = _50 + _43;
            uint _53 = _49 + 262656u;
            uint _55 = binding0.words[_53];
            uint _57 = _43 & 31u;
            uint _58 = _57 & 31u;
            uint _60 = 1u << _58;
            uint _61 = _55 & _60;
            bool _62 = _61 != 0u;
            uint _70;
            if (_62)
            {
                uint _67 = _51 + 262720u;
                uint _69 = binding0.words[_67];
                _70 = _69;
            }
            else
            {
                _70 = 0u;
            }
            uint _71 = _44 + _70;
            uint _72 = 4u - _43;
            bool _73 = _72 <= 0u;
            uint _74 = 0u - _72;
            uint _75 = _73 ? _74 : _43;
            uint _76 = uint(_73);
            uint _78 = _76 + 65536u;
            uint _79 = _17 - _42;
            bool _80 = _79 <= _78;
            uint _81 = _42 + _78;
            if (_80)
            {
                _84 = _71;
                break;
            }
            _39 = _81;
            _40 = _75;
            _41 = _71;
            _42 = _39;
            _43 = _40;
            _44 = _41;
            continue;
        }
        _85 = _84;
    }
    else
    {
        _85 = 0u;
    }
    _7[_25] = _85;
    uint _92;
    uint _93 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _97 = _93 == 0u;
        if (_97)
        {
            break;
        }
        bool _100 = _25 < _93;
        if (_100)
        {
            uint _105 = _7[_25];
            uint _106 = _25 + _93;
            uint _108 = _7[_106];
            uint _109 = _105 + _108;
            _7[_25] = _109;
        }
        uint _111 = _93 >> 1u;
        _92 = _111;
        _93 = _92;
        continue;
    }
    uint _113 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _114 = _25 == 0u;
    if (_114)
    {
        uint _119 = _22 + 263552u;
        binding0.words[_119] = _113;
    }
}


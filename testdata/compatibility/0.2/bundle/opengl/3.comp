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
    uint _19 = min(_17, 262144u);
    bool _22 = 65536u < _19;
    uint _24 = _19 * 4u;
    uint _25 = _22 ? 262144u : _24;
    uint _27 = _25 + 127u;
    uint _28 = _27 / 128u;
    uint _30 = min(_28, 2048u);
    uint _35 = gl_LocalInvocationID.x;
    uint _39;
    uint _40;
    uint _53;
    uint _41 = _35;
    uint _42 = 0u;
    for (;;)
    {
        bool _44 = _30 <= _41;
        if (_44)
        {
            _53 = _42;
            break;
        }
        uint _48 = _41 + 263552u;
        uint _50 = binding0.words[_48];
        uint _51 = _42 + _50;
        uint _52 = _41 + 128u;
        _39 = _52;
        _40 = _51;
        _41 = _39;
        _42 = _40;
        continue;
    }
    _7[_35] = _53;
    uint _60;
    uint _61 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _65 = _61 == 0u;
        if (_65)
        {
            break;
        }
        bool _68 = _35 < _61;
        if (_68)
        {
            uint _73 = _7[_35];
            uint _74 = _35 + _61;
            uint _76 = _7[_74];
            uint _77 = _73 + _76;
            _7[_35] = _77;
        }
        uint _80 = _61 >> 1u;
        _60 = _80;
        _61 = _60;
        continue;
    }
    uint _82 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _83 = _35 == 0u;
    if (_83)
    {
        binding0.words[265600u] = _82;
    }
    if (_83)
    {
        uint _93 = binding0.words[265600u];
        uint _96 = binding0.words[262272u];
        uint _97 = _96 + _93;
        binding0.words[262272u] = _97;
    }
}


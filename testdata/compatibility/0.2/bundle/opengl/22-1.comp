#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

layout(location = 0) uniform uint arguments[1];

shared uint _15[128];

void main()
{
    uint _11 = arguments[0u];
    uint _17 = min(_11, 2048u);
    uint _26 = gl_LocalInvocationID.x;
    uint _30;
    uint _31;
    uint _32;
    uint _53;
    uint _54;
    uint _33 = _26;
    uint _34 = 0u;
    uint _35 = 0u;
    for (;;)
    {
        bool _38 = _17 <= _33;
        if (_38)
        {
            _53 = _34;
            _54 = _35;
            break;
        }
        uint _42 = _33 + 279944u;
        uint _45 = binding0.words[_42];
        uint _47 = _33 + 281992u;
        uint _49 = binding0.words[_47];
        uint _50 = _34 + _45;
        uint _51 = _35 + _49;
        uint _52 = _33 + 128u;
        _30 = _52;
        _31 = _50;
        _32 = _51;
        _33 = _30;
        _34 = _31;
        _35 = _32;
        continue;
    }
    _15[_26] = _53;
    uint _61;
    uint _62 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _66 = _62 == 0u;
        if (_66)
        {
            break;
        }
        bool _69 = _26 < _62;
        if (_69)
        {
            uint _74 = _15[_26];
            uint _75 = _26 + _62;
            uint _77 = _15[_75];
            uint _78 = _74 + _77;
            _15[_26] = _78;
        }
        uint _80 = _62 >> 1u;
        _61 = _80;
        _62 = _61;
        continue;
    }
    uint _82 = _15[0u];
    memoryBarrierShared();
    barrier();
    _15[_26] = _54;
    uint _87;
    uint _88 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _90 = _88 == 0u;
        if (_90)
        {
            break;
        }
        bool _93 = _26 < _88;
        if (_93)
        {
            uint _98 = _15[_26];
            uint _99 = _26 + _88;
            uint _101 = _15[_99];
            uint _102 = _98 + _101;
            _15[_26] = _102;
        }
        uint _104 = _88 >> 1u;
        _87 = _104;
        _88 = _87;
        continue;
    }
    uint _106 = _15[0u];
    memoryBarrierShared();
    barrier();
    bool _107 = _26 == 0u;
    if (_107)
    {
        binding0.words[284040u] = _82;
        binding0.words[284042u] = _106;
    }
    if (_107)
    {
        uint _119 = binding0.words[284040u];
        uint _121 = binding0.words[284042u];
        uint _124 = binding0.words[304548u];
        uint _125 = _124 + _119;
        uint _128 = binding0.words[304550u];
        uint _129 = _128 + _121;
        binding0.words[304552u] = _125;
        binding0.words[304554u] = _129;
    }
}


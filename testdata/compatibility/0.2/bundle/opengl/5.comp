#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

shared uint _49[256];

void main()
{
    uint _12 = gl_WorkGroupID.x;
    uint _15 = gl_LocalInvocationID.x;
    uint _17 = _12 * 128u;
    uint _18 = _17 + _15;
    uint _20 = _18 % 4u;
    uint _21 = _18 / 4u;
    bool _23 = _21 < 4u;
    uint _45;
    if (_23)
    {
        uint _28 = _21 % 2u;
        uint _29 = _28 * 2u;
        uint _30 = _21 / 2u;
        uint _32 = _30 * 8u;
        uint _33 = _29 + _32;
        uint _34 = _20 % 2u;
        uint _35 = _33 + _34;
        uint _36 = _20 / 2u;
        uint _37 = _36 * 4u;
        uint _38 = _35 + _37;
        uint _40 = _38 + 262912u;
        uint _44 = binding0.words[_40];
        _45 = _44;
    }
    else
    {
        _45 = 0u;
    }
    uint _54;
    uint _55;
    uint _71;
    uint _56 = _45;
    uint _57 = 64u;
    for (;;)
    {
        bool _59 = _57 == 0u;
        if (_59)
        {
            _71 = _56;
            break;
        }
        _49[_15] = _56;
        memoryBarrierShared();
        barrier();
        uint _65 = _15 ^ _57;
        uint _67 = _49[_65];
        memoryBarrierShared();
        barrier();
        uint _68 = _56 + _67;
        uint _70 = _57 >> 1u;
        _54 = _68;
        _55 = _70;
        _56 = _54;
        _57 = _55;
        continue;
    }
    bool _72 = _15 == 0u;
    if (_72)
    {
        uint _77 = _12 + 264000u;
        binding0.words[_77] = _71;
    }
}


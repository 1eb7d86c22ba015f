#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

layout(location = 0) uniform uint arguments[2];

shared uint _37[128];

void main()
{
    uint _11 = arguments[0u];
    uint _14 = arguments[1u];
    float _16 = uintBitsToFloat(_14);
    uint _21 = gl_WorkGroupID.x;
    bool _24 = _21 == 4294967295u;
    uint _25 = _24 ? 0u : _11;
    float _27 = _24 ? 0.0 : _16;
    uint _29 = _21 >> 31u;
    uint _31 = _29 ^ 2147483648u;
    float _32 = uintBitsToFloat(_31);
    float _33 = uintBitsToFloat(_29);
    uint _39 = min(_25, 2048u);
    uint _42 = gl_LocalInvocationID.x;
    uint _50;
    float _51;
    float _66;
    uint _52 = _42;
    float _53 = _32;
    for (;;)
    {
        bool _55 = _39 <= _52;
        if (_55)
        {
            _66 = _53;
            break;
        }
        uint _59 = _52 + 263552u;
        uint _62 = binding0.words[_59];
        float _63 = uintBitsToFloat(_62);
        precise float _64 = _53 + _63;
        uint _65 = _52 + 128u;
        _50 = _65;
        _51 = _64;
        _52 = _50;
        _53 = _51;
        continue;
    }
    _37[_42] = floatBitsToUint(_66);
    uint _74;
    uint _75 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _78 = _75 == 0u;
        if (_78)
        {
            break;
        }
        bool _81 = _42 < _75;
        if (_81)
        {
            uint _86 = _37[_42];
            float _87 = uintBitsToFloat(_86);
            uint _88 = _42 + _75;
            uint _90 = _37[_88];
            float _91 = uintBitsToFloat(_90);
            precise float _92 = _87 + _91;
            uint _94 = floatBitsToUint(_92);
            _37[_42] = _94;
        }
        uint _95 = _75 >> 1u;
        _74 = _95;
        _75 = _74;
        continue;
    }
    uint _97 = _37[0u];
    float _98 = uintBitsToFloat(_97);
    memoryBarrierShared();
    barrier();
    bool _99 = _42 == 0u;
    if (_99)
    {
        uint _105 = floatBitsToUint(_98);
        binding0.words[267648u] = _105;
    }
    if (_99)
    {
        uint _110 = binding0.words[267648u];
        float _111 = uintBitsToFloat(_110);
        precise float _112 = _111 + _33;
        precise float _113 = _112 * _27;
        uint _116 = floatBitsToUint(_113);
        binding0.words[10u] = _116;
    }
}


#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

layout(location = 0) uniform uint arguments[2];

shared uint _31[128];

void main()
{
    uint _11 = arguments[0u];
    uint _14 = arguments[1u];
    float _16 = uintBitsToFloat(_14);
    uint _21 = gl_WorkGroupID.x;
    uint _23 = _21 >> 31u;
    uint _25 = _23 ^ 2147483648u;
    float _26 = uintBitsToFloat(_25);
    float _27 = uintBitsToFloat(_23);
    uint _33 = min(_11, 2048u);
    uint _36 = gl_LocalInvocationID.x;
    uint _44;
    float _45;
    float _61;
    uint _46 = _36;
    float _47 = _26;
    for (;;)
    {
        bool _50 = _33 <= _46;
        if (_50)
        {
            _61 = _47;
            break;
        }
        uint _54 = _46 + 263552u;
        uint _57 = binding0.words[_54];
        float _58 = uintBitsToFloat(_57);
        precise float _59 = _47 + _58;
        uint _60 = _46 + 128u;
        _44 = _60;
        _45 = _59;
        _46 = _44;
        _47 = _45;
        continue;
    }
    _31[_36] = floatBitsToUint(_61);
    uint _69;
    uint _70 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _73 = _70 == 0u;
        if (_73)
        {
            break;
        }
        bool _76 = _36 < _70;
        if (_76)
        {
            uint _81 = _31[_36];
            float _82 = uintBitsToFloat(_81);
            uint _83 = _36 + _70;
            uint _85 = _31[_83];
            float _86 = uintBitsToFloat(_85);
            precise float _87 = _82 + _86;
            uint _89 = floatBitsToUint(_87);
            _31[_36] = _89;
        }
        uint _90 = _70 >> 1u;
        _69 = _90;
        _70 = _69;
        continue;
    }
    uint _92 = _31[0u];
    float _93 = uintBitsToFloat(_92);
    memoryBarrierShared();
    barrier();
    bool _94 = _36 == 0u;
    if (_94)
    {
        uint _100 = floatBitsToUint(_93);
        binding0.words[267648u] = _100;
    }
    if (_94)
    {
        uint _105 = binding0.words[267648u];
        float _106 = uintBitsToFloat(_105);
        precise float _107 = _106 + _27;
        precise float _108 = _107 * _16;
        uint _111 = floatBitsToUint(_108);
        binding0.words[10u] = _111;
    }
}


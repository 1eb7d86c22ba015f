#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) readonly buffer Binding0
{
    uint words[];
} binding0;

layout(binding = 1, std430) buffer Binding1
{
    uint words[];
} binding1;

layout(location = 0) uniform uint arguments[7];

shared uint _149[256];

void main()
{
    uint _11 = arguments[0u];
    uint _14 = arguments[1u];
    uint _17 = arguments[2u];
    uint _20 = arguments[3u];
    uint _23 = arguments[4u];
    uint _26 = arguments[5u];
    uint _29 = arguments[6u];
    uint _34 = gl_WorkGroupID.x;
    bool _37 = _34 == 4294967295u;
    uint _38 = _37 ? 0u : _11;
    uint _39 = _37 ? 0u : _14;
    uint _40 = _37 ? 0u : _17;
    uint _41 = _37 ? 0u : _20;
    uint _42 = _37 ? 0u : _23;
    uint _43 = _37 ? 0u : _26;
    uint _44 = _37 ? 0u : _29;
    uint _46 = _34 >> 31u;
    bool _47 = _46 != 0u;
    uint _49 = _46 ^ 2147483648u;
    float _51 = uintBitsToFloat(_49);
    float _52 = uintBitsToFloat(_46);
    uint _54 = _46 ^ 2139095040u;
    float _55 = uintBitsToFloat(_54);
    uint _56 = _38 * _39;
    bool _61 = _43 == 0u;
    bool _62 = _44 == 0u;
    bool _63 = _61 && _62;
    uint _66 = gl_LocalInvocationID.x;
    uint _68 = _34 * 128u;
    uint _69 = _68 + _66;
    bool _70 = _39 == 0u;
    bool _72 = _70 || false;
    uint _73 = _72 ? 1u : _39;
    uint _74 = _69 % _73;
    bool _75 = _39 == 0u;
    bool _76 = _75 || false;
    uint _77 = _76 ? 1u : _39;
    uint _78 = _69 / _77;
    uint _79 = _75 ? 0u : _78;
    bool _80 = _79 < _38;
    float _145;
    if (_80)
    {
        bool _84 = _39 == 0u;
        bool _85 = _84 || false;
        uint _86 = _85 ? 1u : _39;
        uint _88 = 131072u % _86;
        bool _89 = _39 == 0u;
        bool _90 = _89 || false;
        uint _91 = _90 ? 1u : _39;
        uint _92 = 131072u / _91;
        uint _93 = _89 ? 0u : _92;
        uint _95 = min(_56, 904203520u);
        uint _99;
        uint _100;
        uint _101;
        float _102;
        float _103;
        float _144;
        uint _104 = _69;
        uint _105 = _79;
        uint _106 = _74;
        float _107 = _51;
        float _108 = _52;
        for (;;)
        {
            if (_37)
            {
                _144 = 0.0;
                break;
            }
            uint _113 = _105 + _40;
            uint _114 = _106 + _41;
            uint _115 = _113 * _42;
            uint _116 = _115 + _114;
            uint _119 = binding0.words[_116];
            float _120 = uintBitsToFloat(_119);
            precise float _121 = _120 - _108;
            precise float _122 = _107 + _121;
            precise float _123 = _122 - _107;
            precise float _124 = _123 - _121;
            uint _125 = floatBitsToUint(_124);
            uint _127 = _125 & 2147483647u;
            float _128 = uintBitsToFloat(_127);
            precise bool _129 = _128 < _55;
            bool _130 = _129 != _47;
            float _131 = _130 ? _124 : _52;
            uint _132 = _39 - _106;
            bool _133 = _132 <= _88;
            uint _134 = _106 + _88;
            uint _135 = _88 - _132;
            uint _136 = _133 ? _135 : _134;
            uint _137 = uint(_133);
            uint _138 = _93 + _137;
            uint _139 = _105 + _138;
            uint _140 = _104 + 131072u;
            bool _141 = _95 <= _140;
            if (_141)
            {
                _144 = _122;
                break;
            }
            _99 = _140;
            _100 = _139;
            _101 = _136;
            _102 = _122;
            _103 = _131;
            _104 = _99;
            _105 = _100;
            _106 = _101;
            _107 = _102;
            _108 = _103;
            continue;
        }
        _145 = _144;
    }
    else
    {
        _145 = _51;
    }
    float _154;
    uint _155;
    float _172;
    float _156 = _145;
    uint _157 = 64u;
    for (;;)
    {
        bool _159 = _157 == 0u;
        if (_159)
        {
            _172 = _156;
            break;
        }
        _149[_66] = floatBitsToUint(_156);
        memoryBarrierShared();
        barrier();
        uint _166 = _66 ^ _157;
        uint _168 = _149[_166];
        float _169 = uintBitsToFloat(_168);
        memoryBarrierShared();
        barrier();
        precise float _170 = _156 + _169;
        uint _171 = _157 >> 1u;
        _154 = _170;
        _155 = _171;
        _156 = _154;
        _157 = _155;
        continue;
    }
    bool _173 = _66 == 0u;
    if (_173)
    {
        float _194;
        float _195;
        if (_63)
        {
            _194 = _51;
            _195 = _52;
        }
        else
        {
            uint _185 = _34 + 262976u;
            uint _187 = binding1.words[_185];
            float _188 = uintBitsToFloat(_187);
            uint _190 = _34 + 264000u;
            uint _192 = binding1.words[_190];
            float _193 = uintBitsToFloat(_192);
            _194 = _188;
            _195 = _193;
        }
        precise float _196 = _172 - _195;
        precise float _197 = _194 + _196;
        precise float _198 = _197 - _194;
        precise float _199 = _198 - _196;
        uint _200 = floatBitsToUint(_199);
        uint _201 = _200 & 2147483647u;
        float _202 = uintBitsToFloat(_201);
        precise bool _203 = _202 < _55;
        bool _204 = _203 != _47;
        float _205 = _204 ? _199 : _52;
        uint _206 = _34 + 262976u;
        uint _208 = floatBitsToUint(_197);
        binding1.words[_206] = _208;
        uint _209 = _34 + 264000u;
        uint _211 = floatBitsToUint(_205);
        binding1.words[_209] = _211;
    }
}


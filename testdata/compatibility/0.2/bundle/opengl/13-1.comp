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

layout(location = 0) uniform uint arguments[13];

shared uint _68[128];

void main()
{
    uint _11 = arguments[0u];
    uint _14 = arguments[1u];
    uint _17 = arguments[2u];
    uint _20 = arguments[3u];
    uint _23 = arguments[4u];
    uint _26 = arguments[5u];
    uint _29 = arguments[6u];
    uint _32 = arguments[7u];
    uint _35 = arguments[8u];
    uint _38 = arguments[9u];
    uint _41 = arguments[10u];
    uint _44 = arguments[11u];
    uint _47 = arguments[12u];
    uint _52 = gl_WorkGroupID.x;
    uint _54 = _52 >> 31u;
    bool _56 = _54 != 0u;
    uint _58 = _54 ^ 2147483648u;
    float _60 = uintBitsToFloat(_58);
    float _61 = uintBitsToFloat(_54);
    uint _63 = _54 ^ 2139095040u;
    float _64 = uintBitsToFloat(_63);
    uint _69 = _17 * _14;
    uint _70 = _69 * 128u;
    uint _71 = uint(max(int(_26), int(0u)));
    uint _72 = max(_71, 1u);
    uint _74 = _72 + 4294967295u;
    uint _75 = uint(findMSB(_74));
    uint _76 = 31u - _75;
    uint _78 = 32u - _76;
    uint _79 = uint(max(int(_29), int(0u)));
    uint _80 = min(_35, 1u);
    uint _81 = _32 * _80;
    uint _82 = _81 * 3u;
    uint _83 = _79 - _82;
    uint _84 = uint(max(int(_83), int(0u)));
    uint _85 = max(_84, 1u);
    uint _86 = _85 + 4294967295u;
    uint _87 = uint(findMSB(_86));
    uint _88 = 31u - _87;
    uint _89 = 32u - _88;
    uint _90 = 7u - _89;
    uint _91 = uint(max(int(_90), int(5u)));
    uint _92 = min(_78, _91);
    uint _93 = _92 & 31u;
    uint _94 = 1u << _93;
    uint _95 = _94 + 4294967295u;
    uint _96 = 7u - _92;
    bool _101 = _44 == 0u;
    bool _102 = _47 == 0u;
    bool _103 = _101 && _102;
    uint _106 = gl_LocalInvocationID.x;
    uint _107 = _52 * 128u;
    uint _108 = _107 + _106;
    uint _109 = _52 + 1u;
    uint _111 = _11 >> 16u;
    uint _112 = _109 * _111;
    uint _114 = _11 & 65535u;
    uint _115 = _109 * _114;
    uint _116 = _115 >> 16u;
    uint _117 = _112 + _116;
    uint _118 = _117 >> 16u;
    uint _119 = _118 * _14;
    uint _120 = _52 - _119;
    uint _122 = min(_70, 133177216u);
    uint _126;
    uint _127;
    uint _128;
    uint _129;
    float _130;
    float _131;
    float _227;
    uint _132 = _108;
    uint _133 = _118;
    uint _134 = _120;
    uint _135 = _106;
    float _136 = _60;
    float _137 = _61;
    for (;;)
    {
        uint _139 = _133 + _20;
        uint _140 = _134 + _23;
        uint _141 = _135 & _95;
        uint _142 = _92 & 31u;
        uint _143 = _140 << _142;
        uint _144 = _143 + _141;
        bool _145 = _144 < _71;
        uint _146 = _92 & 31u;
        uint _147 = _135 >> _146;
        uint _148 = _96 & 31u;
        uint _149 = _139 << _148;
        uint _150 = _149 + _147;
        bool _151 = _150 < _84;
        bool _152 = _145 && _151;
        float _196;
        if (_152)
        {
            bool _156 = _150 < _81;
            float _195;
            if (_156)
            {
                uint _160 = _150 * 3u;
                uint _161 = _150 + _160;
                uint _162 = _161 + 1u;
                uint _163 = _161 + 2u;
                uint _164 = _161 + 3u;
                uint _165 = _161 * _26;
                uint _166 = _162 * _26;
                uint _167 = _163 * _26;
                uint _168 = _164 * _26;
                uint _169 = _165 + _144;
                uint _170 = _166 + _144;
                uint _171 = _167 + _144;
                uint _172 = _168 + _144;
                uint _175 = binding0.words[_169];
                float _176 = uintBitsToFloat(_175);
                uint _178 = binding0.words[_170];
                float _179 = uintBitsToFloat(_178);
                uint _181 = binding0.words[_171];
                float _182 = uintBitsToFloat(_181);
                uint _184 = binding0.words[_172];
                float _185 = uintBitsToFloat(_184);
                precise float _186 = _176 + _179;
                precise float _187 = _186 + _182;
                precise float _188 = _187 + _185;
                _195 = _188;
            }
            else
            {
                uint _189 = _150 + _82;
                uint _190 = _189 * _26;
                uint _191 = _190 + _144;
                uint _193 = binding0.words[_191];
                float _194 = uintBitsToFloat(_193);
                _195 = _194;
            }
            _196 = _195;
        }
        else
        {
            _196 = _60;
        }
        precise float _197 = _196 - _137;
        precise float _198 = _136 + _197;
        precise float _199 = _198 - _136;
        precise float _200 = _199 - _197;
        uint _201 = floatBitsToUint(_200);
        uint _203 = _201 & 2147483647u;
        float _204 = uintBitsToFloat(_203);
        precise bool _205 = _204 < _64;
        bool _206 = _205 != _56;
        float _207 = _206 ? _200 : _61;
        uint _208 = 128u - _135;
        bool _209 = _208 <= 0u;
        uint _210 = 0u - _208;
        uint _211 = _209 ? _210 : _135;
        uint _212 = uint(_209);
        uint _213 = _38 + _212;
        uint _214 = _14 - _134;
        bool _215 = _214 <= _213;
        uint _216 = _134 + _213;
        uint _217 = _213 - _214;
        uint _218 = _215 ? _217 : _216;
        uint _219 = uint(_215);
        uint _220 = _41 + _219;
        uint _221 = _133 + _220;
        uint _223 = _132 + 262144u;
        bool _224 = _122 <= _223;
        if (_224)
        {
            _227 = _198;
            break;
        }
        _126 = _223;
        _127 = _221;
        _128 = _218;
        _129 = _211;
        _130 = _198;
        _131 = _207;
        _132 = _126;
        _133 = _127;
        _134 = _128;
        _135 = _129;
        _136 = _130;
        _137 = _131;
        continue;
    }
    _68[_106] = floatBitsToUint(_227);
    uint _235;
    uint _236 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _239 = _236 == 0u;
        if (_239)
        {
            break;
        }
        bool _242 = _106 < _236;
        if (_242)
        {
            uint _247 = _68[_106];
            float _248 = uintBitsToFloat(_247);
            uint _249 = _106 + _236;
            uint _251 = _68[_249];
            float _252 = uintBitsToFloat(_251);
            precise float _253 = _248 + _252;
            uint _255 = floatBitsToUint(_253);
            _68[_106] = _255;
        }
        uint _256 = _236 >> 1u;
        _235 = _256;
        _236 = _235;
        continue;
    }
    uint _258 = _68[0u];
    float _259 = uintBitsToFloat(_258);
    memoryBarrierShared();
    barrier();
    bool _260 = _106 == 0u;
    if (_260)
    {
        float _281;
        float _282;
        if (_103)
        {
            _281 = _60;
            _282 = _61;
        }
        else
        {
            uint _272 = _52 + 263552u;
            uint _274 = binding1.words[_272];
            float _275 = uintBitsToFloat(_274);
            uint _277 = _52 + 265600u;
            uint _279 = binding1.words[_277];
            float _280 = uintBitsToFloat(_279);
            _281 = _275;
            _282 = _280;
        }
        precise float _283 = _259 - _282;
        precise float _284 = _281 + _283;
        precise float _285 = _284 - _281;
        precise float _286 = _285 - _283;
        uint _287 = floatBitsToUint(_286);
        uint _288 = _287 & 2147483647u;
        float _289 = uintBitsToFloat(_288);
        precise bool _290 = _289 < _64;
        bool _291 = _290 != _56;
        float _292 = _291 ? _286 : _61;
        uint _293 = _52 + 263552u;
        uint _295 = floatBitsToUint(_284);
        binding1.words[_293] = _295;
        uint _296 = _52 + 265600u;
        uint _298 = floatBitsToUint(_292);
        binding1.words[_296] = _298;
    }
}


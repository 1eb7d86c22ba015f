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

shared uint _83[128];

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
    bool _55 = _52 == 4294967295u;
    uint _56 = _55 ? 0u : _11;
    uint _57 = _55 ? 0u : _14;
    uint _58 = _55 ? 0u : _17;
    uint _59 = _55 ? 0u : _20;
    uint _60 = _55 ? 0u : _23;
    uint _61 = _55 ? 0u : _26;
    uint _62 = _55 ? 0u : _29;
    uint _63 = _55 ? 0u : _32;
    uint _64 = _55 ? 0u : _35;
    uint _65 = _55 ? 0u : _38;
    uint _66 = _55 ? 0u : _41;
    uint _67 = _55 ? 0u : _44;
    uint _68 = _55 ? 0u : _47;
    uint _70 = _52 >> 31u;
    bool _71 = _70 != 0u;
    uint _73 = _70 ^ 2147483648u;
    float _75 = uintBitsToFloat(_73);
    float _76 = uintBitsToFloat(_70);
    uint _78 = _70 ^ 2139095040u;
    float _79 = uintBitsToFloat(_78);
    uint _84 = _58 * _57;
    uint _85 = _84 * 128u;
    uint _86 = uint(max(int(_61), int(0u)));
    uint _87 = max(_86, 1u);
    uint _88 = _87 + 4294967295u;
    uint _89 = uint(findMSB(_88));
    uint _90 = 31u - _89;
    uint _92 = 32u - _90;
    uint _93 = uint(max(int(_62), int(0u)));
    uint _94 = min(_64, 1u);
    uint _95 = _63 * _94;
    uint _96 = _95 * 3u;
    uint _97 = _93 - _96;
    uint _98 = uint(max(int(_97), int(0u)));
    uint _99 = max(_98, 1u);
    uint _100 = _99 + 4294967295u;
    uint _101 = uint(findMSB(_100));
    uint _102 = 31u - _101;
    uint _103 = 32u - _102;
    uint _104 = 7u - _103;
    uint _105 = uint(max(int(_104), int(5u)));
    uint _106 = min(_92, _105);
    uint _107 = _106 & 31u;
    uint _108 = 1u << _107;
    uint _109 = _108 + 4294967295u;
    uint _110 = 7u - _106;
    bool _115 = _67 == 0u;
    bool _116 = _68 == 0u;
    bool _117 = _115 && _116;
    uint _120 = gl_LocalInvocationID.x;
    uint _121 = _52 * 128u;
    uint _122 = _121 + _120;
    uint _123 = _52 + 1u;
    uint _125 = _56 >> 16u;
    uint _126 = _123 * _125;
    uint _128 = _56 & 65535u;
    uint _129 = _123 * _128;
    uint _130 = _129 >> 16u;
    uint _131 = _126 + _130;
    uint _132 = _131 >> 16u;
    uint _133 = _132 * _57;
    uint _134 = _52 - _133;
    uint _136 = min(_85, 133177216u);
    uint _140;
    uint _141;
    uint _142;
    uint _143;
    float _144;
    float _145;
    float _244;
    uint _146 = _122;
    uint _147 = _132;
    uint _148 = _134;
    uint _149 = _120;
    float _150 = _75;
    float _151 = _76;
    for (;;)
    {
        if (_55)
        {
            _244 = 0.0;
            break;
        }
        uint _156 = _147 + _59;
        uint _157 = _148 + _60;
        uint _158 = _149 & _109;
        uint _159 = _106 & 31u;
        uint _160 = _157 << _159;
        uint _161 = _160 + _158;
        bool _162 = _161 < _86;
        uint _163 = _106 & 31u;
        uint _164 = _149 >> _163;
        uint _165 = _110 & 31u;
        uint _166 = _156 << _165;
        uint _167 = _166 + _164;
        bool _168 = _167 < _98;
        bool _169 = _162 && _168;
        float _213;
        if (_169)
        {
            bool _173 = _167 < _95;
            float _212;
            if (_173)
            {
                uint _177 = _167 * 3u;
                uint _178 = _167 + _177;
                uint _179 = _178 + 1u;
                uint _180 = _178 + 2u;
                uint _181 = _178 + 3u;
                uint _182 = _178 * _61;
                uint _183 = _179 * _61;
                uint _184 = _180 * _61;
                uint _185 = _181 * _61;
                uint _186 = _182 + _161;
                uint _187 = _183 + _161;
                uint _188 = _184 + _161;
                uint _189 = _185 + _161;
                uint _192 = binding0.words[_186];
                float _193 = uintBitsToFloat(_192);
                uint _195 = binding0.words[_187];
                float _196 = uintBitsToFloat(_195);
                uint _198 = binding0.words[_188];
                float _199 = uintBitsToFloat(_198);
                uint _201 = binding0.words[_189];
                float _202 = uintBitsToFloat(_201);
                precise float _203 = _193 + _196;
                precise float _204 = _203 + _199;
                precise float _205 = _204 + _202;
                _212 = _205;
            }
            else
            {
                uint _206 = _167 + _96;
                uint _207 = _206 * _61;
                uint _208 = _207 + _161;
                uint _210 = binding0.words[_208];
                float _211 = uintBitsToFloat(_210);
                _212 = _211;
            }
            _213 = _212;
        }
        else
        {
            _213 = _75;
        }
        precise float _214 = _213 - _151;
        precise float _215 = _150 + _214;
        precise float _216 = _215 - _150;
        precise float _217 = _216 - _214;
        uint _218 = floatBitsToUint(_217);
        uint _220 = _218 & 2147483647u;
        float _221 = uintBitsToFloat(_220);
        precise bool _222 = _221 < _79;
        bool _223 = _222 != _71;
        float _224 = _223 ? _217 : _76;
        uint _225 = 128u - _149;
        bool _226 = _225 <= 0u;
        uint _227 = 0u - _225;
        uint _228 = _226 ? _227 : _149;
        uint _229 = uint(_226);
        uint _230 = _65 + _229;
        uint _231 = _57 - _148;
        bool _232 = _231 <= _230;
        uint _233 = _148 + _230;
        uint _234 = _230 - _231;
        uint _235 = _232 ? _234 : _233;
        uint _236 = uint(_232);
        uint _237 = _66 + _236;
        uint _238 = _147 + _237;
        uint _240 = _146 + 262144u;
        bool _241 = _136 <= _240;
        if (_241)
        {
            _244 = _215;
            break;
        }
        _140 = _240;
        _141 = _238;
        _142 = _235;
        _143 = _228;
        _144 = _215;
        _145 = _224;
        _146 = _140;
        _147 = _141;
        _148 = _142;
        _149 = _143;
        _150 = _144;
        _151 = _145;
        continue;
    }
    _83[_120] = floatBitsToUint(_244);
    uint _252;
    uint _253 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _256 = _253 == 0u;
        if (_256)
        {
            break;
        }
        bool _259 = _120 < _253;
        if (_259)
        {
            uint _264 = _83[_120];
            float _265 = uintBitsToFloat(_264);
            uint _266 = _120 + _253;
            uint _268 = _83[_266];
            float _269 = uintBitsToFloat(_268);
            precise float _270 = _265 + _269;
            uint _272 = floatBitsToUint(_270);
            _83[_120] = _272;
        }
        uint _273 = _253 >> 1u;
        _252 = _273;
        _253 = _252;
        continue;
    }
    uint _275 = _83[0u];
    float _276 = uintBitsToFloat(_275);
    memoryBarrierShared();
    barrier();
    bool _277 = _120 == 0u;
    if (_277)
    {
        float _298;
        float _299;
        if (_117)
        {
            _298 = _75;
            _299 = _76;
        }
        else
        {
            uint _289 = _52 + 263552u;
            uint _291 = binding1.words[_289];
            float _292 = uintBitsToFloat(_291);
            uint _294 = _52 + 265600u;
            uint _296 = binding1.words[_294];
            float _297 = uintBitsToFloat(_296);
            _298 = _292;
            _299 = _297;
        }
        precise float _300 = _276 - _299;
        precise float _301 = _298 + _300;
        precise float _302 = _301 - _298;
        precise float _303 = _302 - _300;
        uint _304 = floatBitsToUint(_303);
        uint _305 = _304 & 2147483647u;
        float _306 = uintBitsToFloat(_305);
        precise bool _307 = _306 < _79;
        bool _308 = _307 != _71;
        float _309 = _308 ? _303 : _76;
        uint _310 = _52 + 263552u;
        uint _312 = floatBitsToUint(_301);
        binding1.words[_310] = _312;
        uint _313 = _52 + 265600u;
        uint _315 = floatBitsToUint(_309);
        binding1.words[_313] = _315;
    }
}


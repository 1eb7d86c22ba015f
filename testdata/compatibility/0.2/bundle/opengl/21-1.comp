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

layout(location = 0) uniform uint arguments[11];

shared uint _45[128];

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
    uint _46 = _17 * _14;
    uint _47 = _46 * 128u;
    uint _48 = uint(max(int(_26), int(0u)));
    uint _49 = max(_48, 1u);
    uint _51 = _49 + 4294967295u;
    uint _53 = uint(findMSB(_51));
    uint _54 = 31u - _53;
    uint _56 = 32u - _54;
    uint _57 = uint(max(int(_29), int(0u)));
    uint _58 = max(_57, 1u);
    uint _59 = _58 + 4294967295u;
    uint _60 = uint(findMSB(_59));
    uint _61 = 31u - _60;
    uint _62 = 32u - _61;
    uint _63 = 7u - _62;
    uint _64 = uint(max(int(_63), int(5u)));
    uint _65 = min(_56, _64);
    uint _66 = _65 & 31u;
    uint _67 = 1u << _66;
    uint _68 = _67 + 4294967295u;
    uint _69 = 7u - _65;
    bool _75 = _38 == 0u;
    bool _76 = _41 == 0u;
    bool _77 = _75 && _76;
    uint _86 = gl_WorkGroupID.x;
    uint _89 = gl_LocalInvocationID.x;
    uint _90 = _86 * 128u;
    uint _91 = _90 + _89;
    uint _92 = _86 + 1u;
    uint _94 = _11 >> 16u;
    uint _95 = _92 * _94;
    uint _97 = _11 & 65535u;
    uint _98 = _92 * _97;
    uint _99 = _98 >> 16u;
    uint _100 = _95 + _99;
    uint _101 = _100 >> 16u;
    uint _102 = _101 * _14;
    uint _103 = _86 - _102;
    uint _105 = min(_47, 159072768u);
    uint _109;
    uint _110;
    uint _111;
    uint _112;
    uint _113;
    uint _114;
    uint _239;
    uint _240;
    uint _115 = _91;
    uint _116 = _101;
    uint _117 = _103;
    uint _118 = _89;
    uint _119 = 0u;
    uint _120 = 0u;
    for (;;)
    {
        uint _122 = _116 + _20;
        uint _123 = _117 + _23;
        uint _124 = _118 & _68;
        uint _125 = _65 & 31u;
        uint _126 = _123 << _125;
        uint _127 = _126 + _124;
        bool _128 = _127 < _48;
        uint _129 = _65 & 31u;
        uint _130 = _118 >> _129;
        uint _131 = _69 & 31u;
        uint _132 = _122 << _131;
        uint _133 = _132 + _130;
        bool _134 = _133 < _57;
        bool _135 = _128 && _134;
        uint _216;
        uint _217;
        if (_135)
        {
            uint _140 = _133 + 319256110u;
            uint _141 = _140 >> 16u;
            uint _142 = _140 ^ _141;
            uint _144 = _142 * 2246822507u;
            uint _146 = _144 >> 13u;
            uint _147 = _144 ^ _146;
            uint _149 = _147 * 3266489909u;
            uint _150 = _149 >> 16u;
            uint _151 = _149 ^ _150;
            uint _152 = _151 + _127;
            uint _153 = _152 >> 16u;
            uint _154 = _152 ^ _153;
            uint _155 = _154 * 2246822507u;
            uint _156 = _155 >> 13u;
            uint _157 = _155 ^ _156;
            uint _158 = _157 * 3266489909u;
            uint _159 = _158 >> 16u;
            uint _160 = _158 ^ _159;
            uint _162 = _133 + 1793156175u;
            uint _163 = _162 >> 16u;
            uint _164 = _162 ^ _163;
            uint _165 = _164 * 2246822507u;
            uint _166 = _165 >> 13u;
            uint _167 = _165 ^ _166;
            uint _168 = _167 * 3266489909u;
            uint _169 = _168 >> 16u;
            uint _170 = _168 ^ _169;
            uint _171 = _170 + _127;
            uint _172 = _171 >> 16u;
            uint _173 = _171 ^ _172;
            uint _174 = _173 * 2246822507u;
            uint _175 = _174 >> 13u;
            uint _176 = _174 ^ _175;
            uint _177 = _176 * 3266489909u;
            uint _178 = _177 >> 16u;
            uint _179 = _177 ^ _178;
            uint _180 = _133 * _26;
            uint _181 = _180 + _127;
            uint _184 = binding0.words[_181];
            float _186 = uintBitsToFloat(_184);
            uint _187 = floatBitsToUint(_186);
            uint _188 = _187 >> 16u;
            uint _189 = _187 ^ _188;
            uint _190 = _189 * 2246822507u;
            uint _191 = _190 >> 13u;
            uint _192 = _190 ^ _191;
            uint _193 = _192 * 3266489909u;
            uint _194 = _193 >> 16u;
            uint _195 = _193 ^ _194;
            uint _196 = _160 | 1u;
            uint _197 = _195 * _196;
            uint _198 = _197 >> 16u;
            uint _199 = _197 ^ _198;
            uint _200 = _199 * 2246822507u;
            uint _201 = _200 >> 13u;
            uint _202 = _200 ^ _201;
            uint _203 = _202 * 3266489909u;
            uint _204 = _203 >> 16u;
            uint _205 = _203 ^ _204;
            uint _206 = _179 | 1u;
            uint _207 = _195 * _206;
            uint _208 = _207 >> 16u;
            uint _209 = _207 ^ _208;
            uint _210 = _209 * 2246822507u;
            uint _211 = _210 >> 13u;
            uint _212 = _210 ^ _211;
            uint _213 = _212 * 3266489909u;
            uint _214 = _213 >> 16u;
            uint _215 = _213 ^ _214;
            _216 = _205;
            _217 = _215;
        }
        else
        {
            _216 = 0u;
            _217 = 0u;
        }
        uint _218 = _119 + _216;
        uint _219 = _120 + _217;
        uint _220 = 128u - _118;
        bool _221 = _220 <= 0u;
        uint _222 = 0u - _220;
        uint _223 = _221 ? _222 : _118;
        uint _224 = uint(_221);
        uint _225 = _32 + _224;
        uint _226 = _14 - _117;
        bool _227 = _226 <= _225;
        uint _228 = _117 + _225;
        uint _229 = _225 - _226;
        uint _230 = _227 ? _229 : _228;
        uint _231 = uint(_227);
        uint _232 = _35 + _231;
        uint _233 = _116 + _232;
        uint _235 = _115 + 262144u;
        bool _236 = _105 <= _235;
        if (_236)
        {
            _239 = _218;
            _240 = _219;
            break;
        }
        _109 = _235;
        _110 = _233;
        _111 = _230;
        _112 = _223;
        _113 = _218;
        _114 = _219;
        _115 = _109;
        _116 = _110;
        _117 = _111;
        _118 = _112;
        _119 = _113;
        _120 = _114;
        continue;
    }
    _45[_89] = _239;
    uint _247;
    uint _248 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _251 = _248 == 0u;
        if (_251)
        {
            break;
        }
        bool _254 = _89 < _248;
        if (_254)
        {
            uint _259 = _45[_89];
            uint _260 = _89 + _248;
            uint _262 = _45[_260];
            uint _263 = _259 + _262;
            _45[_89] = _263;
        }
        uint _265 = _248 >> 1u;
        _247 = _265;
        _248 = _247;
        continue;
    }
    uint _267 = _45[0u];
    memoryBarrierShared();
    barrier();
    _45[_89] = _240;
    uint _272;
    uint _273 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _275 = _273 == 0u;
        if (_275)
        {
            break;
        }
        bool _278 = _89 < _273;
        if (_278)
        {
            uint _283 = _45[_89];
            uint _284 = _89 + _273;
            uint _286 = _45[_284];
            uint _287 = _283 + _286;
            _45[_89] = _287;
        }
        uint _289 = _273 >> 1u;
        _272 = _289;
        _273 = _272;
        continue;
    }
    uint _291 = _45[0u];
    memoryBarrierShared();
    barrier();
    bool _292 = _89 == 0u;
    if (_292)
    {
        uint _307;
        uint _308;
        if (_77)
        {
            _307 = 0u;
            _308 = 0u;
        }
        else
        {
            uint _300 = _86 + 279944u;
            uint _302 = binding1.words[_300];
            uint _304 = _86 + 281992u;
            uint _306 = binding1.words[_304];
            _307 = _302;
            _308 = _306;
        }
        uint _309 = _307 + _267;
        uint _310 = _308 + _291;
        uint _311 = _86 + 279944u;
        binding1.words[_311] = _309;
        uint _313 = _86 + 281992u;
        binding1.words[_313] = _310;
    }
}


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

shared uint _64[128];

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
    uint _46 = gl_WorkGroupID.x;
    bool _49 = _46 == 4294967295u;
    uint _50 = _49 ? 0u : _11;
    uint _51 = _49 ? 0u : _14;
    uint _52 = _49 ? 0u : _17;
    uint _53 = _49 ? 0u : _20;
    uint _54 = _49 ? 0u : _23;
    uint _55 = _49 ? 0u : _26;
    uint _56 = _49 ? 0u : _29;
    uint _57 = _49 ? 0u : _32;
    uint _58 = _49 ? 0u : _35;
    uint _59 = _49 ? 0u : _38;
    uint _60 = _49 ? 0u : _41;
    uint _65 = _52 * _51;
    uint _66 = _65 * 128u;
    uint _67 = uint(max(int(_55), int(0u)));
    uint _68 = max(_67, 1u);
    uint _69 = _68 + 4294967295u;
    uint _71 = uint(findMSB(_69));
    uint _72 = 31u - _71;
    uint _74 = 32u - _72;
    uint _75 = uint(max(int(_56), int(0u)));
    uint _76 = max(_75, 1u);
    uint _77 = _76 + 4294967295u;
    uint _78 = uint(findMSB(_77));
    uint _79 = 31u - _78;
    uint _80 = 32u - _79;
    uint _81 = 7u - _80;
    uint _82 = uint(max(int(_81), int(5u)));
    uint _83 = min(_74, _82);
    uint _84 = _83 & 31u;
    uint _85 = 1u << _84;
    uint _86 = _85 + 4294967295u;
    uint _87 = 7u - _83;
    bool _92 = _59 == 0u;
    bool _93 = _60 == 0u;
    bool _94 = _92 && _93;
    uint _101 = gl_LocalInvocationID.x;
    uint _102 = _46 * 128u;
    uint _103 = _102 + _101;
    uint _104 = _46 + 1u;
    uint _106 = _50 >> 16u;
    uint _107 = _104 * _106;
    uint _109 = _50 & 65535u;
    uint _110 = _104 * _109;
    uint _111 = _110 >> 16u;
    uint _112 = _107 + _111;
    uint _113 = _112 >> 16u;
    uint _114 = _113 * _51;
    uint _115 = _46 - _114;
    uint _117 = min(_66, 159072768u);
    uint _121;
    uint _122;
    uint _123;
    uint _124;
    uint _125;
    uint _126;
    uint _253;
    uint _254;
    uint _127 = _103;
    uint _128 = _113;
    uint _129 = _115;
    uint _130 = _101;
    uint _131 = 0u;
    uint _132 = 0u;
    for (;;)
    {
        if (_49)
        {
            _253 = 0u;
            _254 = 0u;
            break;
        }
        uint _136 = _128 + _53;
        uint _137 = _129 + _54;
        uint _138 = _130 & _86;
        uint _139 = _83 & 31u;
        uint _140 = _137 << _139;
        uint _141 = _140 + _138;
        bool _142 = _141 < _67;
        uint _143 = _83 & 31u;
        uint _144 = _130 >> _143;
        uint _145 = _87 & 31u;
        uint _146 = _136 << _145;
        uint _147 = _146 + _144;
        bool _148 = _147 < _75;
        bool _149 = _142 && _148;
        uint _230;
        uint _231;
        if (_149)
        {
            uint _154 = _147 + 319256110u;
            uint _155 = _154 >> 16u;
            uint _156 = _154 ^ _155;
            uint _158 = _156 * 2246822507u;
            uint _160 = _158 >> 13u;
            uint _161 = _158 ^ _160;
            uint _163 = _161 * 3266489909u;
            uint _164 = _163 >> 16u;
            uint _165 = _163 ^ _164;
            uint _166 = _165 + _141;
            uint _167 = _166 >> 16u;
            uint _168 = _166 ^ _167;
            uint _169 = _168 * 2246822507u;
            uint _170 = _169 >> 13u;
            uint _171 = _169 ^ _170;
            uint _172 = _171 * 3266489909u;
            uint _173 = _172 >> 16u;
            uint _174 = _172 ^ _173;
            uint _176 = _147 + 1793156175u;
            uint _177 = _176 >> 16u;
            uint _178 = _176 ^ _177;
            uint _179 = _178 * 2246822507u;
            uint _180 = _179 >> 13u;
            uint _181 = _179 ^ _180;
            uint _182 = _181 * 3266489909u;
            uint _183 = _182 >> 16u;
            uint _184 = _182 ^ _183;
            uint _185 = _184 + _141;
            uint _186 = _185 >> 16u;
            uint _187 = _185 ^ _186;
            uint _188 = _187 * 2246822507u;
            uint _189 = _188 >> 13u;
            uint _190 = _188 ^ _189;
            uint _191 = _190 * 3266489909u;
            uint _192 = _191 >> 16u;
            uint _193 = _191 ^ _192;
            uint _194 = _147 * _55;
            uint _195 = _194 + _141;
            uint _198 = binding0.words[_195];
            float _200 = uintBitsToFloat(_198);
            uint _201 = floatBitsToUint(_200);
            uint _202 = _201 >> 16u;
            uint _203 = _201 ^ _202;
            uint _204 = _203 * 2246822507u;
            uint _205 = _204 >> 13u;
            uint _206 = _204 ^ _205;
            uint _207 = _206 * 3266489909u;
            uint _208 = _207 >> 16u;
            uint _209 = _207 ^ _208;
            uint _210 = _174 | 1u;
            uint _211 = _209 * _210;
            uint _212 = _211 >> 16u;
            uint _213 = _211 ^ _212;
            uint _214 = _213 * 2246822507u;
            uint _215 = _214 >> 13u;
            uint _216 = _214 ^ _215;
            uint _217 = _216 * 3266489909u;
            uint _218 = _217 >> 16u;
            uint _219 = _217 ^ _218;
            uint _220 = _193 | 1u;
            uint _221 = _209 * _220;
            uint _222 = _221 >> 16u;
            uint _223 = _221 ^ _222;
            uint _224 = _223 * 2246822507u;
            uint _225 = _224 >> 13u;
            uint _226 = _224 ^ _225;
            uint _227 = _226 * 3266489909u;
            uint _228 = _227 >> 16u;
            uint _229 = _227 ^ _228;
            _230 = _219;
            _231 = _229;
        }
        else
        {
            _230 = 0u;
            _231 = 0u;
        }
        uint _232 = _131 + _230;
        uint _233 = _132 + _231;
        uint _234 = 128u - _130;
        bool _235 = _234 <= 0u;
        uint _236 = 0u - _234;
        uint _237 = _235 ? _236 : _130;
        uint _238 = uint(_235);
        uint _239 = _57 + _238;
        uint _240 = _51 - _129;
        bool _241 = _240 <= _239;
        uint _242 = _129 + _239;
        uint _243 = _239 - _240;
        uint _244 = _241 ? _243 : _242;
        uint _245 = uint(_241);
        uint _246 = _58 + _245;
        uint _247 = _128 + _246;
        uint _249 = _127 + 262144u;
        bool _250 = _117 <= _249;
        if (_250)
        {
            _253 = _232;
            _254 = _233;
            break;
        }
        _121 = _249;
        _122 = _247;
        _123 = _244;
        _124 = _237;
        _125 = _232;
        _126 = _233;
        _127 = _121;
        _128 = _122;
        _129 = _123;
        _130 = _124;
        _131 = _125;
        _132 = _126;
        continue;
    }
    _64[_101] = _253;
    uint _261;
    uint _262 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _265 = _262 == 0u;
        if (_265)
        {
            break;
        }
        bool _268 = _101 < _262;
        if (_268)
        {
            uint _273 = _64[_101];
            uint _274 = _101 + _262;
            uint _276 = _64[_274];
            uint _277 = _273 + _276;
            _64[_101] = _277;
        }
        uint _279 = _262 >> 1u;
        _261 = _279;
        _262 = _261;
        continue;
    }
    uint _281 = _64[0u];
    memoryBarrierShared();
    barrier();
    _64[_101] = _254;
    uint _286;
    uint _287 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _289 = _287 == 0u;
        if (_289)
        {
            break;
        }
        bool _292 = _101 < _287;
        if (_292)
        {
            uint _297 = _64[_101];
            uint _298 = _101 + _287;
            uint _300 = _64[_298];
            uint _301 = _297 + _300;
            _64[_101] = _301;
        }
        uint _303 = _287 >> 1u;
        _286 = _303;
        _287 = _286;
        continue;
    }
    uint _305 = _64[0u];
    memoryBarrierShared();
    barrier();
    bool _306 = _101 == 0u;
    if (_306)
    {
        uint _321;
        uint _322;
        if (_94)
        {
            _321 = 0u;
            _322 = 0u;
        }
        else
        {
            uint _314 = _46 + 279944u;
            uint _316 = binding1.words[_314];
            uint _318 = _46 + 281992u;
            uint _320 = binding1.words[_318];
            _321 = _316;
            _322 = _320;
        }
        uint _323 = _321 + _281;
        uint _324 = _322 + _305;
        uint _325 = _46 + 279944u;
        binding1.words[_325] = _323;
        uint _327 = _46 + 281992u;
        binding1.words[_327] = _324;
    }
}


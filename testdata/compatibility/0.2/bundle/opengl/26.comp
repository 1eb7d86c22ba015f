#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

shared uint _7[128];

void main()
{
    uint _16 = gl_WorkGroupID.x;
    uint _19 = gl_LocalInvocationID.x;
    uint _20 = _16 * 128u;
    uint _21 = _20 + _19;
    bool _24 = _21 < 40u;
    uint _94;
    uint _95;
    if (_24)
    {
        uint _29 = _21 + 2977347659u;
        uint _31 = _29 >> 16u;
        uint _32 = _29 ^ _31;
        uint _34 = _32 * 2246822507u;
        uint _36 = _34 >> 13u;
        uint _37 = _34 ^ _36;
        uint _39 = _37 * 3266489909u;
        uint _40 = _39 >> 16u;
        uint _41 = _39 ^ _40;
        uint _43 = _21 + 1210394385u;
        uint _45 = _43 ^ 18469u;
        uint _46 = _45 * 2246822507u;
        uint _47 = _46 >> 13u;
        uint _48 = _46 ^ _47;
        uint _49 = _48 * 3266489909u;
        uint _50 = _49 >> 16u;
        uint _51 = _49 ^ _50;
        uint _53 = uint(int(_21) >> int(5u));
        uint _55 = _21 & 31u;
        uint _57 = _53 + 263424u;
        uint _61 = binding0.words[_57];
        uint _62 = _55 & 31u;
        uint _63 = _61 >> _62;
        uint _65 = _63 & 1u;
        bool _66 = _65 != 0u;
        uint _67 = uint(_66);
        uint _68 = _67 * 2246822507u;
        uint _69 = _68 >> 13u;
        uint _70 = _68 ^ _69;
        uint _71 = _70 * 3266489909u;
        uint _72 = _71 >> 16u;
        uint _73 = _71 ^ _72;
        uint _74 = _41 | 1u;
        uint _75 = _73 * _74;
        uint _76 = _75 >> 16u;
        uint _77 = _75 ^ _76;
        uint _78 = _77 * 2246822507u;
        uint _79 = _78 >> 13u;
        uint _80 = _78 ^ _79;
        uint _81 = _80 * 3266489909u;
        uint _82 = _81 >> 16u;
        uint _83 = _81 ^ _82;
        uint _84 = _51 | 1u;
        uint _85 = _73 * _84;
        uint _86 = _85 >> 16u;
        uint _87 = _85 ^ _86;
        uint _88 = _87 * 2246822507u;
        uint _89 = _88 >> 13u;
        uint _90 = _88 ^ _89;
        uint _91 = _90 * 3266489909u;
        uint _92 = _91 >> 16u;
        uint _93 = _91 ^ _92;
        _94 = _83;
        _95 = _93;
    }
    else
    {
        _94 = 0u;
        _95 = 0u;
    }
    _7[_19] = _94;
    uint _102;
    uint _103 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _107 = _103 == 0u;
        if (_107)
        {
            break;
        }
        bool _110 = _19 < _103;
        if (_110)
        {
            uint _115 = _7[_19];
            uint _116 = _19 + _103;
            uint _118 = _7[_116];
            uint _119 = _115 + _118;
            _7[_19] = _119;
        }
        uint _121 = _103 >> 1u;
        _102 = _121;
        _103 = _102;
        continue;
    }
    uint _123 = _7[0u];
    memoryBarrierShared();
    barrier();
    _7[_19] = _95;
    uint _128;
    uint _129 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _131 = _129 == 0u;
        if (_131)
        {
            break;
        }
        bool _134 = _19 < _129;
        if (_134)
        {
            uint _139 = _7[_19];
            uint _140 = _19 + _129;
            uint _142 = _7[_140];
            uint _143 = _139 + _142;
            _7[_19] = _143;
        }
        uint _145 = _129 >> 1u;
        _128 = _145;
        _129 = _128;
        continue;
    }
    uint _147 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _148 = _19 == 0u;
    if (_148)
    {
        uint _153 = _16 + 300432u;
        binding0.words[_153] = _123;
        uint _156 = _16 + 302480u;
        binding0.words[_156] = _147;
    }
    if (_148)
    {
        uint _164;
        uint _165;
        uint _166;
        uint _183;
        uint _184;
        uint _167 = 0u;
        uint _168 = 0u;
        uint _169 = 0u;
        for (;;)
        {
            bool _171 = int(1u) <= int(_167);
            if (_171)
            {
                _183 = _168;
                _184 = _169;
                break;
            }
            uint _174 = _167 + 300432u;
            uint _176 = binding0.words[_174];
            uint _177 = _167 + 302480u;
            uint _179 = binding0.words[_177];
            uint _180 = _168 + _176;
            uint _181 = _169 + _179;
            uint _182 = _167 + 1u;
            _164 = _182;
            _165 = _180;
            _166 = _181;
            _167 = _164;
            _168 = _165;
            _169 = _166;
            continue;
        }
        uint _187 = binding0.words[304564u];
        uint _188 = _187 + _183;
        uint _191 = binding0.words[304566u];
        uint _192 = _191 + _184;
        uint _194 = binding0.words[0u];
        uint _195 = _194 >> 16u;
        uint _196 = _194 ^ _195;
        uint _197 = _196 * 2246822507u;
        uint _198 = _197 >> 13u;
        uint _199 = _197 ^ _198;
        uint _200 = _199 * 3266489909u;
        uint _201 = _200 >> 16u;
        uint _202 = _200 ^ _201;
        uint _204 = _202 * 1694859683u;
        uint _205 = _204 >> 16u;
        uint _206 = _204 ^ _205;
        uint _207 = _206 * 2246822507u;
        uint _208 = _207 >> 13u;
        uint _209 = _207 ^ _208;
        uint _210 = _209 * 3266489909u;
        uint _211 = _210 >> 16u;
        uint _212 = _210 ^ _211;
        uint _213 = _188 + _212;
        uint _215 = _202 * 798493209u;
        uint _216 = _215 >> 16u;
        uint _217 = _215 ^ _216;
        uint _218 = _217 * 2246822507u;
        uint _219 = _218 >> 13u;
        uint _220 = _218 ^ _219;
        uint _221 = _220 * 3266489909u;
        uint _222 = _221 >> 16u;
        uint _223 = _221 ^ _222;
        uint _224 = _192 + _223;
        uint _226 = binding0.words[1u];
        uint _227 = _226 >> 16u;
        uint _228 = _226 ^ _227;
        uint _229 = _228 * 2246822507u;
        uint _230 = _229 >> 13u;
        uint _231 = _229 ^ _230;
        uint _232 = _231 * 3266489909u;
        uint _233 = _232 >> 16u;
        uint _234 = _232 ^ _233;
        uint _236 = _234 * 3722668167u;
        uint _237 = _236 >> 16u;
        uint _238 = _236 ^ _237;
        uint _239 = _238 * 2246822507u;
        uint _240 = _239 >> 13u;
        uint _241 = _239 ^ _240;
        uint _242 = _241 * 3266489909u;
        uint _243 = _242 >> 16u;
        uint _244 = _242 ^ _243;
        uint _245 = _213 + _244;
        uint _247 = _234 * 2826301693u;
        uint _248 = _247 >> 16u;
        uint _249 = _247 ^ _248;
        uint _250 = _249 * 2246822507u;
        uint _251 = _250 >> 13u;
        uint _252 = _250 ^ _251;
        uint _253 = _252 * 3266489909u;
        uint _254 = _253 >> 16u;
        uint _255 = _253 ^ _254;
        uint _256 = _224 + _255;
        uint _258 = binding0.words[2u];
        uint _259 = _258 >> 16u;
        uint _260 = _258 ^ _259;
        uint _261 = _260 * 2246822507u;
        uint _262 = _261 >> 13u;
        uint _263 = _261 ^ _262;
        uint _264 = _263 * 3266489909u;
        uint _265 = _264 >> 16u;
        uint _266 = _264 ^ _265;
        uint _268 = _266 * 1455509355u;
        uint _269 = _268 >> 16u;
        uint _270 = _268 ^ _269;
        uint _271 = _270 * 2246822507u;
        uint _272 = _271 >> 13u;
        uint _273 = _271 ^ _272;
        uint _274 = _273 * 3266489909u;
        uint _275 = _274 >> 16u;
        uint _276 = _274 ^ _275;
        uint _277 = _245 + _276;
        uint _279 = _266 * 559142881u;
        uint _280 = _279 >> 16u;
        uint _281 = _279 ^ _280;
        uint _282 = _281 * 2246822507u;
        uint _283 = _282 >> 13u;
        uint _284 = _282 ^ _283;
        uint _285 = _284 * 3266489909u;
        uint _286 = _285 >> 16u;
        uint _287 = _285 ^ _286;
        uint _288 = _256 + _287;
        binding0.words[10u] = _277;
        binding0.words[11u] = _288;
    }
}


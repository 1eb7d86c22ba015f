#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

shared uint _14[128];

void main()
{
    uint _8 = gl_WorkGroupID.x;
    uint _10 = _8 >> 31u;
    uint _21 = gl_LocalInvocationID.x;
    uint _22 = _8 * 128u;
    uint _23 = _22 + _21;
    bool _26 = _23 < 2u;
    uint _231;
    uint _232;
    uint _233;
    uint _234;
    uint _235;
    uint _236;
    if (_26)
    {
        uint _31 = _23 + 1536219977u;
        uint _33 = _31 ^ 23440u;
        uint _35 = _33 * 2246822507u;
        uint _37 = _35 >> 13u;
        uint _38 = _35 ^ _37;
        uint _40 = _38 * 3266489909u;
        uint _42 = _40 >> 16u;
        uint _43 = _40 ^ _42;
        uint _45 = _23 + 548881929u;
        uint _47 = _45 ^ 8375u;
        uint _48 = _47 * 2246822507u;
        uint _49 = _48 >> 13u;
        uint _50 = _48 ^ _49;
        uint _51 = _50 * 3266489909u;
        uint _52 = _51 >> 16u;
        uint _53 = _51 ^ _52;
        uint _55 = _23 & 1u;
        uint _56 = _55 * 16u;
        uint _61 = binding0.words[263360u];
        uint _62 = _56 & 31u;
        uint _63 = _61 >> _62;
        uint _65 = _63 & 15u;
        uint _67 = _65 << 28u;
        uint _68 = uint(int(_67) >> int(28u));
        uint _69 = _68 ^ _10;
        float _71 = float(int(_69));
        uint _72 = floatBitsToUint(_71);
        uint _73 = _72 >> 16u;
        uint _74 = _72 ^ _73;
        uint _75 = _74 * 2246822507u;
        uint _76 = _75 >> 13u;
        uint _77 = _75 ^ _76;
        uint _78 = _77 * 3266489909u;
        uint _79 = _78 >> 16u;
        uint _80 = _78 ^ _79;
        uint _81 = _43 | 1u;
        uint _82 = _80 * _81;
        uint _83 = _82 >> 16u;
        uint _84 = _82 ^ _83;
        uint _85 = _84 * 2246822507u;
        uint _86 = _85 >> 13u;
        uint _87 = _85 ^ _86;
        uint _88 = _87 * 3266489909u;
        uint _89 = _88 >> 16u;
        uint _90 = _88 ^ _89;
        uint _91 = _53 | 1u;
        uint _92 = _80 * _91;
        uint _93 = _92 >> 16u;
        uint _94 = _92 ^ _93;
        uint _95 = _94 * 2246822507u;
        uint _96 = _95 >> 13u;
        uint _97 = _95 ^ _96;
        uint _98 = _97 * 3266489909u;
        uint _99 = _98 >> 16u;
        uint _100 = _98 ^ _99;
        uint _102 = _23 + 684138690u;
        uint _104 = _102 ^ 10439u;
        uint _105 = _104 * 2246822507u;
        uint _106 = _105 >> 13u;
        uint _107 = _105 ^ _106;
        uint _108 = _107 * 3266489909u;
        uint _109 = _108 >> 16u;
        uint _110 = _108 ^ _109;
        uint _112 = _23 + 4038713339u;
        uint _113 = _112 >> 16u;
        uint _114 = _112 ^ _113;
        uint _115 = _114 * 2246822507u;
        uint _116 = _115 >> 13u;
        uint _117 = _115 ^ _116;
        uint _118 = _117 * 3266489909u;
        uint _119 = _118 >> 16u;
        uint _120 = _118 ^ _119;
        uint _122 = _56 + 4u;
        uint _123 = _122 & 31u;
        uint _124 = _61 >> _123;
        uint _126 = _124 & 63u;
        uint _127 = _124 & 31u;
        uint _129 = _127 << 21u;
        uint _130 = _127 ^ _10;
        float _131 = float(int(_130));
        precise float _133 = _131 * 0.0625;
        uint _134 = floatBitsToUint(_133);
        uint _136 = _129 | 2139095040u;
        bool _137 = 28u <= _127;
        uint _139 = _129 + 1040187392u;
        uint _140 = _137 ? _136 : _139;
        bool _141 = _127 < 4u;
        uint _142 = _141 ? _134 : _140;
        uint _144 = _126 >> 5u;
        uint _145 = _144 << 31u;
        uint _146 = _142 | _145;
        uint _147 = _146 >> 16u;
        uint _148 = _146 ^ _147;
        uint _149 = _148 * 2246822507u;
        uint _150 = _149 >> 13u;
        uint _151 = _149 ^ _150;
        uint _152 = _151 * 3266489909u;
        uint _153 = _152 >> 16u;
        uint _154 = _152 ^ _153;
        uint _155 = _110 | 1u;
        uint _156 = _154 * _155;
        uint _157 = _156 >> 16u;
        uint _158 = _156 ^ _157;
        uint _159 = _158 * 2246822507u;
        uint _160 = _159 >> 13u;
        uint _161 = _159 ^ _160;
        uint _162 = _161 * 3266489909u;
        uint _163 = _162 >> 16u;
        uint _164 = _162 ^ _163;
        uint _165 = _120 | 1u;
        uint _166 = _154 * _165;
        uint _167 = _166 >> 16u;
        uint _168 = _166 ^ _167;
        uint _169 = _168 * 2246822507u;
        uint _170 = _169 >> 13u;
        uint _171 = _169 ^ _170;
        uint _172 = _171 * 3266489909u;
        uint _173 = _172 >> 16u;
        uint _174 = _172 ^ _173;
        uint _176 = _23 + 616894222u;
        uint _178 = _176 ^ 9413u;
        uint _179 = _178 * 2246822507u;
        uint _180 = _179 >> 13u;
        uint _181 = _179 ^ _180;
        uint _182 = _181 * 3266489909u;
        uint _183 = _182 >> 16u;
        uint _184 = _182 ^ _183;
        uint _186 = _23 + 1984304613u;
        uint _188 = _186 ^ 30278u;
        uint _189 = _188 * 2246822507u;
        uint _190 = _189 >> 13u;
        uint _191 = _189 ^ _190;
        uint _192 = _191 * 3266489909u;
        uint _193 = _192 >> 16u;
        uint _194 = _192 ^ _193;
        uint _196 = _56 + 10u;
        uint _197 = _196 & 31u;
        uint _198 = _61 >> _197;
        uint _199 = _198 & 31u;
        uint _201 = _199 << 27u;
        uint _202 = uint(int(_201) >> int(27u));
        uint _203 = _202 >> 16u;
        uint _204 = _202 ^ _203;
        uint _205 = _204 * 2246822507u;
        uint _206 = _205 >> 13u;
        uint _207 = _205 ^ _206;
        uint _208 = _207 * 3266489909u;
        uint _209 = _208 >> 16u;
        uint _210 = _208 ^ _209;
        uint _211 = _184 | 1u;
        uint _212 = _210 * _211;
        uint _213 = _212 >> 16u;
        uint _214 = _212 ^ _213;
        uint _215 = _214 * 2246822507u;
        uint _216 = _215 >> 13u;
        uint _217 = _215 ^ _216;
        uint _218 = _217 * 3266489909u;
        uint _219 = _218 >> 16u;
        uint _220 = _218 ^ _219;
        uint _221 = _194 | 1u;
        uint _222 = _210 * _221;
        uint _223 = _222 >> 16u;
        uint _224 = _222 ^ _223;
        uint _225 = _224 * 2246822507u;
        uint _226 = _225 >> 13u;
        uint _227 = _225 ^ _226;
        uint _228 = _227 * 3266489909u;
        uint _229 = _228 >> 16u;
        uint _230 = _228 ^ _229;
        _231 = _90;
        _232 = _100;
        _233 = _164;
        _234 = _174;
        _235 = _220;
        _236 = _230;
    }
    else
    {
        _231 = 0u;
        _232 = 0u;
        _233 = 0u;
        _234 = 0u;
        _235 = 0u;
        _236 = 0u;
    }
    _14[_21] = _231;
    uint _243;
    uint _244 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _247 = _244 == 0u;
        if (_247)
        {
            break;
        }
        bool _250 = _21 < _244;
        if (_250)
        {
            uint _255 = _14[_21];
            uint _256 = _21 + _244;
            uint _258 = _14[_256];
            uint _259 = _255 + _258;
            _14[_21] = _259;
        }
        uint _261 = _244 >> 1u;
        _243 = _261;
        _244 = _243;
        continue;
    }
    uint _263 = _14[0u];
    memoryBarrierShared();
    barrier();
    _14[_21] = _232;
    uint _268;
    uint _269 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _271 = _269 == 0u;
        if (_271)
        {
            break;
        }
        bool _274 = _21 < _269;
        if (_274)
        {
            uint _279 = _14[_21];
            uint _280 = _21 + _269;
            uint _282 = _14[_280];
            uint _283 = _279 + _282;
            _14[_21] = _283;
        }
        uint _285 = _269 >> 1u;
        _268 = _285;
        _269 = _268;
        continue;
    }
    uint _287 = _14[0u];
    memoryBarrierShared();
    barrier();
    _14[_21] = _233;
    uint _292;
    uint _293 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _295 = _293 == 0u;
        if (_295)
        {
            break;
        }
        bool _298 = _21 < _293;
        if (_298)
        {
            uint _303 = _14[_21];
            uint _304 = _21 + _293;
            uint _306 = _14[_304];
            uint _307 = _303 + _306;
            _14[_21] = _307;
        }
        uint _309 = _293 >> 1u;
        _292 = _309;
        _293 = _292;
        continue;
    }
    uint _311 = _14[0u];
    memoryBarrierShared();
    barrier();
    _14[_21] = _234;
    uint _316;
    uint _317 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _319 = _317 == 0u;
        if (_319)
        {
            break;
        }
        bool _322 = _21 < _317;
        if (_322)
        {
            uint _327 = _14[_21];
            uint _328 = _21 + _317;
            uint _330 = _14[_328];
            uint _331 = _327 + _330;
            _14[_21] = _331;
        }
        uint _333 = _317 >> 1u;
        _316 = _333;
        _317 = _316;
        continue;
    }
    uint _335 = _14[0u];
    memoryBarrierShared();
    barrier();
    _14[_21] = _235;
    uint _340;
    uint _341 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _343 = _341 == 0u;
        if (_343)
        {
            break;
        }
        bool _346 = _21 < _341;
        if (_346)
        {
            uint _351 = _14[_21];
            uint _352 = _21 + _341;
            uint _354 = _14[_352];
            uint _355 = _351 + _354;
            _14[_21] = _355;
        }
        uint _357 = _341 >> 1u;
        _340 = _357;
        _341 = _340;
        continue;
    }
    uint _359 = _14[0u];
    memoryBarrierShared();
    barrier();
    _14[_21] = _236;
    uint _364;
    uint _365 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _367 = _365 == 0u;
        if (_367)
        {
            break;
        }
        bool _370 = _21 < _365;
        if (_370)
        {
            uint _375 = _14[_21];
            uint _376 = _21 + _365;
            uint _378 = _14[_376];
            uint _379 = _375 + _378;
            _14[_21] = _379;
        }
        uint _381 = _365 >> 1u;
        _364 = _381;
        _365 = _364;
        continue;
    }
    uint _383 = _14[0u];
    memoryBarrierShared();
    barrier();
    bool _384 = _21 == 0u;
    if (_384)
    {
        uint _389 = _8 + 284044u;
        binding0.words[_389] = _263;
        uint _392 = _8 + 286092u;
        binding0.words[_392] = _287;
        uint _395 = _8 + 288140u;
        binding0.words[_395] = _311;
        uint _398 = _8 + 290188u;
        binding0.words[_398] = _335;
        uint _401 = _8 + 292236u;
        binding0.words[_401] = _359;
        uint _404 = _8 + 294284u;
        binding0.words[_404] = _383;
    }
    if (_384)
    {
        uint _412;
        uint _413;
        uint _414;
        uint _415;
        uint _416;
        uint _417;
        uint _418;
        uint _455;
        uint _456;
        uint _457;
        uint _458;
        uint _459;
        uint _460;
        uint _419 = 0u;
        uint _420 = 0u;
        uint _421 = 0u;
        uint _422 = 0u;
        uint _423 = 0u;
        uint _424 = 0u;
        uint _425 = 0u;
        for (;;)
        {
            bool _427 = int(1u) <= int(_419);
            if (_427)
            {
                _455 = _420;
                _456 = _421;
                _457 = _422;
                _458 = _423;
                _459 = _424;
                _460 = _425;
                break;
            }
            uint _430 = _419 + 284044u;
            uint _432 = binding0.words[_430];
            uint _433 = _419 + 286092u;
            uint _435 = binding0.words[_433];
            uint _436 = _419 + 288140u;
            uint _438 = binding0.words[_436];
            uint _439 = _419 + 290188u;
            uint _441 = binding0.words[_439];
            uint _442 = _419 + 292236u;
            uint _444 = binding0.words[_442];
            uint _445 = _419 + 294284u;
            uint _447 = binding0.words[_445];
            uint _448 = _420 + _432;
            uint _449 = _421 + _435;
            uint _450 = _422 + _438;
            uint _451 = _423 + _441;
            uint _452 = _424 + _444;
            uint _453 = _425 + _447;
            uint _454 = _419 + 1u;
            _412 = _454;
            _413 = _448;
            _414 = _449;
            _415 = _450;
            _416 = _451;
            _417 = _452;
            _418 = _453;
            _419 = _412;
            _420 = _413;
            _421 = _414;
            _422 = _415;
            _423 = _416;
            _424 = _417;
            _425 = _418;
            continue;
        }
        uint _463 = binding0.words[304552u];
        uint _464 = _463 + _455;
        uint _467 = binding0.words[304554u];
        uint _468 = _467 + _456;
        uint _469 = _464 + _457;
        uint _470 = _468 + _458;
        uint _471 = _469 + _459;
        uint _472 = _470 + _460;
        binding0.words[304560u] = _471;
        binding0.words[304562u] = _472;
    }
    if (_384)
    {
        binding0.words[304556u] = 0u;
        binding0.words[304557u] = 1u;
        binding0.words[304558u] = 1u;
    }
    if (_384)
    {
        uint _491 = binding0.words[263168u];
        uint _492 = uint(max(int(_491), int(0u)));
        uint _494 = min(_492, 262144u);
        uint _496 = _494 + 127u;
        uint _497 = _496 / 128u;
        binding0.words[304556u] = _497;
    }
}


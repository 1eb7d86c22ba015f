#version 430
layout(local_size_x = 2, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) coherent buffer Binding0
{
    uint words[];
} binding0;

layout(location = 0) uniform uint arguments[2];

void main()
{
    uint _11 = arguments[0u];
    uint _14 = arguments[1u];
    uint _19 = gl_LocalInvocationID.x;
    bool _21 = _19 == 0u;
    if (_21)
    {
        uint _27 = gl_WorkGroupID.x;
        bool _29 = _27 == 4294967295u;
        uint _30 = _29 ? 0u : _11;
        uint _31 = _29 ? 0u : _14;
        bool _32 = int(_30) < int(1u);
        if (_32)
        {
            uint _43 = atomicCompSwap(binding0.words[4u], 0u, 1u);
            bool _44 = _43 == 0u;
            if (_44)
            {
                binding0.words[5u] = _30;
            }
        }
        uint _50 = _31 + 4u;
        bool _52 = 32u <= _50;
        if (_52)
        {
            uint _58 = atomicCompSwap(binding0.words[4u], 0u, 7u);
            bool _59 = _58 == 0u;
            if (_59)
            {
                binding0.words[5u] = _31;
            }
        }
        bool _64 = _50 < 32u;
        if (_64)
        {
            uint _68 = _50 / 4u;
            uint _69 = _50 % 4u;
            uint _71 = _68 % 8u;
            uint _73 = _71 + 262336u;
            uint _75 = binding0.words[_73];
            bool _76 = _75 == 0u;
            uint _141;
            if (_76)
            {
                uint _81 = _71 * 2654435761u;
                uint _83 = _81 >> 15u;
                uint _84 = _81 ^ _83;
                uint _85 = _84 % 4u;
                uint _86 = _71 + 1u;
                uint _90;
                uint _128;
                uint _91 = 0u;
                for (;;)
                {
                    uint _95 = binding0.words[262592u];
                    bool _96 = 2u < _95;
                    bool _97 = _91 == 4u;
                    bool _98 = _96 || _97;
                    if (_98)
                    {
                        _128 = 0u;
                        break;
                    }
                    uint _101 = _85 + _91;
                    uint _102 = _101 % 4u;
                    uint _103 = _102 + 1u;
                    uint _105 = _102 + 262401u;
                    uint _107 = binding0.words[_105];
                    bool _108 = _107 == 0u;
                    uint _109 = _108 ? _86 : _107;
                    uint _110 = _102 + 262401u;
                    binding0.words[_110] = _109;
                    if (_108)
                    {
                        uint _115 = _95 + 1u;
                        binding0.words[262592u] = _115;
                        uint _118 = _95 + 262464u;
                        binding0.words[_118] = _103;
                        uint _121 = _102 + 262529u;
                        binding0.words[_121] = _95;
                    }
                    bool _123 = _107 == _86;
                    bool _124 = _108 || _123;
                    if (_124)
                    {
                        _128 = _103;
                        break;
                    }
                    uint _127 = _91 + 1u;
                    _90 = _127;
                    _91 = _90;
                    continue;
                }
                bool _129 = _128 != 0u;
                bool _130 = _128 == 0u;
                if (_130)
                {
                    uint _135 = atomicCompSwap(binding0.words[4u], 0u, 5u);
                }
                if (_129)
                {
                    uint _139 = _71 + 262336u;
                    binding0.words[_139] = _128;
                }
                _141 = _128;
            }
            else
            {
                _141 = _75;
            }
            bool _142 = _141 != 0u;
            uint _143 = _141 * 4u;
            uint _144 = _143 + _69;
            uint _146 = _141 + 262656u;
            uint _148 = binding0.words[_146];
            uint _150 = _69 & 31u;
            uint _151 = _150 & 31u;
            uint _152 = 1u << _151;
            uint _153 = _148 & _152;
            bool _154 = _153 == 0u;
            bool _155 = _154 && _142;
            if (_155)
            {
                uint _159 = _148 | _152;
                uint _160 = _141 + 262656u;
                binding0.words[_160] = _159;
            }
            uint _163 = _142 ? 0u : 20u;
            uint _164 = _144 + _163;
            uint _166 = _164 + 262720u;
            binding0.words[_166] = _30;
        }
        uint _170 = binding0.words[14u];
        bool _172 = _170 <= 262144u;
        if (_172)
        {
            uint _177 = atomicAdd(binding0.words[14u], 2u);
            bool _178 = _177 < 262144u;
            if (_178)
            {
                uint _182 = _177 + 15u;
                binding0.words[_182] = 1u;
            }
            uint _184 = _177 + 2u;
            bool _185 = _184 <= 262144u;
            if (_185)
            {
                uint _190 = _177 + 16u;
                binding0.words[_190] = _31;
            }
        }
        uint _193 = binding0.words[2u];
        uint _194 = _193 + 1u;
        binding0.words[2u] = _194;
        uint _197 = binding0.words[0u];
        uint _199 = binding0.words[1u];
        uint _201 = _197 ^ 466688986u;
        uint _202 = _201 ^ _199;
        uint _203 = _202 ^ _193;
        uint _204 = _197 + _199;
        uint _206 = _199 << 10u;
        uint _208 = _199 >> 22u;
        uint _209 = _206 | _208;
        uint _210 = _209 ^ _204;
        uint _211 = _204 + _193;
        uint _213 = _193 << 11u;
        uint _215 = _193 >> 21u;
        uint _216 = _213 | _215;
        uint _217 = _216 ^ _211;
        uint _218 = _193 + _210;
        uint _219 = _210 << 21u;
        uint _220 = _210 >> 11u;
        uint _221 = _219 | _220;
        uint _222 = _221 ^ _218;
        uint _223 = _211 + _222;
        uint _225 = _222 << 13u;
        uint _227 = _222 >> 19u;
        uint _228 = _225 | _227;
        uint _229 = _228 ^ _223;
        uint _230 = _218 + _217;
        uint _232 = _217 << 27u;
        uint _233 = _217 >> 5u;
        uint _234 = _232 | _233;
        uint _235 = _234 ^ _230;
        uint _236 = _223 + _235;
        uint _238 = _235 << 23u;
        uint _240 = _235 >> 9u;
        uint _241 = _238 | _240;
        uint _242 = _241 ^ _236;
        uint _243 = _230 + _229;
        uint _244 = _229 << 5u;
        uint _245 = _229 >> 27u;
        uint _246 = _244 | _245;
        uint _247 = _246 ^ _243;
        uint _248 = _236 + _199;
        uint _249 = _247 + _193;
        uint _250 = _242 + _203;
        uint _251 = _250 + 1u;
        uint _252 = _248 + _249;
        uint _254 = _249 << 6u;
        uint _256 = _249 >> 26u;
        uint _257 = _254 | _256;
        uint _258 = _257 ^ _252;
        uint _259 = _243 + _251;
        uint _260 = _251 << 20u;
        uint _262 = _251 >> 12u;
        uint _263 = _260 | _262;
        uint _264 = _263 ^ _259;
        uint _265 = _252 + _264;
        uint _267 = _264 << 17u;
        uint _268 = _264 >> 15u;
        uint _269 = _267 | _268;
        uint _270 = _269 ^ _265;
        uint _271 = _259 + _258;
        uint _272 = _258 << 11u;
        uint _273 = _258 >> 21u;
        uint _274 = _272 | _273;
        uint _275 = _274 ^ _271;
        uint _276 = _265 + _275;
        uint _278 = _275 << 25u;
        uint _279 = _275 >> 7u;
        uint _280 = _278 | _279;
        uint _281 = _280 ^ _276;
        uint _282 = _271 + _270;
        uint _283 = _270 << 10u;
        uint _284 = _270 >> 22u;
        uint _285 = _283 | _284;
        uint _286 = _285 ^ _282;
        uint _287 = _276 + _286;
        uint _289 = _286 << 18u;
        uint _290 = _286 >> 14u;
        uint _291 = _289 | _290;
        uint _292 = _291 ^ _287;
        uint _293 = _282 + _281;
        uint _294 = _281 << 20u;
        uint _295 = _281 >> 12u;
        uint _296 = _294 | _295;
        uint _297 = _296 ^ _293;
        uint _298 = _287 + _193;
        uint _299 = _293 + _203;
        uint _300 = _292 + _197;
        uint _301 = _300 + 2u;
        uint _302 = _298 + _297;
        uint _303 = _297 << 10u;
        uint _304 = _297 >> 22u;
        uint _305 = _303 | _304;
        uint _306 = _305 ^ _302;
        uint _307 = _299 + _301;
        uint _308 = _301 << 26u;
        uint _309 = _301 >> 6u;
        uint _310 = _308 | _309;
        uint _311 = _310 ^ _307;
        uint _312 = _302 + _311;
        uint _313 = _311 << 11u;
        uint _314 = _311 >> 21u;
        uint _315 = _313 | _314;
        uint _316 = _315 ^ _312;
        uint _317 = _307 + _306;
        uint _318 = _306 << 21u;
        uint _319 = _306 >> 11u;
        uint _320 = _318 | _319;
        uint _321 = _320 ^ _317;
        uint _322 = _312 + _321;
        uint _323 = _317 + _316;
        uint _324 = _316 << 27u;
        uint _325 = _316 >> 5u;
        uint _326 = _324 | _325;
        uint _327 = _326 ^ _323;
        uint _328 = _322 + _327;
        binding0.words[10u] = _328;
    }
}


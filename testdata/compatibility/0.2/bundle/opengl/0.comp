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
        bool _32 = int(_30) <= int(0u);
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
        uint _51 = _50 / 4u;
        uint _53 = _51 % 8u;
        uint _55 = _53 + 262336u;
        uint _57 = binding0.words[_55];
        bool _58 = _57 == 0u;
        uint _124;
        if (_58)
        {
            uint _63 = _53 * 2654435761u;
            uint _65 = _63 >> 15u;
            uint _66 = _63 ^ _65;
            uint _67 = _66 % 4u;
            uint _68 = _53 + 1u;
            uint _72;
            uint _110;
            uint _73 = 0u;
            for (;;)
            {
                uint _77 = binding0.words[262592u];
                bool _78 = 2u < _77;
                bool _79 = _73 == 4u;
                bool _80 = _78 || _79;
                if (_80)
                {
                    _110 = 0u;
                    break;
                }
                uint _83 = _67 + _73;
                uint _84 = _83 % 4u;
                uint _85 = _84 + 1u;
                uint _87 = _84 + 262401u;
                uint _89 = binding0.words[_87];
                bool _90 = _89 == 0u;
                uint _91 = _90 ? _68 : _89;
                uint _92 = _84 + 262401u;
                binding0.words[_92] = _91;
                if (_90)
                {
                    uint _97 = _77 + 1u;
                    binding0.words[262592u] = _97;
                    uint _100 = _77 + 262464u;
                    binding0.words[_100] = _85;
                    uint _103 = _84 + 262529u;
                    binding0.words[_103] = _77;
                }
                bool _105 = _89 == _68;
                bool _106 = _90 || _105;
                if (_106)
                {
                    _110 = _85;
                    break;
                }
                uint _109 = _73 + 1u;
                _72 = _109;
                _73 = _72;
                continue;
            }
            bool _111 = _110 != 0u;
            bool _112 = _110 == 0u;
            if (_112)
            {
                uint _118 = atomicCompSwap(binding0.words[4u], 0u, 3u);
            }
            if (_111)
            {
                uint _122 = _53 + 262336u;
                binding0.words[_122] = _110;
            }
            _124 = _110;
        }
        else
        {
            _124 = _57;
        }
        bool _125 = _124 != 0u;
        uint _126 = _124 * 4u;
        uint _127 = _50 % 4u;
        uint _128 = _126 + _127;
        uint _130 = _124 + 262656u;
        uint _132 = binding0.words[_130];
        uint _134 = _127 & 31u;
        uint _135 = _134 & 31u;
        uint _136 = 1u << _135;
        uint _137 = _132 & _136;
        bool _138 = _137 == 0u;
        bool _139 = _138 && _125;
        if (_139)
        {
            uint _143 = _132 | _136;
            uint _144 = _124 + 262656u;
            binding0.words[_144] = _143;
        }
        uint _147 = _125 ? 0u : 20u;
        uint _148 = _128 + _147;
        uint _150 = _148 + 262720u;
        binding0.words[_150] = _30;
        uint _154 = binding0.words[10u];
        bool _156 = _154 <= 262144u;
        if (_156)
        {
            uint _161 = atomicAdd(binding0.words[10u], 2u);
            bool _162 = _161 < 262144u;
            if (_162)
            {
                uint _167 = _161 + 11u;
                binding0.words[_167] = 1u;
            }
            uint _169 = _161 + 2u;
            bool _170 = _169 <= 262144u;
            if (_170)
            {
                uint _175 = _161 + 12u;
                binding0.words[_175] = _31;
            }
        }
        uint _178 = binding0.words[2u];
        uint _179 = _178 + 1u;
        binding0.words[2u] = _179;
        uint _182 = binding0.words[0u];
        uint _184 = binding0.words[1u];
        uint _186 = _182 ^ 466688986u;
        uint _187 = _186 ^ _184;
        uint _188 = _187 ^ _178;
        uint _189 = _182 + _184;
        uint _190 = _184 << 10u;
        uint _192 = _184 >> 22u;
        uint _193 = _190 | _192;
        uint _194 = _193 ^ _189;
        uint _195 = _189 + _178;
        uint _196 = _178 << 11u;
        uint _198 = _178 >> 21u;
        uint _199 = _196 | _198;
        uint _200 = _199 ^ _195;
        uint _201 = _178 + _194;
        uint _202 = _194 << 21u;
        uint _203 = _194 >> 11u;
        uint _204 = _202 | _203;
        uint _205 = _204 ^ _201;
        uint _206 = _195 + _205;
        uint _208 = _205 << 13u;
        uint _210 = _205 >> 19u;
        uint _211 = _208 | _210;
        uint _212 = _211 ^ _206;
        uint _213 = _201 + _200;
        uint _215 = _200 << 27u;
        uint _216 = _200 >> 5u;
        uint _217 = _215 | _216;
        uint _218 = _217 ^ _213;
        uint _219 = _206 + _218;
        uint _221 = _218 << 23u;
        uint _223 = _218 >> 9u;
        uint _224 = _221 | _223;
        uint _225 = _224 ^ _219;
        uint _226 = _213 + _212;
        uint _227 = _212 << 5u;
        uint _228 = _212 >> 27u;
        uint _229 = _227 | _228;
        uint _230 = _229 ^ _226;
        uint _231 = _219 + _184;
        uint _232 = _230 + _178;
        uint _233 = _225 + _188;
        uint _234 = _233 + 1u;
        uint _235 = _231 + _232;
        uint _237 = _232 << 6u;
        uint _239 = _232 >> 26u;
        uint _240 = _237 | _239;
        uint _241 = _240 ^ _235;
        uint _242 = _226 + _234;
        uint _243 = _234 << 20u;
        uint _244 = _234 >> 12u;
        uint _245 = _243 | _244;
        uint _246 = _245 ^ _242;
        uint _247 = _235 + _246;
        uint _249 = _246 << 17u;
        uint _250 = _246 >> 15u;
        uint _251 = _249 | _250;
        uint _252 = _251 ^ _247;
        uint _253 = _242 + _241;
        uint _254 = _241 << 11u;
        uint _255 = _241 >> 21u;
        uint _256 = _254 | _255;
        uint _257 = _256 ^ _253;
        uint _258 = _247 + _257;
        uint _260 = _257 << 25u;
        uint _262 = _257 >> 7u;
        uint _263 = _260 | _262;
        uint _264 = _263 ^ _258;
        uint _265 = _253 + _252;
        uint _266 = _252 << 10u;
        uint _267 = _252 >> 22u;
        uint _268 = _266 | _267;
        uint _269 = _268 ^ _265;
        uint _270 = _258 + _269;
        uint _272 = _269 << 18u;
        uint _274 = _269 >> 14u;
        uint _275 = _272 | _274;
        uint _276 = _275 ^ _270;
        uint _277 = _265 + _264;
        uint _278 = _264 << 20u;
        uint _279 = _264 >> 12u;
        uint _280 = _278 | _279;
        uint _281 = _280 ^ _277;
        uint _282 = _270 + _178;
        uint _283 = _277 + _188;
        uint _284 = _276 + _182;
        uint _285 = _284 + 2u;
        uint _286 = _282 + _281;
        uint _287 = _281 << 10u;
        uint _288 = _281 >> 22u;
        uint _289 = _287 | _288;
        uint _290 = _289 ^ _286;
        uint _291 = _283 + _285;
        uint _292 = _285 << 26u;
        uint _293 = _285 >> 6u;
        uint _294 = _292 | _293;
        uint _295 = _294 ^ _291;
        uint _296 = _286 + _295;
        uint _297 = _295 << 11u;
        uint _298 = _295 >> 21u;
        uint _299 = _297 | _298;
        uint _300 = _299 ^ _296;
        uint _301 = _291 + _290;
        uint _302 = _290 << 21u;
        uint _303 = _290 >> 11u;
        uint _304 = _302 | _303;
        uint _305 = _304 ^ _301;
        uint _306 = _296 + _305;
        uint _307 = _301 + _300;
        uint _308 = _300 << 27u;
        uint _309 = _300 >> 5u;
        uint _310 = _308 | _309;
        uint _311 = _310 ^ _307;
        uint _312 = _306 + _311;
        binding0.words[6u] = _312;
    }
}


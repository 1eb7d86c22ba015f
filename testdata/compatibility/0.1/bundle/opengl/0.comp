#version 430
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

layout(location = 0) uniform uint arguments[2];

void main()
{
    uint _11 = arguments[0u];
    uint _14 = arguments[1u];
    bool _16 = int(_11) <= int(0u);
    if (_16)
    {
        uint _27 = atomicCompSwap(binding0.words[4u], 0u, 1u);
        bool _28 = _27 == 0u;
        if (_28)
        {
            binding0.words[5u] = _11;
        }
    }
    uint _34 = _14 + 4u;
    uint _35 = _34 / 4u;
    uint _37 = _35 % 8u;
    uint _39 = _37 + 262336u;
    uint _41 = binding0.words[_39];
    bool _42 = _41 == 0u;
    uint _108;
    if (_42)
    {
        uint _47 = _37 * 2654435761u;
        uint _49 = _47 >> 15u;
        uint _50 = _47 ^ _49;
        uint _51 = _50 % 4u;
        uint _52 = _37 + 1u;
        uint _56;
        uint _94;
        uint _57 = 0u;
        for (;;)
        {
            uint _61 = binding0.words[262592u];
            bool _62 = 2u < _61;
            bool _63 = _57 == 4u;
            bool _64 = _62 || _63;
            if (_64)
            {
                _94 = 0u;
                break;
            }
            uint _67 = _51 + _57;
            uint _68 = _67 % 4u;
            uint _69 = _68 + 1u;
            uint _71 = _68 + 262401u;
            uint _73 = binding0.words[_71];
            bool _74 = _73 == 0u;
            uint _75 = _74 ? _52 : _73;
            uint _76 = _68 + 262401u;
            binding0.words[_76] = _75;
            if (_74)
            {
                uint _81 = _61 + 1u;
                binding0.words[262592u] = _81;
                uint _84 = _61 + 262464u;
                binding0.words[_84] = _69;
                uint _87 = _68 + 262529u;
                binding0.words[_87] = _61;
            }
            bool _89 = _73 == _52;
            bool _90 = _74 || _89;
            if (_90)
            {
                _94 = _69;
                break;
            }
            uint _93 = _57 + 1u;
            _56 = _93;
            _57 = _56;
            continue;
        }
        bool _95 = _94 != 0u;
        bool _96 = _94 == 0u;
        if (_96)
        {
            uint _102 = atomicCompSwap(binding0.words[4u], 0u, 3u);
        }
        if (_95)
        {
            uint _106 = _37 + 262336u;
            binding0.words[_106] = _94;
        }
        _108 = _94;
    }
    else
    {
        _108 = _41;
    }
    bool _109 = _108 != 0u;
    uint _110 = _108 * 4u;
    uint _111 = _34 % 4u;
    uint _112 = _110 + _111;
    uint _114 = _108 + 262656u;
    uint _116 = binding0.words[_114];
    uint _118 = _111 & 31u;
    uint _119 = _118 & 31u;
    uint _120 = 1u << _119;
    uint _121 = _116 & _120;
    bool _122 = _121 == 0u;
    bool _123 = _122 && _109;
    if (_123)
    {
        uint _127 = _116 | _120;
        uint _128 = _108 + 262656u;
        binding0.words[_128] = _127;
    }
    uint _131 = _109 ? 0u : 20u;
    uint _132 = _112 + _131;
    uint _134 = _132 + 262720u;
    binding0.words[_134] = _11;
    uint _138 = binding0.words[10u];
    bool _140 = _138 <= 262144u;
    if (_140)
    {
        uint _145 = atomicAdd(binding0.words[10u], 2u);
        bool _146 = _145 < 262144u;
        if (_146)
        {
            uint _151 = _145 + 11u;
            binding0.words[_151] = 1u;
        }
        uint _153 = _145 + 2u;
        bool _154 = _153 <= 262144u;
        if (_154)
        {
            uint _159 = _145 + 12u;
            binding0.words[_159] = _14;
        }
    }
    uint _162 = binding0.words[2u];
    uint _163 = _162 + 1u;
    binding0.words[2u] = _163;
    uint _166 = binding0.words[0u];
    uint _168 = binding0.words[1u];
    uint _170 = _166 ^ 466688986u;
    uint _171 = _170 ^ _168;
    uint _172 = _171 ^ _162;
    uint _173 = _166 + _168;
    uint _174 = _168 << 10u;
    uint _176 = _168 >> 22u;
    uint _177 = _174 | _176;
    uint _178 = _177 ^ _173;
    uint _179 = _173 + _162;
    uint _180 = _162 << 11u;
    uint _182 = _162 >> 21u;
    uint _183 = _180 | _182;
    uint _184 = _183 ^ _179;
    uint _185 = _162 + _178;
    uint _186 = _178 << 21u;
    uint _187 = _178 >> 11u;
    uint _188 = _186 | _187;
    uint _189 = _188 ^ _185;
    uint _190 = _179 + _189;
    uint _192 = _189 << 13u;
    uint _194 = _189 >> 19u;
    uint _195 = _192 | _194;
    uint _196 = _195 ^ _190;
    uint _197 = _185 + _184;
    uint _199 = _184 << 27u;
    uint _200 = _184 >> 5u;
    uint _201 = _199 | _200;
    uint _202 = _201 ^ _197;
    uint _203 = _190 + _202;
    uint _205 = _202 << 23u;
    uint _207 = _202 >> 9u;
    uint _208 = _205 | _207;
    uint _209 = _208 ^ _203;
    uint _210 = _197 + _196;
    uint _211 = _196 << 5u;
    uint _212 = _196 >> 27u;
    uint _213 = _211 | _212;
    uint _214 = _213 ^ _210;
    uint _215 = _203 + _168;
    uint _216 = _214 + _162;
    uint _217 = _209 + _172;
    uint _218 = _217 + 1u;
    uint _219 = _215 + _216;
    uint _221 = _216 << 6u;
    uint _223 = _216 >> 26u;
    uint _224 = _221 | _223;
    uint _225 = _224 ^ _219;
    uint _226 = _210 + _218;
    uint _227 = _218 << 20u;
    uint _228 = _218 >> 12u;
    uint _229 = _227 | _228;
    uint _230 = _229 ^ _226;
    uint _231 = _219 + _230;
    uint _233 = _230 << 17u;
    uint _234 = _230 >> 15u;
    uint _235 = _233 | _234;
    uint _236 = _235 ^ _231;
    uint _237 = _226 + _225;
    uint _238 = _225 << 11u;
    uint _239 = _225 >> 21u;
    uint _240 = _238 | _239;
    uint _241 = _240 ^ _237;
    uint _242 = _231 + _241;
    uint _244 = _241 << 25u;
    uint _246 = _241 >> 7u;
    uint _247 = _244 | _246;
    uint _248 = _247 ^ _242;
    uint _249 = _237 + _236;
    uint _250 = _236 << 10u;
    uint _251 = _236 >> 22u;
    uint _252 = _250 | _251;
    uint _253 = _252 ^ _249;
    uint _254 = _242 + _253;
    uint _256 = _253 << 18u;
    uint _258 = _253 >> 14u;
    uint _259 = _256 | _258;
    uint _260 = _259 ^ _254;
    uint _261 = _249 + _248;
    uint _262 = _248 << 20u;
    uint _263 = _248 >> 12u;
    uint _264 = _262 | _263;
    uint _265 = _264 ^ _261;
    uint _266 = _254 + _162;
    uint _267 = _261 + _172;
    uint _268 = _260 + _166;
    uint _269 = _268 + 2u;
    uint _270 = _266 + _265;
    uint _271 = _265 << 10u;
    uint _272 = _265 >> 22u;
    uint _273 = _271 | _272;
    uint _274 = _273 ^ _270;
    uint _275 = _267 + _269;
    uint _276 = _269 << 26u;
    uint _277 = _269 >> 6u;
    uint _278 = _276 | _277;
    uint _279 = _278 ^ _275;
    uint _280 = _270 + _279;
    uint _281 = _279 << 11u;
    uint _282 = _279 >> 21u;
    uint _283 = _281 | _282;
    uint _284 = _283 ^ _280;
    uint _285 = _275 + _274;
    uint _286 = _274 << 21u;
    uint _287 = _274 >> 11u;
    uint _288 = _286 | _287;
    uint _289 = _288 ^ _285;
    uint _290 = _280 + _289;
    uint _291 = _285 + _284;
    uint _292 = _284 << 27u;
    uint _293 = _284 >> 5u;
    uint _294 = _292 | _293;
    uint _295 = _294 ^ _291;
    uint _296 = _290 + _295;
    binding0.words[6u] = _296;
}


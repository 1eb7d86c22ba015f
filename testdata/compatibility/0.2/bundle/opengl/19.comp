#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

shared uint _7[128];

void main()
{
    uint _16 = binding0.words[262592u];
    uint _17 = uint(max(int(_16), int(0u)));
    uint _22 = gl_WorkGroupID.x;
    uint _25 = gl_LocalInvocationID.x;
    uint _26 = _22 * 128u;
    uint _27 = _26 + _25;
    uint _29 = _27 % 3u;
    uint _30 = _27 / 3u;
    bool _32 = _30 < _17;
    uint _189;
    uint _190;
    if (_32)
    {
        bool _37 = _22 == 4294967295u;
        uint _41;
        uint _42;
        uint _43;
        uint _44;
        uint _187;
        uint _188;
        uint _45 = _30;
        uint _46 = _29;
        uint _47 = 0u;
        uint _48 = 0u;
        for (;;)
        {
            if (_37)
            {
                _187 = 0u;
                _188 = 0u;
                break;
            }
            uint _53 = _45 + 262464u;
            uint _55 = binding0.words[_53];
            uint _56 = _55 * 3u;
            uint _57 = _56 + _46;
            uint _59 = _55 + 262784u;
            uint _61 = binding0.words[_59];
            uint _62 = min(_61, 3u);
            bool _63 = _46 < _62;
            uint _170;
            uint _171;
            if (_63)
            {
                uint _68 = _55 + 262400u;
                uint _70 = binding0.words[_68];
                uint _71 = _70 + 4294967295u;
                uint _73 = _71 % 8u;
                uint _74 = _73 % 8u;
                uint _76 = _74 + 1543831517u;
                uint _78 = _76 ^ 23556u;
                uint _80 = _78 * 2246822507u;
                uint _82 = _80 >> 13u;
                uint _83 = _80 ^ _82;
                uint _85 = _83 * 3266489909u;
                uint _87 = _85 >> 16u;
                uint _88 = _85 ^ _87;
                uint _89 = _88 + _46;
                uint _90 = _89 >> 16u;
                uint _91 = _89 ^ _90;
                uint _92 = _91 * 2246822507u;
                uint _93 = _92 >> 13u;
                uint _94 = _92 ^ _93;
                uint _95 = _94 * 3266489909u;
                uint _96 = _95 >> 16u;
                uint _97 = _95 ^ _96;
                uint _99 = _74 + 970399452u;
                uint _101 = _99 ^ 14807u;
                uint _102 = _101 * 2246822507u;
                uint _103 = _102 >> 13u;
                uint _104 = _102 ^ _103;
                uint _105 = _104 * 3266489909u;
                uint _106 = _105 >> 16u;
                uint _107 = _105 ^ _106;
                uint _108 = _107 + _46;
                uint _109 = _108 >> 16u;
                uint _110 = _108 ^ _109;
                uint _111 = _110 * 2246822507u;
                uint _112 = _111 >> 13u;
                uint _113 = _111 ^ _112;
                uint _114 = _113 * 3266489909u;
                uint _115 = _114 >> 16u;
                uint _116 = _114 ^ _115;
                uint _117 = _74 % 8u;
                uint _119 = _117 + 262336u;
                uint _121 = binding0.words[_119];
                uint _122 = _121 + 262784u;
                uint _124 = binding0.words[_122];
                uint _125 = min(_124, 3u);
                bool _126 = _46 < _125;
                uint _128 = uint(int(_57) >> int(2u));
                uint _129 = _57 & 3u;
                uint _130 = _129 << 3u;
                uint _132 = _128 + 262848u;
                uint _134 = binding0.words[_132];
                uint _136 = _130 & 31u;
                uint _137 = _134 >> _136;
                uint _139 = _137 & 255u;
                uint _140 = _126 ? _139 : 0u;
                uint _141 = _140 * 2246822507u;
                uint _142 = _141 >> 13u;
                uint _143 = _141 ^ _142;
                uint _144 = _143 * 3266489909u;
                uint _145 = _144 >> 16u;
                uint _146 = _144 ^ _145;
                uint _148 = _97 | 1u;
                uint _149 = _146 * _148;
                uint _150 = _149 >> 16u;
                uint _151 = _149 ^ _150;
                uint _152 = _151 * 2246822507u;
                uint _153 = _152 >> 13u;
                uint _154 = _152 ^ _153;
                uint _155 = _154 * 3266489909u;
                uint _156 = _155 >> 16u;
                uint _157 = _155 ^ _156;
                uint _158 = _97 + _157;
                uint _159 = _116 | 1u;
                uint _160 = _146 * _159;
                uint _161 = _160 >> 16u;
                uint _162 = _160 ^ _161;
                uint _163 = _162 * 2246822507u;
                uint _164 = _163 >> 13u;
                uint _165 = _163 ^ _164;
                uint _166 = _165 * 3266489909u;
                uint _167 = _166 >> 16u;
                uint _168 = _166 ^ _167;
                uint _169 = _116 + _168;
                _170 = _158;
                _171 = _169;
            }
            else
            {
                _170 = 0u;
                _171 = 0u;
            }
            uint _172 = _47 + _170;
            uint _173 = _48 + _171;
            uint _174 = 3u - _46;
            bool _175 = _174 <= 1u;
            uint _176 = _46 + 1u;
            uint _177 = 1u - _174;
            uint _178 = _175 ? _177 : _176;
            uint _179 = uint(_175);
            uint _181 = _179 + 87381u;
            uint _182 = _17 - _45;
            bool _183 = _182 <= _181;
            uint _184 = _45 + _181;
            if (_183)
            {
                _187 = _172;
                _188 = _173;
                break;
            }
            _41 = _184;
            _42 = _178;
            _43 = _172;
            _44 = _173;
            _45 = _41;
            _46 = _42;
            _47 = _43;
            _48 = _44;
            continue;
        }
        _189 = _187;
        _190 = _188;
    }
    else
    {
        _189 = 0u;
        _190 = 0u;
    }
    _7[_25] = _189;
    uint _197;
    uint _198 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _201 = _198 == 0u;
        if (_201)
        {
            break;
        }
        bool _204 = _25 < _198;
        if (_204)
        {
            uint _209 = _7[_25];
            uint _210 = _25 + _198;
            uint _212 = _7[_210];
            uint _213 = _209 + _212;
            _7[_25] = _213;
        }
        uint _215 = _198 >> 1u;
        _197 = _215;
        _198 = _197;
        continue;
    }
    uint _217 = _7[0u];
    memoryBarrierShared();
    barrier();
    _7[_25] = _190;
    uint _222;
    uint _223 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _225 = _223 == 0u;
        if (_225)
        {
            break;
        }
        bool _228 = _25 < _223;
        if (_228)
        {
            uint _233 = _7[_25];
            uint _234 = _25 + _223;
            uint _236 = _7[_234];
            uint _237 = _233 + _236;
            _7[_25] = _237;
        }
        uint _239 = _223 >> 1u;
        _222 = _239;
        _223 = _222;
        continue;
    }
    uint _241 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _242 = _25 == 0u;
    if (_242)
    {
        uint _247 = _22 + 275844u;
        binding0.words[_247] = _217;
        uint _250 = _22 + 277892u;
        binding0.words[_250] = _241;
    }
    uint _253 = gl_WorkGroupID.x;
    uint _254 = _253 >> 31u;
    uint _255 = _254 + 8u;
    uint _259;
    uint _266;
    uint _260 = 0u;
    for (;;)
    {
        uint _262 = _260 + 1u;
        bool _263 = _255 <= _262;
        if (_263)
        {
            _266 = _262;
            break;
        }
        _259 = _262;
        _260 = _259;
        continue;
    }
    bool _267 = _266 < 8u;
    if (_267)
    {
        uint _274 = atomicMax(binding0.words[4u], 11u);
    }
}


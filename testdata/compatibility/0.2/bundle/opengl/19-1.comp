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
    uint _186;
    uint _187;
    if (_32)
    {
        uint _39;
        uint _40;
        uint _41;
        uint _42;
        uint _184;
        uint _185;
        uint _43 = _30;
        uint _44 = _29;
        uint _45 = 0u;
        uint _46 = 0u;
        for (;;)
        {
            uint _49 = _43 + 262464u;
            uint _51 = binding0.words[_49];
            uint _52 = _51 * 3u;
            uint _53 = _52 + _44;
            uint _55 = _51 + 262784u;
            uint _57 = binding0.words[_55];
            uint _58 = min(_57, 3u);
            bool _59 = _44 < _58;
            uint _167;
            uint _168;
            if (_59)
            {
                uint _64 = _51 + 262400u;
                uint _66 = binding0.words[_64];
                uint _68 = _66 + 4294967295u;
                uint _70 = _68 % 8u;
                uint _71 = _70 % 8u;
                uint _73 = _71 + 1543831517u;
                uint _75 = _73 ^ 23556u;
                uint _77 = _75 * 2246822507u;
                uint _79 = _77 >> 13u;
                uint _80 = _77 ^ _79;
                uint _82 = _80 * 3266489909u;
                uint _84 = _82 >> 16u;
                uint _85 = _82 ^ _84;
                uint _86 = _85 + _44;
                uint _87 = _86 >> 16u;
                uint _88 = _86 ^ _87;
                uint _89 = _88 * 2246822507u;
                uint _90 = _89 >> 13u;
                uint _91 = _89 ^ _90;
                uint _92 = _91 * 3266489909u;
                uint _93 = _92 >> 16u;
                uint _94 = _92 ^ _93;
                uint _96 = _71 + 970399452u;
                uint _98 = _96 ^ 14807u;
                uint _99 = _98 * 2246822507u;
                uint _100 = _99 >> 13u;
                uint _101 = _99 ^ _100;
                uint _102 = _101 * 3266489909u;
                uint _103 = _102 >> 16u;
                uint _104 = _102 ^ _103;
                uint _105 = _104 + _44;
                uint _106 = _105 >> 16u;
                uint _107 = _105 ^ _106;
                uint _108 = _107 * 2246822507u;
                uint _109 = _108 >> 13u;
                uint _110 = _108 ^ _109;
                uint _111 = _110 * 3266489909u;
                uint _112 = _111 >> 16u;
                uint _113 = _111 ^ _112;
                uint _114 = _71 % 8u;
                uint _116 = _114 + 262336u;
                uint _118 = binding0.words[_116];
                uint _119 = _118 + 262784u;
                uint _121 = binding0.words[_119];
                uint _122 = min(_121, 3u);
                bool _123 = _44 < _122;
                uint _125 = uint(int(_53) >> int(2u));
                uint _126 = _53 & 3u;
                uint _127 = _126 << 3u;
                uint _129 = _125 + 262848u;
                uint _131 = binding0.words[_129];
                uint _133 = _127 & 31u;
                uint _134 = _131 >> _133;
                uint _136 = _134 & 255u;
                uint _137 = _123 ? _136 : 0u;
                uint _138 = _137 * 2246822507u;
                uint _139 = _138 >> 13u;
                uint _140 = _138 ^ _139;
                uint _141 = _140 * 3266489909u;
                uint _142 = _141 >> 16u;
                uint _143 = _141 ^ _142;
                uint _145 = _94 | 1u;
                uint _146 = _143 * _145;
                uint _147 = _146 >> 16u;
                uint _148 = _146 ^ _147;
                uint _149 = _148 * 2246822507u;
                uint _150 = _149 >> 13u;
                uint _151 = _149 ^ _150;
                uint _152 = _151 * 3266489909u;
                uint _153 = _152 >> 16u;
                uint _154 = _152 ^ _153;
                uint _155 = _94 + _154;
                uint _156 = _113 | 1u;
                uint _157 = _143 * _156;
                uint _158 = _157 >> 16u;
                uint _159 = _157 ^ _158;
                uint _160 = _159 * 2246822507u;
                uint _161 = _160 >> 13u;
                uint _162 = _160 ^ _161;
                uint _163 = _162 * 3266489909u;
                uint _164 = _163 >> 16u;
                uint _165 = _163 ^ _164;
                uint _166 = _113 + _165;
                _167 = _155;
                _168 = _166;
            }
            else
            {
                _167 = 0u;
                _168 = 0u;
            }
            uint _169 = _45 + _167;
            uint _170 = _46 + _168;
            uint _171 = 3u - _44;
            bool _172 = _171 <= 1u;
            uint _173 = _44 + 1u;
            uint _174 = 1u - _171;
            uint _175 = _172 ? _174 : _173;
            uint _176 = uint(_172);
            uint _178 = _176 + 87381u;
            uint _179 = _17 - _43;
            bool _180 = _179 <= _178;
            uint _181 = _43 + _178;
            if (_180)
            {
                _184 = _169;
                _185 = _170;
                break;
            }
            _39 = _181;
            _40 = _175;
            _41 = _169;
            _42 = _170;
            _43 = _39;
            _44 = _40;
            _45 = _41;
            _46 = _42;
            continue;
        }
        _186 = _184;
        _187 = _185;
    }
    else
    {
        _186 = 0u;
        _187 = 0u;
    }
    _7[_25] = _186;
    uint _194;
    uint _195 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _198 = _195 == 0u;
        if (_198)
        {
            break;
        }
        bool _201 = _25 < _195;
        if (_201)
        {
            uint _206 = _7[_25];
            uint _207 = _25 + _195;
            uint _209 = _7[_207];
            uint _210 = _206 + _209;
            _7[_25] = _210;
        }
        uint _212 = _195 >> 1u;
        _194 = _212;
        _195 = _194;
        continue;
    }
    uint _214 = _7[0u];
    memoryBarrierShared();
    barrier();
    _7[_25] = _187;
    uint _219;
    uint _220 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _222 = _220 == 0u;
        if (_222)
        {
            break;
        }
        bool _225 = _25 < _220;
        if (_225)
        {
            uint _230 = _7[_25];
            uint _231 = _25 + _220;
            uint _233 = _7[_231];
            uint _234 = _230 + _233;
            _7[_25] = _234;
        }
        uint _236 = _220 >> 1u;
        _219 = _236;
        _220 = _219;
        continue;
    }
    uint _238 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _239 = _25 == 0u;
    if (_239)
    {
        uint _244 = _22 + 275844u;
        binding0.words[_244] = _214;
        uint _247 = _22 + 277892u;
        binding0.words[_247] = _238;
    }
}


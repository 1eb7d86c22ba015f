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
    uint _23 = _21 % 4u;
    uint _24 = _21 / 4u;
    bool _26 = _24 < 4u;
    uint _119;
    uint _120;
    if (_26)
    {
        uint _31 = _24 + 2579649227u;
        uint _33 = _31 >> 16u;
        uint _34 = _31 ^ _33;
        uint _36 = _34 * 2246822507u;
        uint _38 = _36 >> 13u;
        uint _39 = _36 ^ _38;
        uint _41 = _39 * 3266489909u;
        uint _42 = _41 >> 16u;
        uint _43 = _41 ^ _42;
        uint _44 = _43 + _23;
        uint _45 = _44 >> 16u;
        uint _46 = _44 ^ _45;
        uint _47 = _46 * 2246822507u;
        uint _48 = _47 >> 13u;
        uint _49 = _47 ^ _48;
        uint _50 = _49 * 3266489909u;
        uint _51 = _50 >> 16u;
        uint _52 = _50 ^ _51;
        uint _54 = _24 + 3223679745u;
        uint _55 = _54 >> 16u;
        uint _56 = _54 ^ _55;
        uint _57 = _56 * 2246822507u;
        uint _58 = _57 >> 13u;
        uint _59 = _57 ^ _58;
        uint _60 = _59 * 3266489909u;
        uint _61 = _60 >> 16u;
        uint _62 = _60 ^ _61;
        uint _63 = _62 + _23;
        uint _64 = _63 >> 16u;
        uint _65 = _63 ^ _64;
        uint _66 = _65 * 2246822507u;
        uint _67 = _66 >> 13u;
        uint _68 = _66 ^ _67;
        uint _69 = _68 * 3266489909u;
        uint _70 = _69 >> 16u;
        uint _71 = _69 ^ _70;
        uint _73 = _24 % 2u;
        uint _74 = _73 * 2u;
        uint _75 = _24 / 2u;
        uint _77 = _75 * 8u;
        uint _78 = _74 + _77;
        uint _79 = _23 % 2u;
        uint _80 = _78 + _79;
        uint _81 = _23 / 2u;
        uint _82 = _81 * 4u;
        uint _83 = _80 + _82;
        uint _85 = _83 + 263488u;
        uint _89 = binding0.words[_85];
        uint _90 = _89 >> 16u;
        uint _91 = _89 ^ _90;
        uint _92 = _91 * 2246822507u;
        uint _93 = _92 >> 13u;
        uint _94 = _92 ^ _93;
        uint _95 = _94 * 3266489909u;
        uint _96 = _95 >> 16u;
        uint _97 = _95 ^ _96;
        uint _99 = _52 | 1u;
        uint _100 = _97 * _99;
        uint _101 = _100 >> 16u;
        uint _102 = _100 ^ _101;
        uint _103 = _102 * 2246822507u;
        uint _104 = _103 >> 13u;
        uint _105 = _103 ^ _104;
        uint _106 = _105 * 3266489909u;
        uint _107 = _106 >> 16u;
        uint _108 = _106 ^ _107;
        uint _109 = _71 | 1u;
        uint _110 = _97 * _109;
        uint _111 = _110 >> 16u;
        uint _112 = _110 ^ _111;
        uint _113 = _112 * 2246822507u;
        uint _114 = _113 >> 13u;
        uint _115 = _113 ^ _114;
        uint _116 = _115 * 3266489909u;
        uint _117 = _116 >> 16u;
        uint _118 = _116 ^ _117;
        _119 = _108;
        _120 = _118;
    }
    else
    {
        _119 = 0u;
        _120 = 0u;
    }
    _7[_19] = _119;
    uint _127;
    uint _128 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _131 = _128 == 0u;
        if (_131)
        {
            break;
        }
        bool _134 = _19 < _128;
        if (_134)
        {
            uint _139 = _7[_19];
            uint _140 = _19 + _128;
            uint _142 = _7[_140];
            uint _143 = _139 + _142;
            _7[_19] = _143;
        }
        uint _145 = _128 >> 1u;
        _127 = _145;
        _128 = _127;
        continue;
    }
    uint _147 = _7[0u];
    memoryBarrierShared();
    barrier();
    _7[_19] = _120;
    uint _152;
    uint _153 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _155 = _153 == 0u;
        if (_155)
        {
            break;
        }
        bool _158 = _19 < _153;
        if (_158)
        {
            uint _163 = _7[_19];
            uint _164 = _19 + _153;
            uint _166 = _7[_164];
            uint _167 = _163 + _166;
            _7[_19] = _167;
        }
        uint _169 = _153 >> 1u;
        _152 = _169;
        _153 = _152;
        continue;
    }
    uint _171 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _172 = _19 == 0u;
    if (_172)
    {
        uint _177 = _16 + 267648u;
        binding0.words[_177] = _147;
        uint _180 = _16 + 269696u;
        binding0.words[_180] = _171;
    }
    if (_172)
    {
        uint _188;
        uint _189;
        uint _190;
        uint _207;
        uint _208;
        uint _191 = 0u;
        uint _192 = 0u;
        uint _193 = 0u;
        for (;;)
        {
            bool _195 = int(1u) <= int(_191);
            if (_195)
            {
                _207 = _192;
                _208 = _193;
                break;
            }
            uint _198 = _191 + 267648u;
            uint _200 = binding0.words[_198];
            uint _201 = _191 + 269696u;
            uint _203 = binding0.words[_201];
            uint _204 = _192 + _200;
            uint _205 = _193 + _203;
            uint _206 = _191 + 1u;
            _188 = _206;
            _189 = _204;
            _190 = _205;
            _191 = _188;
            _192 = _189;
            _193 = _190;
            continue;
        }
        uint _211 = binding0.words[304528u];
        uint _212 = _211 + _207;
        uint _215 = binding0.words[304530u];
        uint _216 = _215 + _208;
        binding0.words[304536u] = _212;
        binding0.words[304538u] = _216;
    }
    if (_172)
    {
        binding0.words[304532u] = 0u;
        binding0.words[304533u] = 1u;
        binding0.words[304534u] = 1u;
    }
    if (_172)
    {
        uint _235 = binding0.words[262592u];
        uint _236 = uint(max(int(_235), int(0u)));
        uint _238 = min(_236, 262144u);
        bool _240 = 65536u < _238;
        uint _241 = _238 * 4u;
        uint _242 = _240 ? 262144u : _241;
        uint _244 = _242 + 127u;
        uint _245 = _244 / 128u;
        binding0.words[304532u] = _245;
    }
}


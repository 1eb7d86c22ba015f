#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

shared uint _7[128];

void main()
{
    uint _16 = binding0.words[263168u];
    uint _17 = uint(max(int(_16), int(0u)));
    uint _22 = gl_WorkGroupID.x;
    uint _25 = gl_LocalInvocationID.x;
    uint _26 = _22 * 128u;
    uint _27 = _26 + _25;
    bool _29 = _27 < _17;
    uint _123;
    uint _124;
    if (_29)
    {
        uint _36;
        uint _37;
        uint _38;
        uint _121;
        uint _122;
        uint _39 = _27;
        uint _40 = 0u;
        uint _41 = 0u;
        for (;;)
        {
            uint _44 = _39 + 263040u;
            uint _46 = binding0.words[_44];
            uint _48 = _46 + 262976u;
            uint _50 = binding0.words[_48];
            uint _52 = _50 + 4294967295u;
            uint _54 = _52 % 1000000u;
            uint _55 = _54 % 1000000u;
            uint _57 = _55 + 3399909390u;
            uint _59 = _57 >> 16u;
            uint _60 = _57 ^ _59;
            uint _62 = _60 * 2246822507u;
            uint _64 = _62 >> 13u;
            uint _65 = _62 ^ _64;
            uint _67 = _65 * 3266489909u;
            uint _68 = _67 >> 16u;
            uint _69 = _67 ^ _68;
            uint _71 = _55 + 24707522u;
            uint _72 = _71 >> 16u;
            uint _73 = _71 ^ _72;
            uint _74 = _73 * 2246822507u;
            uint _75 = _74 >> 13u;
            uint _76 = _74 ^ _75;
            uint _77 = _76 * 3266489909u;
            uint _78 = _77 >> 16u;
            uint _79 = _77 ^ _78;
            uint _81 = _46 + 263296u;
            uint _83 = binding0.words[_81];
            uint _84 = _83 >> 16u;
            uint _85 = _83 ^ _84;
            uint _86 = _85 * 2246822507u;
            uint _87 = _86 >> 13u;
            uint _88 = _86 ^ _87;
            uint _89 = _88 * 3266489909u;
            uint _90 = _89 >> 16u;
            uint _91 = _89 ^ _90;
            uint _93 = _69 | 1u;
            uint _94 = _91 * _93;
            uint _95 = _94 >> 16u;
            uint _96 = _94 ^ _95;
            uint _97 = _96 * 2246822507u;
            uint _98 = _97 >> 13u;
            uint _99 = _97 ^ _98;
            uint _100 = _99 * 3266489909u;
            uint _101 = _100 >> 16u;
            uint _102 = _100 ^ _101;
            uint _103 = _79 | 1u;
            uint _104 = _91 * _103;
            uint _105 = _104 >> 16u;
            uint _106 = _104 ^ _105;
            uint _107 = _106 * 2246822507u;
            uint _108 = _107 >> 13u;
            uint _109 = _107 ^ _108;
            uint _110 = _109 * 3266489909u;
            uint _111 = _110 >> 16u;
            uint _112 = _110 ^ _111;
            uint _113 = _40 + _102;
            uint _114 = _41 + _112;
            uint _115 = _17 - _39;
            bool _117 = _115 <= 262144u;
            uint _118 = _39 + 262144u;
            if (_117)
            {
                _121 = _113;
                _122 = _114;
                break;
            }
            _36 = _118;
            _37 = _113;
            _38 = _114;
            _39 = _36;
            _40 = _37;
            _41 = _38;
            continue;
        }
        _123 = _121;
        _124 = _122;
    }
    else
    {
        _123 = 0u;
        _124 = 0u;
    }
    _7[_25] = _123;
    uint _131;
    uint _132 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _136 = _132 == 0u;
        if (_136)
        {
            break;
        }
        bool _139 = _25 < _132;
        if (_139)
        {
            uint _144 = _7[_25];
            uint _145 = _25 + _132;
            uint _147 = _7[_145];
            uint _148 = _144 + _147;
            _7[_25] = _148;
        }
        uint _150 = _132 >> 1u;
        _131 = _150;
        _132 = _131;
        continue;
    }
    uint _152 = _7[0u];
    memoryBarrierShared();
    barrier();
    _7[_25] = _124;
    uint _157;
    uint _158 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _160 = _158 == 0u;
        if (_160)
        {
            break;
        }
        bool _163 = _25 < _158;
        if (_163)
        {
            uint _168 = _7[_25];
            uint _169 = _25 + _158;
            uint _171 = _7[_169];
            uint _172 = _168 + _171;
            _7[_25] = _172;
        }
        uint _174 = _158 >> 1u;
        _157 = _174;
        _158 = _157;
        continue;
    }
    uint _176 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _177 = _25 == 0u;
    if (_177)
    {
        uint _182 = _22 + 296332u;
        binding0.words[_182] = _152;
        uint _185 = _22 + 298380u;
        binding0.words[_185] = _176;
    }
}


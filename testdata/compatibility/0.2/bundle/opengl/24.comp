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
    uint _126;
    uint _127;
    if (_29)
    {
        bool _34 = _22 == 4294967295u;
        uint _38;
        uint _39;
        uint _40;
        uint _124;
        uint _125;
        uint _41 = _27;
        uint _42 = 0u;
        uint _43 = 0u;
        for (;;)
        {
            if (_34)
            {
                _124 = 0u;
                _125 = 0u;
                break;
            }
            uint _48 = _41 + 263040u;
            uint _50 = binding0.words[_48];
            uint _52 = _50 + 262976u;
            uint _54 = binding0.words[_52];
            uint _55 = _54 + 4294967295u;
            uint _57 = _55 % 1000000u;
            uint _58 = _57 % 1000000u;
            uint _60 = _58 + 3399909390u;
            uint _62 = _60 >> 16u;
            uint _63 = _60 ^ _62;
            uint _65 = _63 * 2246822507u;
            uint _67 = _65 >> 13u;
            uint _68 = _65 ^ _67;
            uint _70 = _68 * 3266489909u;
            uint _71 = _70 >> 16u;
            uint _72 = _70 ^ _71;
            uint _74 = _58 + 24707522u;
            uint _75 = _74 >> 16u;
            uint _76 = _74 ^ _75;
            uint _77 = _76 * 2246822507u;
            uint _78 = _77 >> 13u;
            uint _79 = _77 ^ _78;
            uint _80 = _79 * 3266489909u;
            uint _81 = _80 >> 16u;
            uint _82 = _80 ^ _81;
            uint _84 = _50 + 263296u;
            uint _86 = binding0.words[_84];
            uint _87 = _86 >> 16u;
            uint _88 = _86 ^ _87;
            uint _89 = _88 * 2246822507u;
            uint _90 = _89 >> 13u;
            uint _91 = _89 ^ _90;
            uint _92 = _91 * 3266489909u;
            uint _93 = _92 >> 16u;
            uint _94 = _92 ^ _93;
            uint _96 = _72 | 1u;
            uint _97 = _94 * _96;
            uint _98 = _97 >> 16u;
            uint _99 = _97 ^ _98;
            uint _100 = _99 * 2246822507u;
            uint _101 = _100 >> 13u;
            uint _102 = _100 ^ _101;
            uint _103 = _102 * 3266489909u;
            uint _104 = _103 >> 16u;
            uint _105 = _103 ^ _104;
            uint _106 = _82 | 1u;
            uint _107 = _94 * _106;
            uint _108 = _107 >> 16u;
            uint _109 = _107 ^ _108;
            uint _110 = _109 * 2246822507u;
            uint _111 = _110 >> 13u;
            uint _112 = _110 ^ _111;
            uint _113 = _112 * 3266489909u;
            uint _114 = _113 >> 16u;
            uint _115 = _113 ^ _114;
            uint _116 = _42 + _105;
            uint _117 = _43 + _115;
            uint _118 = _17 - _41;
            bool _120 = _118 <= 262144u;
            uint _121 = _41 + 262144u;
            if (_120)
            {
                _124 = _116;
                _125 = _117;
                break;
            }
            _38 = _121;
            _39 = _116;
            _40 = _117;
            _41 = _38;
            _42 = _39;
            _43 = _40;
            continue;
        }
        _126 = _124;
        _127 = _125;
    }
    else
    {
        _126 = 0u;
        _127 = 0u;
    }
    _7[_25] = _126;
    uint _134;
    uint _135 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _139 = _135 == 0u;
        if (_139)
        {
            break;
        }
        bool _142 = _25 < _135;
        if (_142)
        {
            uint _147 = _7[_25];
            uint _148 = _25 + _135;
            uint _150 = _7[_148];
            uint _151 = _147 + _150;
            _7[_25] = _151;
        }
        uint _153 = _135 >> 1u;
        _134 = _153;
        _135 = _134;
        continue;
    }
    uint _155 = _7[0u];
    memoryBarrierShared();
    barrier();
    _7[_25] = _127;
    uint _160;
    uint _161 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _163 = _161 == 0u;
        if (_163)
        {
            break;
        }
        bool _166 = _25 < _161;
        if (_166)
        {
            uint _171 = _7[_25];
            uint _172 = _25 + _161;
            uint _174 = _7[_172];
            uint _175 = _171 + _174;
            _7[_25] = _175;
        }
        uint _177 = _161 >> 1u;
        _160 = _177;
        _161 = _160;
        continue;
    }
    uint _179 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _180 = _25 == 0u;
    if (_180)
    {
        uint _185 = _22 + 296332u;
        binding0.words[_185] = _155;
        uint _188 = _22 + 298380u;
        binding0.words[_188] = _179;
    }
    uint _191 = gl_WorkGroupID.x;
    uint _193 = _191 >> 31u;
    uint _195 = _193 + 8u;
    uint _199;
    uint _206;
    uint _200 = 0u;
    for (;;)
    {
        uint _202 = _200 + 1u;
        bool _203 = _195 <= _202;
        if (_203)
        {
            _206 = _202;
            break;
        }
        _199 = _202;
        _200 = _199;
        continue;
    }
    bool _207 = _206 < 8u;
    if (_207)
    {
        uint _214 = atomicMax(binding0.words[4u], 11u);
    }
}


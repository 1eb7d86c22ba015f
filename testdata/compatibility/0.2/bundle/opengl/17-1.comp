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
    uint _29 = _27 % 4u;
    uint _30 = _27 / 4u;
    bool _32 = _30 < _17;
    uint _153;
    uint _154;
    if (_32)
    {
        uint _39;
        uint _40;
        uint _41;
        uint _42;
        uint _151;
        uint _152;
        uint _43 = _30;
        uint _44 = _29;
        uint _45 = 0u;
        uint _46 = 0u;
        for (;;)
        {
            uint _49 = _43 + 262464u;
            uint _51 = binding0.words[_49];
            uint _52 = _51 * 4u;
            uint _53 = _52 + _44;
            uint _55 = _51 + 262656u;
            uint _57 = binding0.words[_55];
            uint _59 = _44 & 31u;
            uint _60 = _59 & 31u;
            uint _62 = 1u << _60;
            uint _63 = _57 & _62;
            bool _64 = _63 != 0u;
            uint _135;
            uint _136;
            if (_64)
            {
                uint _69 = _51 + 262400u;
                uint _71 = binding0.words[_69];
                uint _73 = _71 + 4294967295u;
                uint _75 = _73 % 8u;
                uint _76 = _75 % 8u;
                uint _77 = _76 * 4u;
                uint _78 = _77 + _44;
                uint _80 = _78 + 880747982u;
                uint _82 = _80 ^ 13439u;
                uint _84 = _82 * 2246822507u;
                uint _86 = _84 >> 13u;
                uint _87 = _84 ^ _86;
                uint _89 = _87 * 3266489909u;
                uint _91 = _89 >> 16u;
                uint _92 = _89 ^ _91;
                uint _94 = _78 + 2203285557u;
                uint _95 = _94 >> 16u;
                uint _96 = _94 ^ _95;
                uint _97 = _96 * 2246822507u;
                uint _98 = _97 >> 13u;
                uint _99 = _97 ^ _98;
                uint _100 = _99 * 3266489909u;
                uint _101 = _100 >> 16u;
                uint _102 = _100 ^ _101;
                uint _104 = _53 + 262720u;
                uint _106 = binding0.words[_104];
                uint _107 = _106 >> 16u;
                uint _108 = _106 ^ _107;
                uint _109 = _108 * 2246822507u;
                uint _110 = _109 >> 13u;
                uint _111 = _109 ^ _110;
                uint _112 = _111 * 3266489909u;
                uint _113 = _112 >> 16u;
                uint _114 = _112 ^ _113;
                uint _115 = _92 | 1u;
                uint _116 = _114 * _115;
                uint _117 = _116 >> 16u;
                uint _118 = _116 ^ _117;
                uint _119 = _118 * 2246822507u;
                uint _120 = _119 >> 13u;
                uint _121 = _119 ^ _120;
                uint _122 = _121 * 3266489909u;
                uint _123 = _122 >> 16u;
                uint _124 = _122 ^ _123;
                uint _125 = _102 | 1u;
                uint _126 = _114 * _125;
                uint _127 = _126 >> 16u;
                uint _128 = _126 ^ _127;
                uint _129 = _128 * 2246822507u;
                uint _130 = _129 >> 13u;
                uint _131 = _129 ^ _130;
                uint _132 = _131 * 3266489909u;
                uint _133 = _132 >> 16u;
                uint _134 = _132 ^ _133;
                _135 = _124;
                _136 = _134;
            }
            else
            {
                _135 = 0u;
                _136 = 0u;
            }
            uint _137 = _45 + _135;
            uint _138 = _46 + _136;
            uint _139 = 4u - _44;
            bool _140 = _139 <= 0u;
            uint _141 = 0u - _139;
            uint _142 = _140 ? _141 : _44;
            uint _143 = uint(_140);
            uint _145 = _143 + 65536u;
            uint _146 = _17 - _43;
            bool _147 = _146 <= _145;
            uint _148 = _43 + _145;
            if (_147)
            {
                _151 = _137;
                _152 = _138;
                break;
            }
            _39 = _148;
            _40 = _142;
            _41 = _137;
            _42 = _138;
            _43 = _39;
            _44 = _40;
            _45 = _41;
            _46 = _42;
            continue;
        }
        _153 = _151;
        _154 = _152;
    }
    else
    {
        _153 = 0u;
        _154 = 0u;
    }
    _7[_25] = _153;
    uint _161;
    uint _162 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _166 = _162 == 0u;
        if (_166)
        {
            break;
        }
        bool _169 = _25 < _162;
        if (_169)
        {
            uint _174 = _7[_25];
            uint _175 = _25 + _162;
            uint _177 = _7[_175];
            uint _178 = _174 + _177;
            _7[_25] = _178;
        }
        uint _180 = _162 >> 1u;
        _161 = _180;
        _162 = _161;
        continue;
    }
    uint _182 = _7[0u];
    memoryBarrierShared();
    barrier();
    _7[_25] = _154;
    uint _187;
    uint _188 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _190 = _188 == 0u;
        if (_190)
        {
            break;
        }
        bool _193 = _25 < _188;
        if (_193)
        {
            uint _198 = _7[_25];
            uint _199 = _25 + _188;
            uint _201 = _7[_199];
            uint _202 = _198 + _201;
            _7[_25] = _202;
        }
        uint _204 = _188 >> 1u;
        _187 = _204;
        _188 = _187;
        continue;
    }
    uint _206 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _207 = _25 == 0u;
    if (_207)
    {
        uint _212 = _22 + 271744u;
        binding0.words[_212] = _182;
        uint _215 = _22 + 273792u;
        binding0.words[_215] = _206;
    }
}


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
    uint _156;
    uint _157;
    if (_32)
    {
        bool _37 = _22 == 4294967295u;
        uint _41;
        uint _42;
        uint _43;
        uint _44;
        uint _154;
        uint _155;
        uint _45 = _30;
        uint _46 = _29;
        uint _47 = 0u;
        uint _48 = 0u;
        for (;;)
        {
            if (_37)
            {
                _154 = 0u;
                _155 = 0u;
                break;
            }
            uint _53 = _45 + 262464u;
            uint _55 = binding0.words[_53];
            uint _56 = _55 * 4u;
            uint _57 = _56 + _46;
            uint _59 = _55 + 262656u;
            uint _61 = binding0.words[_59];
            uint _63 = _46 & 31u;
            uint _64 = _63 & 31u;
            uint _66 = 1u << _64;
            uint _67 = _61 & _66;
            bool _68 = _67 != 0u;
            uint _138;
            uint _139;
            if (_68)
            {
                uint _73 = _55 + 262400u;
                uint _75 = binding0.words[_73];
                uint _76 = _75 + 4294967295u;
                uint _78 = _76 % 8u;
                uint _79 = _78 % 8u;
                uint _80 = _79 * 4u;
                uint _81 = _80 + _46;
                uint _83 = _81 + 880747982u;
                uint _85 = _83 ^ 13439u;
                uint _87 = _85 * 2246822507u;
                uint _89 = _87 >> 13u;
                uint _90 = _87 ^ _89;
                uint _92 = _90 * 3266489909u;
                uint _94 = _92 >> 16u;
                uint _95 = _92 ^ _94;
                uint _97 = _81 + 2203285557u;
                uint _98 = _97 >> 16u;
                uint _99 = _97 ^ _98;
                uint _100 = _99 * 2246822507u;
                uint _101 = _100 >> 13u;
                uint _102 = _100 ^ _101;
                uint _103 = _102 * 3266489909u;
                uint _104 = _103 >> 16u;
                uint _105 = _103 ^ _104;
                uint _107 = _57 + 262720u;
                uint _109 = binding0.words[_107];
                uint _110 = _109 >> 16u;
                uint _111 = _109 ^ _110;
                uint _112 = _111 * 2246822507u;
                uint _113 = _112 >> 13u;
                uint _114 = _112 ^ _113;
                uint _115 = _114 * 3266489909u;
                uint _116 = _115 >> 16u;
                uint _117 = _115 ^ _116;
                uint _118 = _95 | 1u;
                uint _119 = _117 * _118;
                uint _120 = _119 >> 16u;
                uint _121 = _119 ^ _120;
                uint _122 = _121 * 2246822507u;
                uint _123 = _122 >> 13u;
                uint _124 = _122 ^ _123;
                uint _125 = _124 * 3266489909u;
                uint _126 = _125 >> 16u;
                uint _127 = _125 ^ _126;
                uint _128 = _105 | 1u;
                uint _129 = _117 * _128;
                uint _130 = _129 >> 16u;
                uint _131 = _129 ^ _130;
                uint _132 = _131 * 2246822507u;
                uint _133 = _132 >> 13u;
                uint _134 = _132 ^ _133;
                uint _135 = _134 * 3266489909u;
                uint _136 = _135 >> 16u;
                uint _137 = _135 ^ _136;
                _138 = _127;
                _139 = _137;
            }
            else
            {
                _138 = 0u;
                _139 = 0u;
            }
            uint _140 = _47 + _138;
            uint _141 = _48 + _139;
            uint _142 = 4u - _46;
            bool _143 = _142 <= 0u;
            uint _144 = 0u - _142;
            uint _145 = _143 ? _144 : _46;
            uint _146 = uint(_143);
            uint _148 = _146 + 65536u;
            uint _149 = _17 - _45;
            bool _150 = _149 <= _148;
            uint _151 = _45 + _148;
            if (_150)
            {
                _154 = _140;
                _155 = _141;
                break;
            }
            _41 = _151;
            _42 = _145;
            _43 = _140;
            _44 = _141;
            _45 = _41;
            _46 = _42;
            _47 = _43;
            _48 = _44;
            continue;
        }
        _156 = _154;
        _157 = _155;
    }
    else
    {
        _156 = 0u;
        _157 = 0u;
    }
    _7[_25] = _156;
    uint _164;
    uint _165 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _169 = _165 == 0u;
        if (_169)
        {
            break;
        }
        bool _172 = _25 < _165;
        if (_172)
        {
            uint _177 = _7[_25];
            uint _178 = _25 + _165;
            uint _180 = _7[_178];
            uint _181 = _177 + _180;
            _7[_25] = _181;
        }
        uint _183 = _165 >> 1u;
        _164 = _183;
        _165 = _164;
        continue;
    }
    uint _185 = _7[0u];
    memoryBarrierShared();
    barrier();
    _7[_25] = _157;
    uint _190;
    uint _191 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _193 = _191 == 0u;
        if (_193)
        {
            break;
        }
        bool _196 = _25 < _191;
        if (_196)
        {
            uint _201 = _7[_25];
            uint _202 = _25 + _191;
            uint _204 = _7[_202];
            uint _205 = _201 + _204;
            _7[_25] = _205;
        }
        uint _207 = _191 >> 1u;
        _190 = _207;
        _191 = _190;
        continue;
    }
    uint _209 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _210 = _25 == 0u;
    if (_210)
    {
        uint _215 = _22 + 271744u;
        binding0.words[_215] = _185;
        uint _218 = _22 + 273792u;
        binding0.words[_218] = _209;
    }
    uint _221 = gl_WorkGroupID.x;
    uint _222 = _221 >> 31u;
    uint _223 = _222 + 8u;
    uint _227;
    uint _234;
    uint _228 = 0u;
    for (;;)
    {
        uint _230 = _228 + 1u;
        bool _231 = _223 <= _230;
        if (_231)
        {
            _234 = _230;
            break;
        }
        _227 = _230;
        _228 = _227;
        continue;
    }
    bool _235 = _234 < 8u;
    if (_235)
    {
        uint _241 = atomicMax(binding0.words[4u], 11u);
    }
}


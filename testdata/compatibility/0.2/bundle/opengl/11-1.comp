#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

layout(location = 0) uniform uint arguments[9];

void main()
{
    uint _11 = arguments[0u];
    uint _14 = arguments[1u];
    uint _17 = arguments[2u];
    uint _20 = arguments[3u];
    uint _23 = arguments[4u];
    uint _26 = arguments[5u];
    uint _29 = arguments[6u];
    uint _32 = arguments[7u];
    uint _35 = arguments[8u];
    float _37 = uintBitsToFloat(_35);
    uint _42 = gl_WorkGroupID.x;
    uint _44 = _42 >> 31u;
    uint _45 = uint(max(int(_23), int(0u)));
    uint _46 = max(_45, 1u);
    uint _48 = _46 + 4294967295u;
    uint _49 = uint(findMSB(_48));
    uint _50 = 31u - _49;
    uint _52 = 32u - _50;
    uint _53 = uint(max(int(_26), int(0u)));
    uint _54 = min(_32, 1u);
    uint _55 = _29 * _54;
    uint _56 = _55 * 3u;
    uint _57 = _53 - _56;
    uint _58 = uint(max(int(_57), int(0u)));
    uint _59 = max(_58, 1u);
    uint _60 = _59 + 4294967295u;
    uint _61 = uint(findMSB(_60));
    uint _62 = 31u - _61;
    uint _63 = 32u - _62;
    uint _64 = 7u - _63;
    uint _65 = uint(max(int(_64), int(5u)));
    uint _66 = min(_52, _65);
    uint _67 = _66 & 31u;
    uint _68 = 1u << _67;
    uint _69 = _68 + 4294967295u;
    uint _70 = 7u - _66;
    uint _77 = gl_LocalInvocationID.x;
    uint _78 = _42 + 1u;
    uint _80 = _11 >> 16u;
    uint _81 = _78 * _80;
    uint _83 = _11 & 65535u;
    uint _84 = _78 * _83;
    uint _85 = _84 >> 16u;
    uint _86 = _81 + _85;
    uint _87 = _86 >> 16u;
    uint _88 = _87 * _14;
    uint _89 = _42 - _88;
    uint _90 = _87 + _17;
    uint _91 = _89 + _20;
    uint _92 = _77 & _69;
    uint _93 = _66 & 31u;
    uint _94 = _91 << _93;
    uint _95 = _94 + _92;
    bool _97 = _95 < _45;
    uint _98 = _66 & 31u;
    uint _99 = _77 >> _98;
    uint _100 = _70 & 31u;
    uint _101 = _90 << _100;
    uint _102 = _101 + _99;
    bool _103 = _102 < _58;
    bool _104 = _97 && _103;
    if (_104)
    {
        bool _108 = _102 < _55;
        if (_108)
        {
            uint _112 = _102 * 3u;
            uint _113 = _102 + _112;
            uint _114 = _113 + 1u;
            uint _115 = _113 + 2u;
            uint _116 = _113 + 3u;
            uint _118 = _113 * 10u;
            uint _119 = _114 * 10u;
            uint _120 = _115 * 10u;
            uint _121 = _116 * 10u;
            uint _122 = _118 + _95;
            uint _123 = _119 + _95;
            uint _124 = _120 + _95;
            uint _125 = _121 + _95;
            uint _126 = _122 ^ _44;
            float _127 = float(int(_126));
            uint _128 = _123 ^ _44;
            float _129 = float(int(_128));
            uint _130 = _124 ^ _44;
            float _131 = float(int(_130));
            uint _132 = _125 ^ _44;
            float _133 = float(int(_132));
            precise float _134 = _37 * _127;
            precise float _135 = _37 * _129;
            precise float _136 = _37 * _131;
            precise float _137 = _37 * _133;
            uint _138 = _113 * _23;
            uint _139 = _114 * _23;
            uint _140 = _115 * _23;
            uint _141 = _116 * _23;
            uint _142 = _138 + _95;
            uint _143 = _139 + _95;
            uint _144 = _140 + _95;
            uint _145 = _141 + _95;
            uint _148 = floatBitsToUint(_134);
            binding0.words[_142] = _148;
            uint _150 = floatBitsToUint(_135);
            binding0.words[_143] = _150;
            uint _152 = floatBitsToUint(_136);
            binding0.words[_144] = _152;
            uint _154 = floatBitsToUint(_137);
            binding0.words[_145] = _154;
        }
        else
        {
            uint _155 = _102 + _56;
            uint _156 = _155 * 10u;
            uint _157 = _156 + _95;
            uint _158 = _157 ^ _44;
            float _159 = float(int(_158));
            precise float _160 = _37 * _159;
            uint _161 = _155 * _23;
            uint _162 = _161 + _95;
            uint _164 = floatBitsToUint(_160);
            binding0.words[_162] = _164;
        }
    }
}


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
    bool _45 = _42 == 4294967295u;
    uint _46 = _45 ? 0u : _11;
    uint _47 = _45 ? 0u : _14;
    uint _48 = _45 ? 0u : _17;
    uint _49 = _45 ? 0u : _20;
    uint _50 = _45 ? 0u : _23;
    uint _51 = _45 ? 0u : _26;
    uint _52 = _45 ? 0u : _29;
    uint _53 = _45 ? 0u : _32;
    float _55 = _45 ? 0.0 : _37;
    uint _57 = _42 >> 31u;
    uint _58 = uint(max(int(_50), int(0u)));
    uint _59 = max(_58, 1u);
    uint _60 = _59 + 4294967295u;
    uint _61 = uint(findMSB(_60));
    uint _62 = 31u - _61;
    uint _64 = 32u - _62;
    uint _65 = uint(max(int(_51), int(0u)));
    uint _66 = min(_53, 1u);
    uint _67 = _52 * _66;
    uint _68 = _67 * 3u;
    uint _69 = _65 - _68;
    uint _70 = uint(max(int(_69), int(0u)));
    uint _71 = max(_70, 1u);
    uint _72 = _71 + 4294967295u;
    uint _73 = uint(findMSB(_72));
    uint _74 = 31u - _73;
    uint _75 = 32u - _74;
    uint _76 = 7u - _75;
    uint _77 = uint(max(int(_76), int(5u)));
    uint _78 = min(_64, _77);
    uint _79 = _78 & 31u;
    uint _80 = 1u << _79;
    uint _81 = _80 + 4294967295u;
    uint _82 = 7u - _78;
    uint _89 = gl_LocalInvocationID.x;
    uint _90 = _42 + 1u;
    uint _92 = _46 >> 16u;
    uint _93 = _90 * _92;
    uint _95 = _46 & 65535u;
    uint _96 = _90 * _95;
    uint _97 = _96 >> 16u;
    uint _98 = _93 + _97;
    uint _99 = _98 >> 16u;
    uint _100 = _99 * _47;
    uint _101 = _42 - _100;
    uint _102 = _99 + _48;
    uint _103 = _101 + _49;
    uint _104 = _89 & _81;
    uint _105 = _78 & 31u;
    uint _106 = _103 << _105;
    uint _107 = _106 + _104;
    bool _108 = _107 < _58;
    uint _109 = _78 & 31u;
    uint _110 = _89 >> _109;
    uint _111 = _82 & 31u;
    uint _112 = _102 << _111;
    uint _113 = _112 + _110;
    bool _114 = _113 < _70;
    bool _115 = _108 && _114;
    if (_115)
    {
        bool _119 = _113 < _67;
        if (_119)
        {
            uint _123 = _113 * 3u;
            uint _124 = _113 + _123;
            uint _125 = _124 + 1u;
            uint _126 = _124 + 2u;
            uint _127 = _124 + 3u;
            uint _129 = _124 * 10u;
            uint _130 = _125 * 10u;
            uint _131 = _126 * 10u;
            uint _132 = _127 * 10u;
            uint _133 = _129 + _107;
            uint _134 = _130 + _107;
            uint _135 = _131 + _107;
            uint _136 = _132 + _107;
            uint _137 = _133 ^ _57;
            float _138 = float(int(_137));
            uint _139 = _134 ^ _57;
            float _140 = float(int(_139));
            uint _141 = _135 ^ _57;
            float _142 = float(int(_141));
            uint _143 = _136 ^ _57;
            float _144 = float(int(_143));
            precise float _145 = _55 * _138;
            precise float _146 = _55 * _140;
            precise float _147 = _55 * _142;
            precise float _148 = _55 * _144;
            uint _149 = _124 * _50;
            uint _150 = _125 * _50;
            uint _151 = _126 * _50;
            uint _152 = _127 * _50;
            uint _153 = _149 + _107;
            uint _154 = _150 + _107;
            uint _155 = _151 + _107;
            uint _156 = _152 + _107;
            uint _159 = floatBitsToUint(_145);
            binding0.words[_153] = _159;
            uint _161 = floatBitsToUint(_146);
            binding0.words[_154] = _161;
            uint _163 = floatBitsToUint(_147);
            binding0.words[_155] = _163;
            uint _165 = floatBitsToUint(_148);
            binding0.words[_156] = _165;
        }
        else
        {
            uint _166 = _113 + _68;
            uint _167 = _166 * 10u;
            uint _168 = _167 + _107;
            uint _169 = _168 ^ _57;
            float _170 = float(int(_169));
            precise float _171 = _55 * _170;
            uint _172 = _166 * _50;
            uint _173 = _172 + _107;
            uint _175 = floatBitsToUint(_171);
            binding0.words[_173] = _175;
        }
    }
}


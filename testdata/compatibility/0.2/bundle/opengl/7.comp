#version 430
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) readonly buffer Binding0
{
    uint words[];
} binding0;

layout(binding = 1, std430) buffer Binding1
{
    uint words[];
} binding1;

layout(binding = 2, std430) buffer Binding2
{
    uint words[];
} binding2;

layout(location = 0) uniform uint arguments[6];

void main()
{
    uint _11 = arguments[0u];
    uint _14 = arguments[1u];
    uint _17 = arguments[2u];
    float _19 = uintBitsToFloat(_17);
    uint _22 = arguments[3u];
    float _23 = uintBitsToFloat(_22);
    uint _26 = arguments[4u];
    uint _29 = arguments[5u];
    uint _34 = gl_WorkGroupID.x;
    uint _36 = _34 >> 31u;
    bool _38 = _36 != 0u;
    float _39 = uintBitsToFloat(_36);
    uint _41 = _36 ^ 1065353216u;
    float _42 = uintBitsToFloat(_41);
    uint _53 = gl_LocalInvocationID.x;
    uint _55 = _34 * 128u;
    uint _56 = _55 + _53;
    bool _57 = _56 < _11;
    if (_57)
    {
        uint _61 = _56 + _14;
        uint _64 = binding0.words[_61];
        float _65 = uintBitsToFloat(_64);
        precise float _66 = _19 * _65;
        precise float _67 = _23 * _65;
        bool _68 = _61 < 4u;
        uint _70 = _68 ? _61 : 4294967295u;
        bool _71 = _70 == 0u;
        uint _72 = _71 ? 2u : 0u;
        bool _73 = _70 == 1u;
        uint _74 = _73 ? 3u : _72;
        bool _75 = _70 == 2u;
        uint _76 = _75 ? 5u : _74;
        bool _77 = _70 == 3u;
        uint _79 = _77 ? 7u : _76;
        uint _80 = _79 ^ _36;
        float _81 = float(int(_80));
        bool _86 = _61 < 3u;
        uint _87 = _86 ? _61 : 0u;
        uint _88 = _87 * 4u;
        uint _90 = _88 + 262209u;
        uint _92 = binding2.words[_90];
        float _93 = uintBitsToFloat(_92);
        float _94 = _86 ? _93 : _39;
        precise float _95 = fma(_66, _81, _94);
        if (_86)
        {
            uint _99 = _61 * 4u;
            uint _100 = _99 + 262209u;
            uint _102 = floatBitsToUint(_95);
            binding2.words[_100] = _102;
        }
        uint _104 = _88 + 262210u;
        uint _106 = binding2.words[_104];
        float _107 = uintBitsToFloat(_106);
        float _108 = _86 ? _107 : _39;
        precise float _109 = fma(_67, _81, _108);
        if (_86)
        {
            uint _113 = _61 * 4u;
            uint _114 = _113 + 262210u;
            uint _116 = floatBitsToUint(_109);
            binding2.words[_114] = _116;
        }
        precise bool _118 = 0.0 < _65;
        bool _119 = _118 != _38;
        precise bool _121 = 1.0 < _65;
        bool _122 = _121 != _38;
        float _123 = _122 ? _42 : _65;
        float _124 = _119 ? _123 : _39;
        precise float _126 = _124 * 255.0;
        uint _127 = floatBitsToUint(_126);
        uint _129 = _127 & 2147483648u;
        precise float _130 = roundEven(_126);
        uint _131 = floatBitsToUint(_130);
        uint _132 = _131 | _129;
        float _133 = uintBitsToFloat(_132);
        precise bool _135 = (-2147483648.0) < _133;
        precise bool _137 = _133 < 2147483648.0;
        bool _138 = _135 && _137;
        float _139 = _138 ? _133 : 0.0;
        precise uint _140 = uint(int(_139));
        precise bool _141 = _133 <= (-2147483648.0);
        uint _142 = _141 ? 2147483648u : _140;
        precise bool _143 = 2147483648.0 <= _133;
        uint _145 = _143 ? 2147483647u : _142;
        uint _147 = _145 & 255u;
        bool _148 = _68 && _86;
        bool _149 = 0u < _26;
        bool _150 = _61 < _29;
        bool _151 = _149 && _150;
        bool _152 = _148 && _151;
        bool _154 = _152 != true;
        if (_154)
        {
            uint _159 = _86 ? 7u : 8u;
            uint _161 = _68 ? _159 : 9u;
            uint _162 = _161 + 1u;
            uint _164 = atomicCompSwap(binding2.words[4u], 0u, _162);
            bool _165 = _164 == 0u;
            if (_165)
            {
                binding2.words[5u] = _61;
                binding2.words[6u] = _29;
                binding2.words[7u] = _26;
            }
        }
        if (_151)
        {
            uint _175 = uint(int(_61) >> int(2u));
            uint _176 = _61 & 3u;
            uint _177 = _176 << 3u;
            uint _178 = _177 & 31u;
            uint _179 = 255u << _178;
            uint _180 = _179 ^ 4294967295u;
            uint _181 = _177 & 31u;
            uint _182 = _147 << _181;
            uint _183 = _180 | _182;
            uint _185 = atomicAnd(binding1.words[_175], _183);
            uint _187 = atomicOr(binding1.words[_175], _182);
        }
    }
}


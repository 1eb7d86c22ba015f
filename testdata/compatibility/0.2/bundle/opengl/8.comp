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

layout(location = 0) uniform uint arguments[4];

void main()
{
    uint _11 = arguments[0u];
    uint _14 = arguments[1u];
    uint _17 = arguments[2u];
    float _19 = uintBitsToFloat(_17);
    uint _22 = arguments[3u];
    float _23 = uintBitsToFloat(_22);
    uint _28 = gl_WorkGroupID.x;
    uint _30 = _28 >> 31u;
    uint _41 = gl_LocalInvocationID.x;
    uint _43 = _28 * 128u;
    uint _44 = _43 + _41;
    bool _46 = _44 < _11;
    if (_46)
    {
        uint _51 = min(_11, 143165568u);
        uint _59;
        uint _60 = _44;
        for (;;)
        {
            uint _62 = _60 + _14;
            uint _65 = binding0.words[_62];
            float _66 = uintBitsToFloat(_65);
            precise float _67 = _19 * _66;
            precise float _68 = _23 * _66;
            bool _69 = _62 == 0u;
            uint _70 = _69 ? 2u : 0u;
            bool _71 = _62 == 1u;
            uint _72 = _71 ? 3u : _70;
            bool _73 = _62 == 2u;
            uint _75 = _73 ? 5u : _72;
            bool _76 = _62 == 3u;
            uint _78 = _76 ? 7u : _75;
            uint _79 = _78 ^ _30;
            float _80 = float(int(_79));
            precise float _81 = _67 * _80;
            precise float _82 = _68 * _80;
            uint _83 = _62 * 4u;
            uint _85 = _83 + 262209u;
            uint _87 = binding2.words[_85];
            float _88 = uintBitsToFloat(_87);
            precise float _89 = _88 + _81;
            uint _90 = _83 + 262209u;
            uint _92 = floatBitsToUint(_89);
            binding2.words[_90] = _92;
            uint _94 = _83 + 262210u;
            uint _96 = binding2.words[_94];
            float _97 = uintBitsToFloat(_96);
            precise float _98 = _97 + _82;
            uint _99 = _83 + 262210u;
            uint _101 = floatBitsToUint(_98);
            binding2.words[_99] = _101;
            precise float _103 = _66 * 255.0;
            uint _104 = floatBitsToUint(_103);
            uint _106 = _104 & 2147483648u;
            precise float _107 = roundEven(_103);
            uint _108 = floatBitsToUint(_107);
            uint _109 = _108 | _106;
            float _110 = uintBitsToFloat(_109);
            precise bool _112 = (-2147483648.0) < _110;
            precise bool _114 = _110 < 2147483648.0;
            bool _115 = _112 && _114;
            float _117 = _115 ? _110 : 0.0;
            precise uint _118 = uint(int(_117));
            precise bool _119 = _110 <= (-2147483648.0);
            uint _120 = _119 ? 2147483648u : _118;
            precise bool _121 = 2147483648.0 <= _110;
            uint _123 = _121 ? 2147483647u : _120;
            uint _124 = uint(max(int(_123), int(0u)));
            uint _126 = uint(min(int(_124), int(255u)));
            uint _127 = _126 & 255u;
            uint _128 = uint(int(_62) >> int(2u));
            uint _129 = _62 & 3u;
            uint _130 = _129 << 3u;
            uint _131 = _130 & 31u;
            uint _132 = 255u << _131;
            uint _134 = _132 ^ 4294967295u;
            uint _135 = _130 & 31u;
            uint _136 = _127 << _135;
            uint _137 = _134 | _136;
            uint _139 = atomicAnd(binding1.words[_128], _137);
            uint _141 = atomicOr(binding1.words[_128], _136);
            uint _143 = _60 + 8388480u;
            bool _144 = _51 <= _143;
            if (_144)
            {
                break;
            }
            _59 = _143;
            _60 = _59;
            continue;
        }
    }
}


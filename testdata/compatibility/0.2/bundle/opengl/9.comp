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

layout(location = 0) uniform uint arguments[6];
layout(binding = 0, r8) uniform writeonly image2D image0;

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
    uint _49 = gl_LocalInvocationID.x;
    uint _51 = _34 * 128u;
    uint _52 = _51 + _49;
    bool _53 = _52 < _11;
    if (_53)
    {
        uint _57 = _52 + _14;
        uint _60 = binding0.words[_57];
        float _61 = uintBitsToFloat(_60);
        precise float _62 = _19 * _61;
        precise float _63 = _23 * _61;
        bool _64 = _57 < 4u;
        uint _66 = _64 ? _57 : 4294967295u;
        bool _67 = _66 == 0u;
        uint _68 = _67 ? 2u : 0u;
        bool _69 = _66 == 1u;
        uint _70 = _69 ? 3u : _68;
        bool _71 = _66 == 2u;
        uint _72 = _71 ? 5u : _70;
        bool _73 = _66 == 3u;
        uint _75 = _73 ? 7u : _72;
        uint _76 = _75 ^ _36;
        float _77 = float(int(_76));
        bool _82 = _57 < 3u;
        uint _83 = _82 ? _57 : 0u;
        uint _84 = _83 * 4u;
        uint _86 = _84 + 262209u;
        uint _88 = binding1.words[_86];
        float _89 = uintBitsToFloat(_88);
        float _90 = _82 ? _89 : _39;
        precise float _91 = fma(_62, _77, _90);
        if (_82)
        {
            uint _95 = _57 * 4u;
            uint _96 = _95 + 262209u;
            uint _98 = floatBitsToUint(_91);
            binding1.words[_96] = _98;
        }
        uint _100 = _84 + 262210u;
        uint _102 = binding1.words[_100];
        float _103 = uintBitsToFloat(_102);
        float _104 = _82 ? _103 : _39;
        precise float _105 = fma(_63, _77, _104);
        if (_82)
        {
            uint _109 = _57 * 4u;
            uint _110 = _109 + 262210u;
            uint _112 = floatBitsToUint(_105);
            binding1.words[_110] = _112;
        }
        precise bool _114 = 0.0 < _61;
        bool _115 = _114 != _38;
        precise bool _117 = 1.0 < _61;
        bool _118 = _117 != _38;
        float _119 = _118 ? _42 : _61;
        float _120 = _115 ? _119 : _39;
        precise float _122 = _120 * 255.0;
        uint _123 = floatBitsToUint(_122);
        uint _125 = _123 & 2147483648u;
        precise float _126 = roundEven(_122);
        uint _127 = floatBitsToUint(_126);
        uint _128 = _127 | _125;
        float _129 = uintBitsToFloat(_128);
        precise float _131 = _129 * 5.9838392019173625158146023750305e-08;
        precise float _133 = fma(_129, 0.0039215087890625, _131);
        bool _134 = _64 && _82;
        bool _135 = 0u < _26;
        bool _136 = _57 < _29;
        bool _137 = _135 && _136;
        bool _138 = _134 && _137;
        bool _140 = _138 != true;
        if (_140)
        {
            uint _145 = _82 ? 7u : 8u;
            uint _147 = _64 ? _145 : 9u;
            uint _148 = _147 + 1u;
            uint _150 = atomicCompSwap(binding1.words[4u], 0u, _148);
            bool _151 = _150 == 0u;
            if (_151)
            {
                binding1.words[5u] = _57;
                binding1.words[6u] = _29;
                binding1.words[7u] = _26;
            }
        }
        if (_137)
        {
            int _163 = int(_57);
            int _164 = int(0u);
            ivec2 _166 = ivec2(_163, _164);
            vec4 _171 = vec4(_133, _39, _39, _42);
            imageStore(image0, _166, _171);
        }
    }
}


#version 430
layout(local_size_x = 2, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

layout(location = 0) uniform uint arguments[3];

void main()
{
    uint _11 = arguments[0u];
    uint _14 = arguments[1u];
    uint _17 = arguments[2u];
    float _19 = uintBitsToFloat(_17);
    uint _24 = gl_LocalInvocationID.x;
    bool _26 = _24 == 0u;
    if (_26)
    {
        uint _32 = gl_WorkGroupID.x;
        uint _34 = _32 >> 31u;
        uint _36 = _34 ^ 2147483648u;
        float _37 = uintBitsToFloat(_36);
        float _38 = uintBitsToFloat(_34);
        uint _39 = uint(max(int(_11), int(0u)));
        uint _40 = uint(max(int(_14), int(0u)));
        uint _42 = min(_40, 904203520u);
        uint _43 = max(_42, 1u);
        bool _44 = _43 == 0u;
        bool _46 = _44 || false;
        uint _47 = _46 ? 1u : _43;
        uint _48 = 904203520u / _47;
        uint _49 = _44 ? 0u : _48;
        uint _50 = min(_39, _49);
        uint _51 = _50 * _42;
        uint _53 = min(_51, 131072u);
        uint _55 = _53 + 127u;
        uint _57 = _55 / 128u;
        uint _59 = min(_57, 1024u);
        uint _67;
        float _68;
        float _83;
        uint _69 = 0u;
        float _70 = _37;
        for (;;)
        {
            bool _72 = int(_59) <= int(_69);
            if (_72)
            {
                _83 = _70;
                break;
            }
            uint _76 = _69 + 262976u;
            uint _79 = binding0.words[_76];
            float _80 = uintBitsToFloat(_79);
            precise float _81 = _70 + _80;
            uint _82 = _69 + 1u;
            _67 = _82;
            _68 = _81;
            _69 = _67;
            _70 = _68;
            continue;
        }
        precise float _84 = _83 + _38;
        precise float _85 = _84 * _19;
        uint _88 = floatBitsToUint(_85);
        binding0.words[6u] = _88;
    }
}


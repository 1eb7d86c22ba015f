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
    uint _19 = min(_17, 262144u);
    bool _22 = 65536u < _19;
    uint _24 = _19 * 4u;
    uint _25 = _22 ? 262144u : _24;
    uint _27 = _25 + 127u;
    uint _28 = _27 / 128u;
    uint _30 = min(_28, 2048u);
    uint _35 = gl_LocalInvocationID.x;
    uint _39;
    uint _40;
    uint _41;
    uint _60;
    uint _61;
    uint _42 = _35;
    uint _43 = 0u;
    uint _44 = 0u;
    for (;;)
    {
        bool _46 = _30 <= _42;
        if (_46)
        {
            _60 = _43;
            _61 = _44;
            break;
        }
        uint _50 = _42 + 271744u;
        uint _52 = binding0.words[_50];
        uint _54 = _42 + 273792u;
        uint _56 = binding0.words[_54];
        uint _57 = _43 + _52;
        uint _58 = _44 + _56;
        uint _59 = _42 + 128u;
        _39 = _59;
        _40 = _57;
        _41 = _58;
        _42 = _39;
        _43 = _40;
        _44 = _41;
        continue;
    }
    _7[_35] = _60;
    uint _68;
    uint _69 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _73 = _69 == 0u;
        if (_73)
        {
            break;
        }
        bool _76 = _35 < _69;
        if (_76)
        {
            uint _81 = _7[_35];
            uint _82 = _35 + _69;
            uint _84 = _7[_82];
            uint _85 = _81 + _84;
            _7[_35] = _85;
        }
        uint _88 = _69 >> 1u;
        _68 = _88;
        _69 = _68;
        continue;
    }
    uint _90 = _7[0u];
    memoryBarrierShared();
    barrier();
    _7[_35] = _61;
    uint _95;
    uint _96 = 64u;
    for (;;)
    {
        memoryBarrierShared();
        barrier();
        bool _98 = _96 == 0u;
        if (_98)
        {
            break;
        }
        bool _101 = _35 < _96;
        if (_101)
        {
            uint _106 = _7[_35];
            uint _107 = _35 + _96;
            uint _109 = _7[_107];
            uint _110 = _106 + _109;
            _7[_35] = _110;
        }
        uint _112 = _96 >> 1u;
        _95 = _112;
        _96 = _95;
        continue;
    }
    uint _114 = _7[0u];
    memoryBarrierShared();
    barrier();
    bool _115 = _35 == 0u;
    if (_115)
    {
        binding0.words[275840u] = _90;
        binding0.words[275842u] = _114;
    }
    if (_115)
    {
        uint _127 = binding0.words[275840u];
        uint _129 = binding0.words[275842u];
        uint _132 = binding0.words[304536u];
        uint _133 = _132 + _127;
        uint _136 = binding0.words[304538u];
        uint _137 = _136 + _129;
        binding0.words[304544u] = _133;
        binding0.words[304546u] = _137;
    }
    if (_115)
    {
        binding0.words[304540u] = 0u;
        binding0.words[304541u] = 1u;
        binding0.words[304542u] = 1u;
    }
    if (_115)
    {
        uint _155 = binding0.words[262592u];
        uint _156 = uint(max(int(_155), int(0u)));
        uint _157 = min(_156, 262144u);
        bool _159 = 87381u < _157;
        uint _161 = _157 * 3u;
        uint _162 = _159 ? 262144u : _161;
        uint _163 = _162 + 127u;
        uint _164 = _163 / 128u;
        binding0.words[304540u] = _164;
    }
}


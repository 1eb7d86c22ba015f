#version 430
layout(local_size_x = 2, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

void main()
{
    uint _8 = gl_LocalInvocationID.x;
    bool _11 = _8 == 0u;
    if (_11)
    {
        uint _22 = binding0.words[262592u];
        uint _23 = uint(max(int(_22), int(0u)));
        uint _25 = min(_23, 131072u);
        bool _27 = 32768u < _25;
        uint _29 = _25 * 4u;
        uint _30 = _27 ? 131072u : _29;
        uint _32 = _30 + 127u;
        uint _34 = _32 / 128u;
        uint _36 = min(_34, 1024u);
        uint _40;
        uint _41;
        uint _55;
        uint _42 = 0u;
        uint _43 = 0u;
        for (;;)
        {
            bool _45 = int(_36) <= int(_42);
            if (_45)
            {
                _55 = _43;
                break;
            }
            uint _49 = _42 + 262976u;
            uint _51 = binding0.words[_49];
            uint _52 = _43 + _51;
            uint _54 = _42 + 1u;
            _40 = _54;
            _41 = _52;
            _42 = _40;
            _43 = _41;
            continue;
        }
        uint _58 = binding0.words[262272u];
        uint _59 = _58 + _55;
        binding0.words[262272u] = _59;
    }
}


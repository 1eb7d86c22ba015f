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
        uint _22;
        uint _23;
        uint _38;
        uint _24 = 0u;
        uint _25 = 0u;
        for (;;)
        {
            bool _28 = int(1u) <= int(_24);
            if (_28)
            {
                _38 = _25;
                break;
            }
            uint _32 = _24 + 264000u;
            uint _35 = binding0.words[_32];
            uint _36 = _25 + _35;
            uint _37 = _24 + 1u;
            _22 = _37;
            _23 = _36;
            _24 = _22;
            _25 = _23;
            continue;
        }
        uint _41 = binding0.words[262272u];
        uint _42 = _41 + _38;
        binding0.words[262272u] = _42;
    }
}


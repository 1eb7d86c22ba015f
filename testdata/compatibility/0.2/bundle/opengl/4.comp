#version 430
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

void main()
{
    binding0.words[267654u] = 1u;
    uint _15 = binding0.words[262272u];
    bool _18 = int(100u) <= int(_15);
    uint _19 = uint(_18);
    binding0.words[267654u] = _19;
    uint _23 = binding0.words[4u];
    bool _25 = 10u < _23;
    if (_25)
    {
        binding0.words[267654u] = 1u;
    }
}


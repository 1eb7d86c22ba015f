#version 430
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

void main()
{
    uint _12;
    uint _13;
    uint _29;
    uint _14 = 0u;
    uint _15 = 0u;
    for (;;)
    {
        bool _19 = int(1u) <= int(_14);
        if (_19)
        {
            _29 = _15;
            break;
        }
        uint _23 = _14 + 264000u;
        uint _26 = binding0.words[_23];
        uint _27 = _15 + _26;
        uint _28 = _14 + 1u;
        _12 = _28;
        _13 = _27;
        _14 = _12;
        _15 = _13;
        continue;
    }
    uint _32 = binding0.words[262272u];
    uint _33 = _32 + _29;
    binding0.words[262272u] = _33;
}


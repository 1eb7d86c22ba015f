#version 430
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

void main()
{
    binding0.words[267650u] = 0u;
    binding0.words[267651u] = 1u;
    binding0.words[267652u] = 1u;
    uint _19 = binding0.words[262592u];
    uint _20 = uint(max(int(_19), int(0u)));
    uint _22 = min(_20, 262144u);
    bool _25 = 65536u < _22;
    uint _27 = _22 * 4u;
    uint _28 = _25 ? 262144u : _27;
    uint _30 = _28 + 127u;
    uint _32 = _30 / 128u;
    binding0.words[267650u] = _32;
}


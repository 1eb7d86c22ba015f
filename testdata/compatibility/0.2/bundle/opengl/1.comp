#version 430
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

void main()
{
    binding0.words[265024u] = 0u;
    binding0.words[265025u] = 1u;
    binding0.words[265026u] = 1u;
    uint _19 = binding0.words[262592u];
    uint _20 = uint(max(int(_19), int(0u)));
    uint _22 = min(_20, 131072u);
    bool _25 = 32768u < _22;
    uint _27 = _22 * 4u;
    uint _28 = _25 ? 131072u : _27;
    uint _30 = _28 + 127u;
    uint _32 = _30 / 128u;
    binding0.words[265024u] = _32;
}


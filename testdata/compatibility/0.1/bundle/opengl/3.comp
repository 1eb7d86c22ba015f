#version 430
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

void main()
{
    uint _12 = binding0.words[262592u];
    uint _13 = uint(max(int(_12), int(0u)));
    uint _15 = min(_13, 131072u);
    bool _18 = 32768u < _15;
    uint _20 = _15 * 4u;
    uint _21 = _18 ? 131072u : _20;
    uint _23 = _21 + 127u;
    uint _25 = _23 / 128u;
    uint _29;
    uint _30;
    uint _44;
    uint _31 = 0u;
    uint _32 = 0u;
    for (;;)
    {
        bool _34 = int(_25) <= int(_31);
        if (_34)
        {
            _44 = _32;
            break;
        }
        uint _38 = _31 + 262976u;
        uint _40 = binding0.words[_38];
        uint _41 = _32 + _40;
        uint _43 = _31 + 1u;
        _29 = _43;
        _30 = _41;
        _31 = _29;
        _32 = _30;
        continue;
    }
    uint _47 = binding0.words[262272u];
    uint _48 = _47 + _44;
    binding0.words[262272u] = _48;
}


#version 430
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

layout(binding = 0, std430) buffer Binding0
{
    uint words[];
} binding0;

void main()
{
    uint _13 = binding0.words[262216u];
    uint _15 = _13 & 255u;
    uint _18 = binding0.words[262217u];
    float _20 = uintBitsToFloat(_18);
    uint _23 = binding0.words[262218u];
    float _24 = uintBitsToFloat(_23);
    uint _27 = binding0.words[262219u];
    uint _29 = _27 & 65535u;
    uint _31 = binding0.words[262219u];
    uint _33 = _31 >> 16u;
    uint _34 = _33 & 65535u;
    uint _36 = _15 | 4294967040u;
    uint _40 = atomicAnd(binding0.words[6u], _36);
    uint _42 = atomicOr(binding0.words[6u], _15);
    uint _45 = floatBitsToUint(_20);
    binding0.words[7u] = _45;
    uint _47 = floatBitsToUint(_24);
    binding0.words[8u] = _47;
    uint _49 = _29 | 4294901760u;
    uint _52 = atomicAnd(binding0.words[9u], _49);
    uint _54 = atomicOr(binding0.words[9u], _29);
    uint _55 = _34 << 16u;
    uint _56 = _55 | 65535u;
    uint _58 = atomicAnd(binding0.words[9u], _56);
    uint _60 = atomicOr(binding0.words[9u], _55);
}


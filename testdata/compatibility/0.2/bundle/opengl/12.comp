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
        uint _22 = binding0.words[263360u];
        uint _24 = _22 & 4294901759u;
        binding0.words[263360u] = _24;
        uint _27 = _24 | 917504u;
        binding0.words[263360u] = _27;
        uint _30 = _27 & 4242538495u;
        binding0.words[263360u] = _30;
        uint _33 = _30 | 13631488u;
        binding0.words[263360u] = _33;
        uint _37 = binding0.words[263232u];
        uint _41;
        uint _75;
        uint _42 = 0u;
        for (;;)
        {
            bool _44 = _37 <= _42;
            uint _46 = binding0.words[263360u];
            uint _48 = _46 & 3355443199u;
            binding0.words[263360u] = _48;
            uint _51 = _48 | 1140850688u;
            binding0.words[263360u] = _51;
            uint _56 = binding0.words[263425u];
            binding0.words[263425u] = _56;
            uint _59 = _56 | 2u;
            binding0.words[263425u] = _59;
            if (_44)
            {
                _75 = 0u;
                break;
            }
            uint _64 = _42 % 6u;
            uint _65 = _64 + 1u;
            uint _67 = _64 + 262977u;
            uint _69 = binding0.words[_67];
            bool _71 = _69 == 987655u;
            if (_71)
            {
                _75 = _65;
                break;
            }
            uint _74 = _42 + 1u;
            _41 = _74;
            _42 = _41;
            continue;
        }
        uint _77 = _75 + 262912u;
        uint _79 = binding0.words[_77];
        bool _80 = _79 == 0u;
        uint _144;
        if (_80)
        {
            uint _87;
            uint _124;
            uint _88 = 0u;
            for (;;)
            {
                uint _92 = binding0.words[263168u];
                bool _94 = 3u < _92;
                bool _95 = _88 == 6u;
                bool _96 = _94 || _95;
                if (_96)
                {
                    _124 = 0u;
                    break;
                }
                uint _99 = _88 % 6u;
                uint _100 = _99 + 1u;
                uint _101 = _99 + 262977u;
                uint _103 = binding0.words[_101];
                bool _104 = _103 == 0u;
                uint _105 = _104 ? 987655u : _103;
                uint _106 = _99 + 262977u;
                binding0.words[_106] = _105;
                if (_104)
                {
                    uint _111 = _92 + 1u;
                    binding0.words[263168u] = _111;
                    uint _114 = _92 + 263040u;
                    binding0.words[_114] = _100;
                    uint _117 = _99 + 263105u;
                    binding0.words[_117] = _92;
                }
                bool _119 = _103 == 987655u;
                bool _120 = _104 || _119;
                if (_120)
                {
                    _124 = _100;
                    break;
                }
                uint _123 = _88 + 1u;
                _87 = _123;
                _88 = _87;
                continue;
            }
            bool _125 = _124 != 0u;
            bool _126 = _124 == 0u;
            if (_126)
            {
                uint _132 = atomicCompSwap(binding0.words[4u], 0u, 6u);
            }
            if (_125)
            {
                uint _136 = _124 + 262912u;
                binding0.words[_136] = _124;
                uint _139 = _124 + 5u;
                uint _140 = _139 % 6u;
                uint _141 = _140 + 1u;
                uint _142 = max(_37, _141);
                binding0.words[263232u] = _142;
            }
            _144 = _124;
        }
        else
        {
            _144 = _79;
        }
        bool _145 = _144 != 0u;
        uint _147 = _145 ? 0u : 7u;
        uint _148 = _144 + _147;
        uint _150 = _148 + 263296u;
        binding0.words[_150] = 6u;
    }
    uint _154 = gl_WorkGroupID.x;
    uint _156 = _154 >> 31u;
    uint _158 = _156 + 8u;
    uint _162;
    uint _169;
    uint _163 = 0u;
    for (;;)
    {
        uint _165 = _163 + 1u;
        bool _166 = _158 <= _165;
        if (_166)
        {
            _169 = _165;
            break;
        }
        _162 = _165;
        _163 = _162;
        continue;
    }
    bool _170 = _169 < 8u;
    if (_170)
    {
        uint _176 = atomicMax(binding0.words[4u], 12u);
    }
}


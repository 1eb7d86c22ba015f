// Scalars whose type is known only at run time, as numbers.
#pragma once

#include <tic/runtime.h>

#include <cstddef>
#include <string>

namespace tic::rt {

// Holds every value of every scalar exactly.
using Number = long double;

inline bool is_real(TicScalar scalar) { return scalar >= TIC_F16; }

// Sign-extended.
uint64_t load_bits(TicScalar scalar, const std::byte* from);
Number load_number(TicScalar scalar, const std::byte* from);

// Stores a value that is near `value` if the type has one, and gives it. Otherwise the result is not finite.
Number store_number(TicScalar scalar, Number value, std::byte* to);

std::string describe_number(Number value);

}  // namespace tic::rt

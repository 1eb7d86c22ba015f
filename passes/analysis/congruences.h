// What remainder an integer leaves: that an index is even, or a count a multiple of 8.
#pragma once

#include "passes/analysis/ranges.h"

namespace tic::passes {

// The signed value is remainder + k * modulus for some k. So modulus 1 says nothing, and 0 means a constant.
struct Congruence {
  Wide modulus = 1, remainder = 0;

  // What is left after dividing by a positive number and rounding down, if that is known.
  std::optional<Wide> modulo(Wide divisor) const;
};

Congruence operator+(Congruence a, Congruence b);
Congruence operator*(Congruence a, Congruence b);

// Where a value may wrap, only powers of two divide its modulus.
Congruence congruence_of(Ranges& ranges, ir::Value* value);
// Of a sum that does not wrap.
Congruence congruence_of(Ranges& ranges, const Affine& sum);

}  // namespace tic::passes

// The values that a float may have, by the ops behind it. They hold for arithmetic as IEEE defines it, and so
// not under --fast-math or on a driver that assumes away NaN.
#pragma once

#include "passes/analysis/ranges.h"

namespace tic::passes {

// Both ends are included.
struct FloatRange {
  double low, high;
  bool may_be_nan;
};

FloatRange float_range_of(Facts& facts, ir::Value* value);

}  // namespace tic::passes

// Finds the minimum or maximum that a choice between two integers comes to.
#pragma once

#include "passes/analysis/ranges.h"

namespace tic::passes {

struct Clamp {
  ir::Op op;  // smin or smax
  Affine moving, limit;
};

// For `condition ? yes : no`, where each form has to be right only in its own case. Those of the clamp are
// within the type in both.
std::optional<Clamp> as_clamp(Facts& facts, const ir::Value* condition, const Affine& yes, const Affine& no,
                              ir::Type type);

}  // namespace tic::passes

// Code that tests a place's indices against their limits.
#pragma once

#include "ir/builder.h"
#include "passes/analysis/bounds.h"

namespace tic::passes {

// An index, less its axis's origin, and what that must be below.
struct Position {
  ir::Value *index, *limit;

  ir::Value* is_in_range(ir::Builder& b) const { return b.apply(ir::Op::in_range, index, limit); }
};

// For an item of a list, the last axis's limit is the list's length.
Position position_on(ir::Builder& builder, const Place& place, size_t axis, bool is_item);

ir::Value* is_in_bounds(ir::Builder& builder, const Place& place, const Doubts& doubts, bool is_item);
// Tests every index of a place that is in no list.
ir::Value* is_in_bounds(ir::Builder& builder, const Place& place);

}  // namespace tic::passes

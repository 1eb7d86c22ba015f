// The index space of the field or array that a place is in.
#pragma once

#include "ir/builder.h"
#include "passes/analysis/place.h"

namespace tic::passes {

// An index, less its axis's origin, and what that must be below.
struct Position {
  ir::Value *index, *limit;

  ir::Value* is_in_range(ir::Builder& b) const { return b.apply(ir::Op::in_range, index, limit); }
};

// For an item of a list, the last axis's limit is the list's length.
Position position_on(ir::Builder& builder, const Place& place, size_t axis, bool is_item);

struct Indexed {
  std::string name;
  bool is_texture = false;  // which is addressed as (x, y) and stored as (y, x)
};

Indexed describe(const ir::Module& module, const ir::Kernel& kernel, const ir::Instruction& storage);

// How a message names a local that iterations share.
std::string describe_shared(const ir::Instruction& local);

}  // namespace tic::passes

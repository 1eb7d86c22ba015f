// Copies a region so that some of its values have others beside them, through branches and loops too.
#pragma once

#include "ir/clone.h"

namespace tic::passes {

// One kind of value beside others, such as their tangents.
struct Channel {
  std::function<bool(const ir::Value*)> carries;
  std::unordered_map<const ir::Value*, ir::Value*> beside = {};

  // Zero for a value that it does not carry.
  ir::Value* of(ir::Builder& builder, const ir::Value* value) const {
    return carries(value) ? beside.at(value) : builder.constant(value->type, 0);
  }
};

// Copies a branch, a loop or an exit, and leaves each instruction inside to `copy_inner`. Returns whether
// it is one of them.
bool copy_control(ir::Builder& builder, ir::Cloner& cloner, const ir::Instruction& control,
                  const std::vector<Channel*>& channels,
                  const std::function<void(const ir::Instruction&)>& copy_inner);

}  // namespace tic::passes

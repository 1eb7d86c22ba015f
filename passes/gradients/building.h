// Code patterns that several steps of differentiation build.
#pragma once

#include "ir/clone.h"
#include "passes/analysis/affine.h"
#include "passes/gradients/analysis/touches.h"
#include "passes/support/groups.h"

namespace tic::passes {

// Gives the value that stands for one of the function's own, where the builder is.
using Current = std::function<ir::Value*(ir::Value*)>;

// Copies an instruction with regions, and leaves each instruction in them to `copy_inner`.
ir::Instruction& copy_owner(ir::Builder& builder, ir::Cloner& cloner, const ir::Instruction& owner,
                            const std::function<void(const ir::Instruction&)>& copy_inner);
// Its results become zeros.
void leave_out(ir::Builder& builder, ir::Cloner& cloner, const ir::Instruction& instruction);

// Computes a sum of values that are invariant in a region, though they may be defined in it.
ir::Value* build_invariant(ir::Builder& builder, const Affine& sum, ir::Type type, const ir::Region& region,
                           const Current& current);

// A new reference to a field or an array, which unlike a local can be named anywhere.
ir::Value* name_again(ir::Builder& builder, const ir::Instruction& storage);

// The place with the same indices and steps in other storage. `current` maps each index.
ir::Value* same_place_in(ir::Builder& builder, ir::Value* storage, const Place& place,
                         const Current& current);

// Calls `visit` with a function that takes an element to each of the part's scalars in turn.
using Reach = std::function<ir::Value*(ir::Value*)>;
void for_each_scalar(ir::Builder& builder, const Part& part, const std::function<void(const Reach&)>& visit);

}  // namespace tic::passes

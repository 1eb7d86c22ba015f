#pragma once

#include <algorithm>

#include "ir/ir.h"

namespace tic::passes {

// Whether arithmetic on a loop's indices, and on nothing else that varies in it, gives the value.
inline bool follows_from_indices(const ir::Value* value, const ir::Region& body, int& budget) {
  if (!body.defines(*value) || value->argument_of == &body) return true;
  if (--budget < 0) return false;
  return value->definition != nullptr && value->definition->has_any(ir::pure) &&
         std::ranges::all_of(value->definition->operands, [&](const ir::Value* operand) {
           return follows_from_indices(operand, body, budget);
         });
}

}  // namespace tic::passes

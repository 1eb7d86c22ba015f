// The part of a parallel loop's body that decides what some of its instructions get, if that can run ahead of
// the loop and change nothing.
#pragma once

#include <optional>
#include <unordered_set>

#include "ir/builder.h"

namespace tic::passes {

using Instructions = std::unordered_set<const ir::Instruction*>;

// With the `goals`, whose operands but for a reference it gives. Nothing if it needs what the loop has done.
std::optional<Instructions> needed_ahead(const ir::Instruction& loop,
                                         const std::vector<ir::Instruction*>& goals,
                                         const ir::Module& module);

void keep_only(ir::Function& function, ir::Region& body, const Instructions& kept);

}  // namespace tic::passes

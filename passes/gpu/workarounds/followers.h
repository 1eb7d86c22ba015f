// Which values of a task follow from some of its instructions, as a compiler finds that looks no further.
#pragma once

#include <functional>
#include <unordered_set>

#include "ir/ir.h"

namespace tic::passes {

// The results of the sources, and whatever is computed from those or chosen by them.
std::unordered_set<const ir::Value*> followers_of(
    const ir::Function& task, const std::function<bool(const ir::Instruction&)>& is_source);

}  // namespace tic::passes

// A plan's IR as the manifest's list of steps on registers.
#pragma once

#include "compiler/bundle/size_json.h"
#include "passes/gpu/grids/costs.h"

namespace tic::compiler {

// `task_numbers` maps each task's function id to its place in the manifest.
Json plan_json(const ir::Function& plan, const std::map<int, size_t>& task_numbers,
               const passes::DispatchWork& work, const ir::Placement& frame, SizeWriter& sizes);

}  // namespace tic::compiler

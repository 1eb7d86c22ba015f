// A plan's IR as the manifest's list of steps on registers.
#pragma once

#include <nlohmann/json.hpp>

#include "passes/gpu/costs.h"

namespace tic::compiler {

using Json = nlohmann::ordered_json;

// `task_numbers` maps each task's function id to its place in the manifest.
Json plan_json(const ir::Function& plan, const std::map<int, size_t>& task_numbers,
               const passes::DispatchWork& work, int64_t frame_base);

}  // namespace tic::compiler

#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;

bool drop_idle_variants(Module& module) {
  // A workaround only adds code. Its twin has the same task and the same other features.
  std::map<std::pair<int, int64_t>, size_t> lengths;
  bool changed = false;
  for (const Function* task : module.functions_of(FunctionKind::task)) {
    size_t length = count_instructions(task->body);
    auto [twin, is_first] = lengths.emplace(
        std::pair(task->variant_of.value_or(task->id), task->features & ~sound_driver), length);
    if (is_first || twin->second != length) continue;
    module.functions[task->id].reset();
    changed = true;
  }
  return changed;
}

}  // namespace tic::passes

#include "passes/pass.h"

#include "ir/activity.h"
#include "ir/verifier.h"

namespace tic::passes {

Pass make_pass(std::string_view name, bool (*on_module)(ir::Module&)) { return {name, on_module}; }

Pass make_pass(std::string_view name, bool (*on_function)(ir::Function&)) {
  return {name, [on_function](ir::Module& module) {
            bool changed = false;
            // A pass may add tasks, which it has already finished.
            for (size_t id = 0, count = module.functions.size(); id < count; ++id) {
              if (!module.functions[id]) continue;
              ir::note_function(*module.functions[id]);
              changed |= on_function(*module.functions[id]);
            }
            return changed;
          }};
}

void run_passes(ir::Module& module, std::span<const Pass> pipeline,
                const std::function<void(const Pass&)>& after_each) {
  for (const Pass& pass : pipeline) {
    ir::run_activity("pass " + std::string(pass.name), [&] {
      if (pass.run(module)) ir::verify(module);
    });
    if (after_each) after_each(pass);
  }
}

}  // namespace tic::passes

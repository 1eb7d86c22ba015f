#include "passes/pass.h"

#include <stdexcept>

#include "ir/activity.h"
#include "ir/verifier.h"

namespace tic::passes {

bool run_on(ir::Module& module, bool (*pass)(ir::Function&)) {
  bool changed = false;
  // A pass may add tasks, which it has already finished.
  for (size_t id = 0, count = module.functions.size(); id < count; ++id) {
    if (!module.functions[id]) continue;
    ir::note_function(*module.functions[id]);
    changed |= pass(*module.functions[id]);
  }
  return changed;
}

bool run_pass(ir::Module& module, const Pass& pass) {
  bool changed = false;
  ir::run_activity("pass " + std::string(pass.name), [&] {
    if ((module.properties & pass.contract.before) != 0) throw std::logic_error("it runs too late");
    // IR text lists no properties, so the verifier looks for them.
    if (!module.has(pass.contract.needs)) {
      module.properties |= pass.contract.needs;
      ir::verify(module);
    }
    changed = pass.run(module);
    module.properties |= pass.contract.gives;
    if (changed) ir::verify(module);
  });
  return changed;
}

void run_passes(ir::Module& module, std::span<const Pass> pipeline) {
  for (const Pass& pass : pipeline) run_pass(module, pass);
}

}  // namespace tic::passes

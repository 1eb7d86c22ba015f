#include "passes/optimize/optimize.h"

namespace tic::passes {

bool simplify(ir::Function& function) {
  bool has_places = !function.module.has(ir::property::addressed);
  for (bool ever_changed = false;; ever_changed = true) {
    bool changed = has_places && promote_locals(function);
    changed |= fold(function);
    changed |= merge_common(function);
    changed |= remove_dead_code(function);
    // Unrolling weighs a body's size, so it waits until bodies have stopped shrinking.
    if (!changed && !(has_places && unroll_loops(function))) return ever_changed;
  }
}

}  // namespace tic::passes

#include "ir/clone.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;

bool add_sound_variants(Function& function) {
  if (function.kind != FunctionKind::task || function.group_size == 1 ||
      (function.module.target.optional_features & sound_driver) == 0)
    return false;
  // No workaround would change it.
  if (function.body.arguments.empty() && !contains_op(function.body, Op::loop)) return false;
  Function& variant = clone_into(function.module, function);
  variant.variant_of = function.variant_of.value_or(function.id);
  variant.features |= sound_driver;
  return true;
}

}  // namespace tic::passes

#include "ir/uses.h"

namespace tic::ir {

std::vector<int> count_uses(const Function& function) {
  std::vector<int> uses(function.value_count());
  for (const Value* yielded : function.body.yields) ++uses[yielded->id];
  walk(function.body, [&](const Instruction& user) {
    for (const Value* operand : user.operands) ++uses[operand->id];
    for (const Region& inner : user.regions)
      for (const Value* yielded : inner.yields) ++uses[yielded->id];
  });
  return uses;
}

}  // namespace tic::ir

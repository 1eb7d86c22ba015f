#include "passes/safety/indexed.h"

namespace tic::passes {
using namespace ir;

Indexed describe(const Module& module, const Kernel& kernel, const Instruction& storage) {
  auto id = static_cast<int>(storage.id());
  if (storage.op == Op::array) return {kernel.array(id).name, !kernel.array(id).format.empty()};
  return {module.fields[id].name, module.field_formats.contains(id)};
}

std::string describe_shared(const Instruction& local) {
  return local.enclosing(Op::parallel_for) != nullptr ? "a local of its group"
                                                      : "a local that is declared outside the loop";
}

}  // namespace tic::passes

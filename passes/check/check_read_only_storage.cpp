#include <set>

#include "passes/analysis/place.h"
#include "passes/check/check.h"

namespace tic::passes {
using namespace ir;

bool check_read_only_storage(Module& module) {
  for (Kernel& kernel : module.kernels) {
    std::set<const Parameter*> written;
    walk(module.functions[kernel.function]->body, [&](const Instruction& access) {
      if (!access.has_any(writes)) return;
      const Instruction& storage = *place_of(access.reference()).storage();
      if (storage.op == Op::table)
        throw SourceError(
            access.location,
            "this writes to a constant or a global table; copy it to a local first, or use a Field");
      if (storage.op != Op::array) return;
      const Parameter& array = kernel.array(storage.id());
      if (!array.writable)
        throw SourceError(access.location, "this writes to the read-only array '" + array.name +
                                               "'; remove 'const' from its element type");
      written.insert(&array);
    });
    for (Parameter& parameter : kernel.parameters)
      if (!parameter.format.empty()) parameter.writable = written.contains(&parameter);
  }
  return false;
}

}  // namespace tic::passes

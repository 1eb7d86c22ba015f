#include "codegen/contention.h"

namespace tic::codegen {

std::set<int64_t> contended_fields(const ir::Function& task) {
  std::set<int64_t> written;
  bool has_atomics = false;
  walk(task.body, [&](const ir::Instruction& access) {
    const ir::Instruction* field =
        access.has_any(ir::writes) ? access.reference()->made_by(ir::Op::field) : nullptr;
    if (field == nullptr) return;
    ir::FieldRole role = task.module.fields[field->id()].role;
    if (role != ir::FieldRole::structure && role != ir::FieldRole::log) return;
    written.insert(field->id());
    has_atomics |= access.has_any(ir::reads);
  });
  // Every activation and append takes an atomic. Without one, each invocation keeps to words of its own.
  return has_atomics ? written : std::set<int64_t>{};
}

}  // namespace tic::codegen

#include "codegen/task_memory.h"

#include "ir/views.h"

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

WrittenAreas::WrittenAreas(const ir::Function& task) : module(task.module) {
  walk(task.body, [&](const ir::Instruction& access) {
    if (access.has_any(ir::writes)) written.insert(area_of(ir::Access(access).storage()));
  });
}

WrittenAreas::Area WrittenAreas::area_of(const ir::Instruction& storage) const {
  if (storage.op != ir::Op::field) return {storage.op, storage.op == ir::Op::array ? storage.id() : 0, 0};
  const ir::Placement& placement = module.fields[storage.id()].placement;
  return {storage.op, placement.buffer, placement.constant_base()};
}

bool WrittenAreas::is_only_read(const ir::Instruction& storage) const {
  return (storage.op == ir::Op::field || storage.op == ir::Op::array) && !written.contains(area_of(storage));
}

}  // namespace tic::codegen

#include "ir/interpreter/memory.h"

#include <algorithm>

#include "ir/text.h"

namespace tic::ir::interpreter {

Memory::Memory(const Module& module) : module(module) {
  std::vector<std::byte*> buffers;
  if (module.stage == Stage::buffer)
    for (int64_t size : module.buffers) buffers.push_back(allocate(size));
  for (int id = 0; id < std::ssize(module.fields); ++id) add_field(id, buffers);
  for (const std::vector<uint8_t>& table : module.tables) {
    std::byte* copy = allocate(table.size());
    std::ranges::copy(table, reinterpret_cast<uint8_t*>(copy));
    add({copy, table.size(), Storage::Kind::constant});
  }
  if (Storage& joined = (*this)[internal(FieldRole::tables)]; joined.size != 0) {
    const Storage& initial = (*this)[table_reference(module, 0)];
    std::copy_n(initial.data, std::min(joined.size, initial.size), joined.data);
    joined.kind = Storage::Kind::constant;
  }
}

void Memory::add_field(int id, const std::vector<std::byte*>& buffers) {
  const Field& field = module.fields[id];
  by_role[field.role] = field_reference(id);
  Storage storage{
      .grid = &grids.emplace_back(
          Grid{field.shape, field.origin, std::max<int64_t>(field.element_size, 1), field.node, false, id})};
  if (is_sparse(module.nodes, field.node)) {
    storage.kind = Storage::Kind::sparse;
  } else if (module.stage == Stage::buffer) {
    // The compiler's own fields grow after they have been placed.
    const Placement& placement = field.placement;
    int64_t size = std::max(placement.span, field.element_size);
    if (placement.buffer >= std::ssize(buffers) || placement.base + size > module.buffers[placement.buffer])
      throw Trap(describe(add(storage)) + " does not fit its buffer");
    storage.data = buffers[placement.buffer] + placement.base;
    storage.size = size;
  } else {
    storage.size = field.element_size;
    for (int64_t extent : field.shape)
      if (__builtin_mul_overflow(storage.size, extent, &storage.size)) storage.size = UINT64_MAX;
    storage.data = allocate(storage.size);
  }
  add(storage);
}

Reference Memory::add(Storage storage) {
  if (reference_to(storages.size()) == out_of_bounds) throw Trap("there are too many locals");
  storages.push_back(storage);
  return reference_to(storages.size() - 1);
}

std::byte* Memory::allocate(uint64_t size) {
  blocks.emplace_back(size < reference_to(1) ? static_cast<std::byte*>(std::calloc(size / 8 + 1, 8))
                                             : nullptr);
  if (!blocks.back()) throw Trap("cannot allocate " + std::to_string(size) + " bytes");
  return blocks.back().get();
}

std::string Memory::describe(Reference reference) {
  const Storage& storage = (*this)[reference & ~out_of_bounds];
  if (&storage == storages.data()) return "no storage";
  if (storage.grid == nullptr) return storage.kind == Storage::Kind::constant ? "a table" : "a local";
  if (storage.grid->is_array) return "array " + std::to_string(storage.grid->id);
  const Field& field = module.fields[storage.grid->id];
  return "the " + std::string(field_role_names[static_cast<int>(field.role)]) + " field '" + field.name + "'";
}

}  // namespace tic::ir::interpreter

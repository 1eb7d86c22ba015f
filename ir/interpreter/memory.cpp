#include "ir/interpreter/memory.h"

#include <algorithm>
#include <set>

#include "ir/text/text.h"

namespace tic::ir::interpreter {
namespace {

void add_sized_fields(const Function& function, std::set<int>& found) {
  walk(function.body, [&](const Instruction& instruction) {
    const Module& module = function.module;
    if (instruction.op == Op::field && is_per_launch(module.fields[instruction.id()]))
      found.insert(static_cast<int>(instruction.id()));
    if (instruction.op == Op::launch || instruction.op == Op::dispatch ||
        instruction.op == Op::dispatch_indirect)
      add_sized_fields(*module.functions[instruction.callee()], found);
  });
}

// Those that last for one launch of the kernel.
std::set<int> fields_sized_for(const Function& kernel) {
  std::set<int> found;
  if (std::ranges::any_of(kernel.module.fields, is_per_launch)) add_sized_fields(kernel, found);
  return found;
}

}  // namespace

Memory::Memory(const Module& module, const Options& options)
    : sizes([this](const Formula& formula) { return leaf_of(formula); }), module(module) {
  for (const Setting& setting : module.settings) {
    auto given = options.settings.find(setting.name);
    settings.push_back(given != options.settings.end() ? given->second : setting.default_bits);
  }
  require(module.requirements);
  if (module.has(property::addressed))
    for (int64_t size : sizes(module.buffers)) buffers.emplace_back(allocate(size), size);
  for (int id = 0; id < std::ssize(module.fields); ++id) {
    const Field& field = module.fields[id];
    by_role[field.role] = field_reference(id);
    grids.push_back({{}, field.origin, std::max<int64_t>(field.element_size, 1), field.node, false, id});
    add({.grid = &grids.back()});
    if (!is_per_launch(field)) (*this)[field_reference(id)] = storage_for(id);
  }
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

uint64_t Memory::leaf_of(const Formula& formula) const {
  if (formula.op == Op::setting) return settings.at(formula.immediate);
  // Another kernel's argument may lie outside the block.
  return formula.immediate >= 0 && formula.immediate + formula.type.bytes() <= std::ssize(arguments)
             ? load_bits(&arguments[formula.immediate], formula.type.bytes())
             : 0;
}

void Memory::require(const std::vector<Requirement>& requirements) {
  for (const Requirement& requirement : requirements)
    if (sizes(requirement.condition) == 0) throw Trap(requirement.text);
}

Storage Memory::storage_for(int id) {
  const Field& field = module.fields[id];
  grids[id].shape = sizes(field.shape);
  Storage storage{.grid = &grids[id]};
  if (is_sparse(module.nodes, field.node)) {
    storage.kind = Storage::Kind::sparse;
  } else if (module.has(property::addressed)) {
    // The compiler's own fields grow after they have been placed.
    const Placement& placement = field.placement;
    int64_t end =
        sizes(placement.base) + std::max(sizes(placement.span), field.shape.empty() ? field.element_size : 0);
    if (placement.buffer >= std::ssize(buffers) || end > buffers[placement.buffer].second)
      throw Trap(describe(field_reference(id)) + " does not fit its buffer");
    // They have a buffer to themselves, whose size may follow settings.
    if (field.role == FieldRole::copies) end = buffers[placement.buffer].second;
    storage.data = buffers[placement.buffer].first + placement.constant_base();
    storage.size = end - placement.constant_base();
  } else {
    allocate_elements(storage);
  }
  return storage;
}

void Memory::allocate_elements(Storage& storage) {
  storage.size = module.fields[storage.grid->id].element_size;
  for (int64_t extent : storage.grid->shape)
    if (__builtin_mul_overflow(storage.size, extent, &storage.size)) storage.size = UINT64_MAX;
  storage.data = allocate(storage.size);
}

Reference Memory::add_temporary(int like) { return add({.grid = &grids[like]}); }

void Memory::shape_temporary(Reference temporary, const std::vector<int64_t>& shape) {
  Storage& storage = (*this)[temporary];
  if (storage.grid == nullptr) throw Trap("a shape is given to what is not a temporary");
  grids.push_back(*storage.grid);
  grids.back().shape = shape;
  storage.grid = &grids.back();
  allocate_elements(storage);
  std::memset(storage.data, garbage, storage.size);
}

void Memory::set_up(const Function& kernel, std::vector<std::byte>& block) {
  const Setup& setup = kernel.setup;
  arguments = block;
  sizes.forget();
  require(setup.requirements);
  if (!setup.passed.empty()) block.resize(kernel.argument_size);
  for (const Setup::Passed& passed : setup.passed)
    store_bits(&block[passed.offset], passed.type.bytes(), sizes(passed.size));
  if (setup.reserved) {
    int64_t bytes = sizes(setup.reserved->bytes);
    buffers.at(setup.reserved->buffer) = {allocate(bytes), bytes};
  }
  for (int id : fields_sized_for(kernel)) {
    const Storage& storage = (*this)[field_reference(id)] = storage_for(id);
    std::memset(storage.data, garbage, storage.size);
  }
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

#include <stdexcept>

#include "ir/activity.h"
#include "ir/clone.h"
#include "passes/analysis/place.h"
#include "passes/lower/lower.h"
#include "passes/lower/support.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// Sums an index in units of the accessed scalar. It has 32 bits unless the storage is too large for that.
// Constant terms go to the access's offset, so that the neighbours in a stencil share one index.
class IndexSum {
 public:
  IndexSum(Builder& builder, const Place& place, int64_t storage_bytes)
      : builder(builder),
        place(place),
        scalars(storage_bytes / place.type.bytes()),
        total(builder.constant(scalars > INT32_MAX ? i64 : i32, 0)) {}

  void add(Value* index, int64_t scale) {
    for (const Instruction* sum; total->type == i32 && (sum = index->made_by(Op::add)) != nullptr;
         index = sum->operands[0]) {
      if (!sum->operands[1]->is_constant()) break;
      constant += static_cast<uint32_t>(sum->operands[1]->bits * scale);
    }
    total = builder.apply(Op::add, total,
                          builder.apply(Op::mul, builder.resize(index, total->type, true), scale));
  }

  Address finish(int64_t offset, int64_t cells_per_plane) {
    int64_t size = place.type.bytes();
    for (const Instruction* step : place.steps)
      add(step->operands[1], step->immediates[0] / size * cells_per_plane);
    offset += place.offset * cells_per_plane;
    // Without its constant, any index in bounds must still fit 32 bits.
    int64_t moved = static_cast<int32_t>(constant);
    if (scalars - moved <= INT32_MAX) return {place.root, total, offset + moved * size};
    return {place.root, builder.apply(Op::add, total, moved), offset};
  }

 private:
  Builder& builder;
  const Place& place;
  int64_t scalars;
  Value* total;
  uint32_t constant = 0;
};

Value* array_extent(Builder& builder, const Instruction& array, int64_t axis) {
  // Only a kernel's outermost code may read its arguments.
  Value* extent = nullptr;
  builder.inside(builder.function.body, [&] {
    prepend(builder, [&] { extent = builder.make(Op::argument, i32, {}, {array.immediates[2] + 4 * axis}); });
  });
  return extent;
}

Address field_address(Builder& builder, const Place& place, const Field& field) {
  const Placement& placement = field.placement;
  int64_t size = place.type.bytes();
  if (!field.shape.empty() && placement.levels.empty())
    throw std::logic_error("storage has not been assigned");
  IndexSum sum(builder, place, placement.span);
  for (size_t axis = 0; axis < place.indices.size(); ++axis) {
    Value* rest = builder.apply(Op::add, place.indices[axis], -field.origin[axis]);
    int64_t outer_cells = field.shape[axis];
    for (size_t level = placement.levels.size(); level-- > 0;) {
      int64_t extent = placement.levels[level].extents[axis], stride = placement.levels[level].strides[axis];
      if (extent == 1) continue;
      outer_cells /= extent;
      bool counts_cells = placement.planes != 0 && level + 1 == placement.levels.size();
      sum.add(outer_cells == 1 ? rest : builder.apply(Op::urem, rest, extent),
              counts_cells ? stride : stride / size);
      rest = builder.apply(Op::udiv, rest, extent);
    }
  }
  return sum.finish(placement.offset, std::max<int64_t>(placement.planes, 1));
}

Address address_of(Builder& builder, const Place& place) {
  const Instruction* storage = place.storage();
  if (storage == nullptr) throw std::logic_error("a reference has not been resolved");
  if (storage->op == Op::field)
    return field_address(builder, place, builder.function.module.fields[storage->immediates[0]]);
  // The runtime refuses an array of 2^31 scalars or more.
  IndexSum sum(builder, place, int64_t{INT32_MAX} * place.type.bytes());
  if (storage->op == Op::array) {
    int64_t scalars_per_cell = storage->immediates[1] / place.type.bytes();
    Value* row = builder.word(0);
    for (int axis = 1; axis < std::ssize(place.indices); ++axis) {
      Value* outer = builder.apply(Op::add, row, place.indices[axis - 1]);
      row = builder.apply(Op::mul, outer, array_extent(builder, *storage, axis));
    }
    sum.add(row, scalars_per_cell);
    sum.add(place.indices.back(), scalars_per_cell);
  }
  return sum.finish(0, 1);
}

// A bool is a byte in memory.
Value* to_memory(Builder& builder, Value* value) {
  return value->type.is_bool() ? builder.resize(value, i8, false) : value;
}

Value* lower_access(Builder& builder, const Instruction& access) {
  Place place = accessed_place(access);
  Address address = address_of(builder, place);
  Type stored = place.type.is_bool() ? i8 : place.type;
  auto from_memory = [&](Value* value) { return from_word(builder, value, place.type); };
  Values operands{address.storage, address.index};
  for (Value* value : tail(access.operands, 1)) operands.push_back(to_memory(builder, value));
  switch (access.op) {
    case Op::store: builder.emit(Op::write, operands, {address.offset}); return nullptr;
    case Op::load: return from_memory(builder.make(Op::read, stored, operands, {address.offset}));
    case Op::atomic:
      return from_memory(builder.make(Op::rmw, stored, operands, {address.offset, access.immediates[0]}));
    case Op::cas: return from_memory(builder.make(Op::rmw_cas, stored, operands, {address.offset}));
    default:
      return from_memory(compare_and_swap_loop(builder, address, stored, [&](Value* old) {
        return to_memory(builder, Cloner(builder).splice(access.regions[0], {from_memory(old)})[0]);
      }));
  }
}

bool lower_instruction(Rewriter& rewriter, Instruction& instruction) {
  if (is_place_access(instruction)) {
    rewriter.replace(instruction, {lower_access(rewriter, instruction)});
    return true;
  }
  // `fold` has taken the extents of fields.
  const Instruction* array =
      instruction.op == Op::extent ? instruction.operands[0]->made_by(Op::array) : nullptr;
  if (array != nullptr)
    rewriter.replace(instruction, {array_extent(rewriter, *array, instruction.immediates[0])});
  return array != nullptr;
}

}  // namespace

bool lower_layouts(Module& module) {
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    expand_each(*kernel, lower_instruction);
    remove_dead_code(*kernel);
  }
  module.stage = Stage::buffer;
  return true;
}

}  // namespace tic::passes

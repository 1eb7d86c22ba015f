#include <stdexcept>

#include "ir/activity.h"
#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/analysis/affine.h"
#include "passes/analysis/place.h"
#include "passes/optimize/optimize.h"
#include "passes/storage/storage.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// How far below an index in a field of any size its constant term may lie.
constexpr int64_t max_moved = 1 << 20;

// Sums an index in units of the accessed scalar. It has 32 bits unless the storage is too large for that.
// Constant terms go to the access's offset, so that the neighbours in a stencil share one index.
class IndexSum {
 public:
  // The storage has at most `scalars`.
  IndexSum(Builder& builder, const Place& place, int64_t scalars)
      : b(builder),
        place(place),
        scalars(scalars),
        total(b, b.constant(scalars > INT32_MAX ? i64 : i32, 0)) {}

  void add(Value* index, const Size& scale) {
    if (total->type == i32 && (!index->is_constant() || (scale.is_constant() && !total->is_constant()))) {
      auto [rest, shift] =
          index->is_constant() ? std::pair(b.word(0), index->signed_bits()) : without_constant(b, index);
      index = rest;
      if (scale.is_constant())
        constant += static_cast<uint32_t>(shift) * static_cast<uint32_t>(scale.constant());
      else if (shift != 0)
        shifts.emplace_back(scale, shift);
    }
    if (!index->is(0)) total = total + Int(b, index).resized(total->type) * scale;
  }

  // `start` counts bytes.
  Address finish(const Size& start, const Size& cells_per_plane) {
    int64_t size = place.type.bytes(), offset = 0;
    for (const Instruction* step : place.steps) add(step->index(), step->stride() / size * cells_per_plane);
    auto skip = [&](const Size& bytes) {
      if (bytes.is_constant())
        offset += bytes.constant();
      else
        total = total + bytes / size;
    };
    skip(start);
    skip(place.offset * cells_per_plane);
    for (const auto& [scale, shift] : shifts) total = total + Int(b, b.word(scale)) * shift;
    // Without its constant, any index in bounds must still fit 32 bits.
    int64_t moved = static_cast<int32_t>(constant);
    if (scalars - moved <= INT32_MAX) return {place.root, total, offset + moved * size};
    return {place.root, total + moved, offset};
  }

 private:
  Builder& b;
  const Place& place;
  int64_t scalars;
  Int total;
  uint32_t constant = 0;
  // Constant terms with a run-time scale. They are added last, so that neighbours share the rest.
  std::vector<std::pair<Size, int64_t>> shifts;
};

// A field that follows from settings gets 32-bit indices unless its defaults come near their limit.
int64_t most_scalars(Function& kernel, const Field& field, Type scalar) {
  constexpr int64_t limit = INT32_MAX - max_moved;
  const Placement& placement = field.placement;
  Size scalars = ((placement.base.is_constant() ? 0 : placement.base) + placement.span) / scalar.bytes();
  if (placement.span.is_constant() && placement.base.is_constant())
    return placement.span.constant() / scalar.bytes();
  if (int64_t most = kernel.module.target.tree_bytes / scalar.bytes();
      most <= INT32_MAX || scalars.typical() > limit / 2)
    return most;
  kernel.require({is_at_most(scalars, limit), field.location,
                  "'" + field.name + "' has more than " + std::to_string(limit) +
                      (field.role == FieldRole::temporary
                           ? " scalars"
                           : " scalars; to allow that, build with defaults that give it over half as many")});
  return limit;
}

// A field, an array, a local or a table: each is a placement, whose numbers are constants or formulas.
struct Resource {
  Placement placement;
  std::vector<int64_t> origin;
  int64_t most_scalars = INT32_MAX;  // the runtime refuses an array with more
};

Size array_extent(const Instruction& array, int64_t axis) {
  return Size::argument(array.offset() + 4 * axis);
}

Resource resource_of(Function& kernel, const Place& place) {
  const Instruction* storage = place.storage();
  if (storage == nullptr) throw std::logic_error("a reference has not been resolved");
  if (const Field* field = field_of(place, kernel.module)) {
    if (!field->shape.empty() && field->placement.levels.empty())
      throw std::logic_error("storage has not been assigned");
    return {field->placement, field->origin, most_scalars(kernel, *field, place.type)};
  }
  if (storage->op != Op::array) return {};
  size_t rank = place.indices.size();
  Placement::Level rows{Sizes(rank), Sizes(rank)};
  Size cells = 1;
  for (size_t axis = rank; axis-- > 0; cells *= rows.extents[axis]) {
    rows.extents[axis] = array_extent(*storage, static_cast<int64_t>(axis));
    rows.strides[axis] = cells * storage->element_bytes();
  }
  return {{.levels = {rows}}, std::vector<int64_t>(rank)};
}

Address address_of(Builder& builder, const Place& place) {
  const Resource resource = resource_of(builder.function, place);
  const Placement& placement = resource.placement;
  IndexSum sum(builder, place, resource.most_scalars);
  for (size_t axis = 0; axis < place.indices.size(); ++axis) {
    Word rest(builder, place.indices[axis]);
    if (resource.origin[axis] != 0) rest = rest + -resource.origin[axis];
    auto is_flat = [&](const Placement::Level& level) { return level.extents[axis] == 1; };
    for (auto level = placement.levels.rbegin(); level != placement.levels.rend(); ++level) {
      if (is_flat(*level)) continue;
      const Size &extent = level->extents[axis], &stride = level->strides[axis];
      bool is_outermost = std::all_of(level + 1, placement.levels.rend(), is_flat);
      bool counts_cells = placement.planes != 0 && level == placement.levels.rbegin();
      sum.add(is_outermost ? rest : rest % extent, counts_cells ? stride : stride / place.type.bytes());
      if (!is_outermost) rest = rest / extent;
    }
  }
  return sum.finish((placement.base.is_constant() ? 0 : placement.base) + placement.offset,
                    placement.planes != 0 ? placement.planes : 1);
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
      return from_memory(
          builder.make(Op::rmw, stored, operands, {address.offset, static_cast<int64_t>(access.combiner())}));
    case Op::cas: return from_memory(builder.make(Op::rmw_cas, stored, operands, {address.offset}));
    default:
      return from_memory(compare_and_swap_loop(builder, address, stored, [&](Value* old) {
        return to_memory(builder, Cloner(builder).splice(access.body(), {from_memory(old)})[0]);
      }));
  }
}

bool lower_instruction(Rewriter& rewriter, Instruction& instruction) {
  if (is_place_access(instruction)) {
    rewriter.replace(instruction, {lower_access(rewriter, instruction)});
    return true;
  }
  if (instruction.op == Op::prefetch) {
    Place place = place_of(instruction.reference());
    place.type = i32;
    Address word = address_of(rewriter, place);
    rewriter.emit(Op::prefetch, {word.storage, Int(rewriter, word.index).resized(i64) * i32.bytes()},
                  {word.offset});
    return true;
  }
  // `fold` has taken the extents of fields.
  const Instruction* array =
      instruction.op == Op::extent ? instruction.reference()->made_by(Op::array) : nullptr;
  if (array != nullptr)
    rewriter.replace(instruction, {rewriter.word(array_extent(*array, instruction.axis()))});
  return array != nullptr;
}

}  // namespace

bool lower_layouts(Module& module) {
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    expand_each(*kernel, lower_instruction);
    remove_dead_code(*kernel);
  }
  return true;
}

}  // namespace tic::passes

#include "passes/analysis/sizes.h"

#include <unordered_map>

#include "ir/arithmetic.h"
#include "passes/analysis/induction.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int max_depth = 64;

Size extent_of_storage(const Instruction& storage, int64_t axis, const Module& module) {
  return storage.op == Op::field ? module.fields[storage.id()].shape[axis]
                                 : Size::argument(storage.offset() + 4 * axis);
}

class SizeFinder {
 public:
  explicit SizeFinder(const Module& module) : module(module) {}

  std::optional<Size> of(const Value& value, int depth = 0) {
    if (value.type.is_float() || value.type.is_ref() || depth > max_depth) return std::nullopt;
    if (value.is_constant()) return Size::constant(value.type, value.bits);
    if (value.definition == nullptr) return std::nullopt;
    if (auto found = known.find(&value); found != known.end()) return found->second;
    std::optional<Size> size = computed(*value.definition, value.type, depth);
    return known[&value] = size;
  }

 private:
  std::optional<Size> computed(const Instruction& source, Type type, int depth) {
    if (source.op == Op::size) return narrowed(module.sizes[source.id()], type);
    if (source.op == Op::setting)
      return Size::setting(static_cast<int>(source.id()), type, module.settings[source.id()].default_bits);
    if (source.op == Op::argument)
      return type == i32 ? std::optional(narrowed(Size::argument(source.offset()), i32)) : std::nullopt;
    if (source.op == Op::extent) {
      const Instruction* storage = source.reference()->definition;
      if (storage == nullptr || (storage->op != Op::field && storage->op != Op::array)) return std::nullopt;
      return narrowed(extent_of_storage(*storage, source.axis(), module), i32);
    }
    if (!source.has_any(on_host)) return std::nullopt;
    Sizes operands;
    for (const Value* operand : source.operands) {
      std::optional<Size> size = of(*operand, depth + 1);
      if (!size) return std::nullopt;
      operands.push_back(*size);
    }
    return Size::apply(source.op, type, std::move(operands));
  }

  const Module& module;
  std::unordered_map<const Value*, std::optional<Size>> known;
};

}  // namespace

std::optional<Size> size_of(const Value& value, const Module& module) { return SizeFinder(module).of(value); }

Size narrowed(const Size& size, Type type) {
  if (size.type() == type) return size;
  if (size.is_constant()) return Size::constant(type, size.typical_bits());
  const Formula& formula = *size.formula();
  const Sizes& operands = formula.operands;
  if ((formula.op == Op::sext || formula.op == Op::zext) && operands[0].type() == type) return operands[0];
  // Builder::size makes these in the narrow type.
  if ((formula.op == Op::add || formula.op == Op::mul) && operands[1].is_constant())
    return Size::apply(formula.op, type, {narrowed(operands[0], type), narrowed(operands[1], type)});
  return Size::apply(Op::trunc, type, {size});
}

Sizes shape_around(const Place& place, const Module& module) {
  Sizes shape;
  for (int64_t axis = 0; axis < std::ssize(place.indices); ++axis)
    shape.push_back(extent_of_storage(*place.storage(), axis, module));
  return shape;
}

std::optional<Size> extent_of(const Instruction& loop, size_t axis, const Module& module) {
  SizeFinder finder(module);
  std::optional<Size> low = finder.of(*ParallelLoop(loop).low(axis));
  std::optional<Size> high = finder.of(*ParallelLoop(loop).high(axis));
  return low && high ? std::optional(*high - *low) : std::nullopt;
}

std::optional<Size> trips_of(const Instruction& loop, Function& function) {
  Builder b(function);
  Region detached;
  b.region = &detached;
  Values counts;
  if (loop.op == Op::parallel_for) {
    ParallelLoop range(loop);
    for (size_t axis = 0; axis < range.rank(); ++axis)
      counts.push_back(Int(b, range.high(axis)).resized(i64) - Int(b, range.low(axis)).resized(i64));
  } else {
    std::optional<Limit> limit = as_counted(loop);
    if (!limit || limit->bound->type.bits() > 32) return std::nullopt;
    counts = {build_trips(b, *limit, limit->bound)};
  }
  Size total = 1;
  for (const Value* count : counts) {
    std::optional<Size> size = size_of(*count, function.module);
    if (!size) return std::nullopt;
    total = min(total * min(max(*size, 0), most_counted), most_counted);
  }
  return total;
}

}  // namespace tic::passes

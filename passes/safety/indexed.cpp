#include "passes/safety/indexed.h"

#include "ir/arithmetic.h"

namespace tic::passes {
using namespace ir;

Position position_on(Builder& b, const Place& place, size_t axis, bool is_item) {
  const Field* field = field_of(place, b.function.module);
  if (field == nullptr) return {place.indices[axis], b.extent(place.root, static_cast<int64_t>(axis))};
  Int index(b, place.indices[axis]);
  if (field->origin[axis] != 0) index = index - field->origin[axis];
  if (!is_item || axis + 1 != place.indices.size()) return {index, b.word(field->shape[axis])};
  Values list = place.indices;
  list.back() = b.word(0);
  return {index, b.make(Op::list_length, i32, {b.element(place.root, list)})};
}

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

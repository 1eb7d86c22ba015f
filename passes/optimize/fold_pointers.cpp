#include "passes/optimize/fold_pointers.h"

#include "ir/arithmetic.h"
#include "passes/analysis/place.h"
#include "passes/analysis/viewed_place.h"

namespace tic::passes {
using namespace ir;
namespace {

// Where a window or a view starts, as so many bytes after a place of the stored type.
struct Start {
  Value* place;
  int64_t offset = 0;
  std::vector<std::pair<Value*, int64_t>> terms = {};

  Int bytes(Builder& b) const {
    Int sum(b, b.word(offset));
    for (auto [value, stride] : terms) sum = sum + Int(b, value) * stride;
    return sum;
  }
};

Start start_of(Value* reference) {
  const Instruction* window = reference->made_by(Op::window);
  Start start{window != nullptr ? window->reference() : reference};
  for (auto viewed = window != nullptr ? viewed_place_of(start.place) : viewed_start_of(reference); viewed;
       viewed = viewed_place_of(start.place)) {
    start.place = viewed->window->reference();
    start.offset += viewed->offset;
    std::ranges::copy(terms_of(*viewed), std::back_inserter(start.terms));
  }
  return start;
}

Int offset_in_element(Builder& b, const Place& place) {
  Int offset(b, b.word(place.offset));
  for (const Instruction* step : place.steps) offset = offset + Int(b, step->index()) * step->stride();
  return offset;
}

Value* fold_apart(Builder& b, Value* first, Value* second) {
  Start left_start = start_of(first), right_start = start_of(second);
  // The front end tests for null itself.
  if (first == second || left_start.place->is_constant() || right_start.place->is_constant())
    return b.word(0);
  Place from = place_of(left_start.place), to = place_of(right_start.place);
  if (from.root != to.root) {
    if (from.storage() == nullptr) return nullptr;
    // Only an op's first operand is ever resolved.
    if (to.storage() == nullptr) return -Int(b, b.make(Op::apart, i32, {second, first}));
    StorageKey left = storage_key(*from.storage()), right = storage_key(*to.storage());
    if (left != right) return b.word(left < right ? far_apart : -far_apart);
  }
  if (from.indices.size() != to.indices.size()) return b.word(far_apart);
  Int bytes = offset_in_element(b, to) + right_start.bytes(b);
  bytes = bytes - offset_in_element(b, from);
  bytes = bytes - left_start.bytes(b);
  for (size_t axis = from.indices.size(); axis-- > 0;) {
    Int left(b, from.indices[axis]), right(b, to.indices[axis]);
    bytes = select(left == right, bytes, select(left < right, Int(b, b.word(far_apart)), -far_apart));
  }
  return bytes;
}

}  // namespace

Value* fold_pointer_op(Builder& builder, const Instruction& instruction) {
  if (instruction.op == Op::apart) return fold_apart(builder, instruction.reference(), instruction.value());
  const Instruction* window = instruction.reference()->made_by(Op::window);
  if (window == nullptr) return nullptr;
  return builder.make(Op::index, ref, {window->reference(), instruction.index()}, window->immediates);
}

}  // namespace tic::passes

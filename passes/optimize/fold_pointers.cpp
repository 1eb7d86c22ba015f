#include "passes/optimize/fold_pointers.h"

#include "ir/arithmetic.h"
#include "passes/analysis/place.h"

namespace tic::passes {
using namespace ir;
namespace {

Value* start_of(Value* reference) {
  const Instruction* window = reference->made_by(Op::window);
  return window != nullptr ? window->reference() : reference;
}

Int offset_in_element(Builder& b, const Place& place) {
  Int offset(b, b.word(place.offset));
  for (const Instruction* step : place.steps) offset = offset + Int(b, step->index()) * step->stride();
  return offset;
}

Value* fold_apart(Builder& b, Value* first, Value* second) {
  // The front end tests for null itself.
  if (first == second || first->is_constant() || second->is_constant()) return b.word(0);
  Place from = place_of(first), to = place_of(second);
  if (from.root != to.root) {
    if (from.storage() == nullptr) return nullptr;
    // Only an op's first operand is ever resolved.
    if (to.storage() == nullptr) return -Int(b, b.make(Op::apart, i32, {second, first}));
    StorageKey left = storage_key(*from.storage()), right = storage_key(*to.storage());
    if (left != right) return b.word(left < right ? far_apart : -far_apart);
  }
  if (from.indices.size() != to.indices.size()) return b.word(far_apart);
  Int bytes = offset_in_element(b, to) - offset_in_element(b, from);
  for (size_t axis = from.indices.size(); axis-- > 0;) {
    Int left(b, from.indices[axis]), right(b, to.indices[axis]);
    bytes = select(left == right, bytes, select(left < right, Int(b, b.word(far_apart)), -far_apart));
  }
  return bytes;
}

}  // namespace

Value* fold_pointer_op(Builder& builder, const Instruction& instruction) {
  if (instruction.op == Op::apart)
    return fold_apart(builder, start_of(instruction.reference()), start_of(instruction.value()));
  const Instruction* window = instruction.reference()->made_by(Op::window);
  if (window == nullptr) return nullptr;
  return builder.make(Op::index, ref, {window->reference(), instruction.index()}, window->immediates);
}

}  // namespace tic::passes

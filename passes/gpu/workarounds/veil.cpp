#include "passes/gpu/workarounds/veil.h"

#include "ir/arithmetic.h"
#include "passes/gpu/workarounds/float_bits.h"

namespace tic::passes {
using namespace ir;

// No dispatch has 2^31 groups.
Value* hidden_zero(Builder& builder) { return Word(builder, builder.make(Op::group_id, i32, {})) >> 31; }

Veil::Veil(Function& task) : start(task) { start.region = &prologue; }

Value* Veil::zero() {
  if (own_zero == nullptr) own_zero = hidden_zero(start);
  return own_zero;
}

Value* Veil::cover(Builder& builder, Value* value) {
  if (value->type.is_bool()) {
    if (own_false == nullptr) own_false = Word(start, zero()) != 0;
    return Truth(builder, value) ^ own_false;
  }
  if (value->type.is_integer()) return value ^ Word(builder, zero()).resized(value->type);
  Bits bits = Bits::of(builder, value);
  return (bits ^ Bits(builder, zero(), value->type == f64 ? zero() : nullptr)).as_real();
}

Value* Veil::constant(Value* value) {
  Value*& hidden = constants[value];
  if (hidden == nullptr) {
    Bits zeros(start, zero(), value->type == f64 ? zero() : nullptr);
    hidden = (zeros ^ value->bits).as_real();
  }
  return hidden;
}

bool Veil::finish() {
  start.region = &start.function.body;
  prepend(start, [&] {
    for (Instruction* instruction : prologue.body) start.insert(*instruction);
  });
  return !prologue.body.empty();
}

}  // namespace tic::passes

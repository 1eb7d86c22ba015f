// What the library tells the pass about a value. A mark is a `derive` whose guide is one of a few NaNs, so
// that for every other pass it is just its value.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// <tic/math/derivatives.h> has the same list. All but the first two let the derivative through.
enum class Mark : uint8_t {
  argument,  // of the function in ad::custom
  turn,      // its derivative is how an axis turns between repeated values, for each unit of their split
  split,     // how fast a repeated value moves away from the others
  whole,     // does not depend on the choice of axes
  reach,     // of a value, and the pass may put the result of `build_reach` in its place
  change,    // given to a custom rule
  rule,      // given by a custom rule
  returned,  // by the function in ad::custom
  equal,     // a guide that has the value of what it guides
  solved,    // by an iteration, whose own derivative is not the solution's
  result,    // of the differentiated function
  bits       // the program takes it apart with bit_cast
};

inline uint64_t guide_bits(ir::Type type, Mark mark) {
  return (type.all_ones() >> 1) - static_cast<uint64_t>(mark);
}

inline ir::Value* add_mark(ir::Builder& builder, ir::Value* value, Mark mark) {
  return builder.apply(ir::Op::derive, value, builder.constant(value->type, guide_bits(value->type, mark)));
}

inline std::optional<Mark> mark_of(const ir::Value& value) {
  const ir::Instruction* derive = value.made_by(ir::Op::derive);
  if (derive == nullptr || !derive->derivative()->is_constant()) return std::nullopt;
  uint64_t number = guide_bits(value.type, Mark::argument) - derive->derivative()->bits;
  if (number > static_cast<uint64_t>(Mark::bits)) return std::nullopt;
  return static_cast<Mark>(number);
}

inline bool is_stop(const ir::Instruction& instruction) {
  return instruction.op == ir::Op::derive && instruction.derivative()->is_constant() &&
         !mark_of(*instruction.result());
}

inline bool stores_result(const ir::Instruction* each) {
  return each->op == ir::Op::store && mark_of(*each->value()) == Mark::result;
}

// The instructions that give this mark, in program order.
inline std::vector<ir::Instruction*> find_marks(const ir::Region& region, Mark mark) {
  std::vector<ir::Instruction*> found = find_all(region, ir::Op::derive);
  std::erase_if(found, [&](const ir::Instruction* each) { return mark_of(*each->result()) != mark; });
  return found;
}

}  // namespace tic::passes

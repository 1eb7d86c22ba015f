// LLVM could split long vectors too, but it packs and unpacks their masks at every use.
#include "passes/cpu/vectorize/split_vectors.h"

#include <algorithm>
#include <unordered_map>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"

namespace tic::passes {
using namespace ir;
namespace {

class Splitter : public Rewriter {
 public:
  Splitter(Function& function, int width) : Rewriter(function), width(width) {}

  void split(Region& code) { rewrite(code); }

 private:
  bool is_long(const Value* value) const { return value->type.lanes > width; }
  Type short_type(const Value* value) const {
    return value->type.with_lanes(std::min<int>(value->type.lanes, width));
  }
  int pieces_in(const Value* value) const { return is_long(value) ? value->type.lanes / width : 1; }

  Value* piece(Value* value, int number) {
    if (!is_long(value)) return value;
    return value->is_constant() ? constant(short_type(value), value->bits) : pieces.at(value)[number];
  }

  Values flattened(const Values& values) {
    Values flat;
    for (Value* value : values)
      for (int k = 0; k < pieces_in(value); ++k) flat.push_back(piece(value, k));
    return flat;
  }

  // `add` appends a new value to the list.
  void split_definitions(Values& list, const std::function<Value*(Type)>& add) {
    for (Value* value : std::exchange(list, {})) {
      if (!is_long(value)) list.push_back(value);
      for (int k = 0; is_long(value) && k < pieces_in(value); ++k)
        pieces[value].push_back(add(short_type(value)));
    }
  }

  void visit(Instruction& instruction) override {
    if (!instruction.regions.empty() || instruction.op == Op::break_if) return split_control(instruction);
    int count = 1;
    for (const Value* value : joined(instruction.operands, instruction.results))
      count = std::max(count, pieces_in(value));
    if (count == 1) return insert(instruction);
    changed = true;
    if (instruction.op == Op::any_lane) {
      Value* either = piece(instruction.operand(), 0);
      for (int k = 1; k < count; ++k) either = Truth(*this, either) | piece(instruction.operand(), k);
      return replace(instruction, {make(Op::any_lane, boolean, {either})});
    }
    if (instruction.op == Op::mask_bits) {
      Word bits(*this, word(0));
      for (int k = 0; k < count; ++k)
        bits = bits | Word(*this, make(Op::mask_bits, i32, {piece(instruction.operand(), k)})) << k * width;
      return replace(instruction, {bits});
    }
    for (int k = 0; k < count; ++k) emit_piece(instruction, k);
  }

  void emit_piece(const Instruction& whole, int number) {
    Values operands = whole.operands;
    for (Value*& operand : operands) operand = piece(operand, number);
    Instruction& part = emit(whole.op, operands, whole.immediates);
    if (whole.has_any(reads | writes) && !whole.index()->type.is_vector()) {
      int64_t stride = has_part(whole.op, OpPart::stride) ? whole.stride() : 1;
      part.offset() += int64_t{number} * width * Access(whole).type().bytes() * stride;
    }
    for (const Value* result : whole.results) {
      Value* value = function.add_result(part, short_type(result));
      pieces[result].push_back(whole.op == Op::lane_ids ? (Word(*this, value) + number * width).value()
                                                        : value);
    }
  }

  void split_control(Instruction& instruction) {
    instruction.operands = flattened(instruction.operands);
    insert(instruction);
    for (Region& inner : instruction.regions) {
      split_definitions(inner.arguments, [&](Type type) { return function.add_argument(inner, type); });
      rewrite(inner);
      inner.yields = flattened(inner.yields);
    }
    split_definitions(instruction.results, [&](Type type) { return function.add_result(instruction, type); });
  }

  int width;
  std::unordered_map<const Value*, Values> pieces;
};

}  // namespace

void split_vectors(Function& function, Region& code, int width) { Splitter(function, width).split(code); }

}  // namespace tic::passes

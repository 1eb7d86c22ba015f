// Integer arithmetic on all of a word's cells at once. A number is a word for each of its binary digits, in
// which each cell has one bit.
#pragma once

#include "ir/builder.h"
#include "passes/analysis/ranges.h"

namespace tic::passes {

struct Planes {
  // Past the last, which is the sign, all are like it.
  ir::Value* operator[](size_t digit) const { return digits[std::min(digit, digits.size() - 1)]; }

  ir::Values digits;
  Range range;  // a bool is 0 or 1
};

class PlaneArithmetic {
 public:
  explicit PlaneArithmetic(ir::Builder& builder) : b(builder) {}

  // A number that all cells share, which is a constant or within `range`.
  Planes spread(ir::Value* value, Range range) const;
  Planes natural(const ir::Values& digits) const;
  Planes choose(ir::Value* plane, const Planes& yes, const Planes& no) const;
  ir::Value* differs(const Planes& x, const Planes& y) const;
  // Each cell's index, which is within `range`, where the word has `cells` and the first has `first`.
  Planes indices(ir::Value* first, int64_t cells, Range range) const;
  // The number in the cell that starts at `bit`.
  ir::Value* number_at(const Planes& x, ir::Value* bit, ir::Type type) const;
  // Nothing for an op that has no short circuit of gates.
  std::optional<Planes> apply(const ir::Instruction& instruction, const std::vector<Planes>& operands) const;

 private:
  using Digit = std::function<ir::Value*(size_t)>;

  // The digits that the range needs, or all of the type's if it may wrap. They are asked for in order.
  Planes make(Range range, ir::Type type, const Digit& digit) const;
  Planes as_unsigned(const Planes& x, ir::Type type) const;
  Planes add(const Planes& x, const Planes& y, bool subtracts, ir::Type type) const;
  Planes multiply(const Planes& x, const Planes& y, ir::Type type) const;
  // By a positive number that all cells share.
  Planes divide(const Planes& x, Wide divisor, bool gives_remainder) const;
  Planes combine_bits(ir::Op op, const Planes& x, const Planes& y, ir::Type type) const;
  Planes shift(ir::Op op, Planes x, const Planes& count, ir::Type type) const;
  Planes shift_by(ir::Op op, const Planes& x, size_t count, ir::Type type) const;
  ir::Value* is_less(const Planes& x, const Planes& y) const;

  ir::Builder& b;
};

}  // namespace tic::passes

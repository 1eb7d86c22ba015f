// A sum of floats in an integer that is wide enough for any of them, counted in the least subnormal. It has
// no rounding, so its terms may come in any order. It lies in words, and a last one notes infinities and
// NaNs.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

class WideSum {
 public:
  // `storage` starts as zeros.
  WideSum(ir::Builder& builder, ir::Type type, ir::Value* storage)
      : b(builder), type(type), storage(storage) {}

  static int64_t bytes_for(ir::Type type);

  void clear() const;
  // A sum of floats also takes a double, if that is a whole number of least subnormals.
  void add_atomically(ir::Value* term) const;
  ir::Value* is_empty() const;
  // Leaves zeros. A float is the nearest to the sum, and a double within two last places.
  ir::Value* take() const;

 private:
  ir::Value* word(ir::Value* number) const;
  void add_digits(const ir::Values& digits, ir::Value* first, ir::Value* is_negative,
                  bool may_overhang) const;
  // `visit` gets each digit of the sum's magnitude, from the lowest, with its number.
  using VisitDigit = std::function<ir::Values(ir::Value* digit, ir::Value* number, const ir::Values& state)>;
  ir::Values take_digits(ir::Value* sign, const ir::Values& start, const VisitDigit& visit) const;
  ir::Value* take_as_float(ir::Value* sign) const;
  ir::Value* take_as_double(ir::Value* sign) const;

  ir::Builder& b;
  ir::Type type;
  ir::Value* storage;
};

}  // namespace tic::passes

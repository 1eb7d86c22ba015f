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
  void add_atomically(ir::Value* term) const;
  ir::Value* is_empty() const;
  // Gives the sum, within two last places, and leaves zeros.
  ir::Value* take() const;

 private:
  ir::Value* word(ir::Value* number) const;
  void add_digits(const ir::Values& digits, ir::Value* first, ir::Value* is_negative) const;

  ir::Builder& b;
  ir::Type type;
  ir::Value* storage;
};

}  // namespace tic::passes

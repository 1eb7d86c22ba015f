// An integer as a sum of terms, however the program spells it.
#pragma once

#include <array>
#include <functional>

#include "ir/builder.h"

namespace tic::passes {

// Holds sums and products of 64-bit numbers without wrapping.
using Wide = __int128_t;

// One value, or the product of a few, as an index times run-time strides is. The unused places are null.
using Product = std::array<ir::Value*, 3>;

struct Term {
  Product product;
  Wide factor;

  // The term's value, unless it has several.
  ir::Value* single() const { return product[1] == nullptr ? product[0] : nullptr; }
  bool operator==(const Term&) const = default;
};

// constant + the sum of each term's factor times its product. The operators do not wrap.
struct Affine {
  Affine(Wide constant = 0) : constant(constant) {}
  // The value as one term, or its signed constant.
  static Affine of_term(ir::Value* value);

  bool is_constant() const { return terms.empty(); }
  bool is(Wide number) const { return terms.empty() && constant == number; }
  // Of the term that is `value` alone.
  Wide factor_of(const ir::Value* value) const;
  // Whether `test` holds of each value in each term.
  bool all_values(const std::function<bool(ir::Value*)>& test) const;

  // The same modulo 2^bits, with each number as the type's signed one.
  Affine wrapped(ir::Type type) const;
  // These give nothing if a product or a number would grow too large.
  std::optional<Affine> times(const Affine& other) const;
  std::optional<Affine> with_each(const std::function<Affine(ir::Value*)>& replacement) const;
  // {a, b} where this is a * value + b, unless a term has the value twice.
  std::optional<std::pair<Affine, Affine>> split(const ir::Value* value) const;

  void add(Product product, Wide factor);
  bool operator==(const Affine&) const = default;

  Wide constant;
  std::vector<Term> terms;  // in a fixed order, and none with the factor 0
};

Affine operator+(Affine a, const Affine& b);
Affine operator-(Affine a, const Affine& b);
Affine operator*(Affine a, Wide factor);

// Equals the value modulo 2^bits. It looks through a bounded number of sums, products and left shifts.
// `Facts::exact` gives a form that does not wrap.
Affine affine_of(ir::Value* value);
// The same in terms of the instruction's own operands, if it is one of those ops.
std::optional<Affine> affine_step(const ir::Instruction& instruction);
// a - b, if that is a constant modulo 2^bits.
std::optional<int64_t> constant_difference(ir::Value* a, ir::Value* b);

// Computes the form with wrapping arithmetic. Its values must have this type.
ir::Value* build(ir::Builder& builder, const Affine& form, ir::Type type);

// Builds the value less the constant part of its sum, and gives both. It reuses the parts that have none.
std::pair<ir::Value*, int64_t> without_constant(ir::Builder& builder, ir::Value* value);

// Whether the same pure ops compute both from the same values, as two branches may each do for themselves.
bool is_same_value(const ir::Value* a, const ir::Value* b);

constexpr Wide magnitude(Wide number) { return number < 0 ? -number : number; }
// For a positive divisor.
constexpr Wide floor_div(Wide number, Wide divisor) {
  return number / divisor - (number % divisor < 0 ? 1 : 0);
}
constexpr Wide ceil_div(Wide number, Wide divisor) { return -floor_div(-number, divisor); }
// How many values the type has.
constexpr Wide period_of(ir::Type type) { return Wide{1} << type.bits(); }

}  // namespace tic::passes

// A number that the host knows before a launch: a constant, or a formula over the settings. The size of a
// launch's own storage may also depend on its arguments.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "ir/ops.h"

namespace tic::ir {

struct Formula;

// Equal formulas are one object, so `==` says that two sizes are the same whatever the settings. There is no
// `<`: compare with `is_less`, whose result is a formula too, or decide by `typical()`.
class Size {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor)
  Size(int64_t constant = 0) : bits_(constant) {}
  static Size constant(Type type, uint64_t bits);
  static Size setting(int id, Type type, uint64_t default_bits);
  // An i32 in the launch's block, such as an array's extent, made an i64.
  static Size argument(int64_t offset);
  // Any scalar there, in its own type.
  static Size argument(int64_t offset, Type type);
  // For a pure op that the host can compute. It folds constants and identities.
  static Size apply(Op op, Type result, std::vector<Size> operands);

  bool operator==(const Size&) const = default;

  // An i64, apart from conditions and the parts of a user's formula.
  Type type() const { return type_; }
  bool is_constant() const { return formula_ == nullptr; }
  const Formula* formula() const { return formula_; }
  bool follows_arguments() const;
  // Throws std::logic_error unless it is one.
  int64_t constant() const;
  // With each setting at its default and each argument 0. Only speed may depend on this.
  int64_t typical() const {
    return type_.is_bool() ? static_cast<int64_t>(bits_) : sign_extend(type_, bits_);
  }
  uint64_t typical_bits() const { return bits_; }

  Size& operator+=(const Size& other) { return *this = *this + other; }
  Size& operator*=(const Size& other) { return *this = *this * other; }
  friend Size operator+(const Size& a, const Size& b) { return apply(Op::add, a.type_, {a, b}); }
  friend Size operator-(const Size& a, const Size& b) { return apply(Op::sub, a.type_, {a, b}); }
  friend Size operator*(const Size& a, const Size& b) { return apply(Op::mul, a.type_, {a, b}); }
  // Both give 0 for a zero divisor.
  friend Size operator/(const Size& a, const Size& b) { return apply(Op::sdiv, a.type_, {a, b}); }
  friend Size operator%(const Size& a, const Size& b) { return apply(Op::srem, a.type_, {a, b}); }
  friend Size operator&(const Size& a, const Size& b) { return apply(Op::and_, a.type_, {a, b}); }
  friend Size operator|(const Size& a, const Size& b) { return apply(Op::or_, a.type_, {a, b}); }
  friend Size min(const Size& a, const Size& b) { return apply(Op::smin, a.type_, {a, b}); }
  friend Size max(const Size& a, const Size& b) { return apply(Op::smax, a.type_, {a, b}); }
  friend Size is_less(const Size& a, const Size& b) { return apply(Op::slt, boolean, {a, b}); }
  friend Size is_at_most(const Size& a, const Size& b) { return apply(Op::sle, boolean, {a, b}); }
  friend Size is_equal(const Size& a, const Size& b) { return apply(Op::eq, boolean, {a, b}); }
  friend Size is_false(const Size& a) { return apply(Op::xor_, boolean, {a, constant(boolean, 1)}); }
  friend Size select(const Size& condition, const Size& yes, const Size& no) {
    return apply(Op::select, yes.type_, {condition, yes, no});
  }
  friend Size round_up(const Size& value, int64_t multiple) {
    return (value + (multiple - 1)) / multiple * multiple;
  }

 private:
  static Size intern(Formula formula, uint64_t typical_bits);

  Type type_ = i64;
  uint64_t bits_;
  const Formula* formula_ = nullptr;
};

using Sizes = std::vector<Size>;

struct Formula {
  Op op;
  Type type;
  Sizes operands;
  int64_t immediate = 0;  // of a `setting` or an `argument`
  bool follows_arguments = false;
};

Size product(const Sizes& sizes);
bool are_constant(const Sizes& sizes);
// Throws std::logic_error unless they are.
std::vector<int64_t> constants(const Sizes& sizes);

// Computes sizes for given settings and arguments, each formula once.
class SizeValues {
 public:
  // `leaf` gives the bits of a `setting` or an `argument`.
  explicit SizeValues(std::function<uint64_t(const Formula&)> leaf) : leaf(std::move(leaf)) {}

  int64_t operator()(const Size& size);
  std::vector<int64_t> operator()(const Sizes& sizes);
  // For when the leaves have changed.
  void forget() { known.clear(); }

 private:
  uint64_t bits_of(const Size& size);

  std::function<uint64_t(const Formula&)> leaf;
  std::map<const Formula*, uint64_t> known;
};

}  // namespace tic::ir

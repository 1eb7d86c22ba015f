#include "ir/module/size.h"

#include <algorithm>
#include <mutex>
#include <stdexcept>

namespace tic::ir {
namespace {

uint64_t compute(Op op, Type result, const Sizes& operands,
                 const std::function<uint64_t(const Size&)>& bits) {
  if (op == Op::select) return bits(operands[bits(operands[0]) != 0 ? 1 : 2]);
  std::optional<uint64_t> folded =
      evaluate(op, operands[0].type(), result, bits(operands.front()), bits(operands.back()));
  if (!folded) throw std::logic_error("a size cannot use '" + std::string(info(op).name) + "'");
  return *folded;
}

// For `a op b`, where `b` is a constant and `a` is not.
std::optional<Size> simplified(Op op, const Size& a, const Size& b) {
  Type type = a.type();
  if (type.is_float()) return std::nullopt;
  uint64_t bits = b.typical_bits();
  if (reduction_identity(op, type) == bits || (op == Op::sdiv && bits == 1)) return a;
  if (((op == Op::mul || op == Op::and_) && bits == 0) || (op == Op::or_ && bits == type.all_ones()))
    return b;
  if (op == Op::sub) return a + Size::constant(type, 0 - bits);
  const Formula& inner = *a.formula();
  if (inner.operands.size() != 2 || !inner.operands[1].is_constant()) return std::nullopt;
  const Size &base = inner.operands[0], &constant = inner.operands[1];
  if (inner.op == op && has_any(op, associative))
    return Size::apply(op, type, {base, Size::apply(op, type, {constant, b})});
  // A requirement keeps each product of sizes from wrapping.
  if (type == i64 && op == Op::sdiv && inner.op == Op::mul && b.typical() > 0 && constant % b == 0)
    return base * (constant / b);
  return std::nullopt;
}

}  // namespace

Size Size::constant(Type type, uint64_t bits) {
  Size size;
  size.type_ = type;
  size.bits_ = bits & type.all_ones();
  return size;
}

Size Size::intern(Formula formula, uint64_t typical_bits) {
  // Targets are lowered on several threads. Formulas last as long as the program, and are few.
  static std::mutex mutex;
  static std::map<std::vector<uint64_t>, Formula> formulas;
  std::vector<uint64_t> key{static_cast<uint64_t>(formula.op), static_cast<uint64_t>(formula.type.scalar),
                            static_cast<uint64_t>(formula.immediate)};
  for (const Size& operand : formula.operands) {
    key.insert(key.end(), {static_cast<uint64_t>(operand.type_.scalar), operand.bits_,
                           reinterpret_cast<uintptr_t>(operand.formula_)});
    formula.follows_arguments |= operand.follows_arguments();
  }
  Size size = constant(formula.type, typical_bits);
  std::scoped_lock lock(mutex);
  size.formula_ = &formulas.emplace(std::move(key), std::move(formula)).first->second;
  return size;
}

Size Size::setting(int id, Type type, uint64_t default_bits) {
  return intern({.op = Op::setting, .type = type, .immediate = id}, default_bits);
}

Size Size::argument(int64_t offset) { return apply(Op::sext, i64, {argument(offset, i32)}); }

Size Size::argument(int64_t offset, Type type) {
  return intern({.op = Op::argument, .type = type, .immediate = offset, .follows_arguments = true}, 0);
}

Size Size::apply(Op op, Type result, Sizes operands) {
  uint64_t typical = compute(op, result, operands, &Size::typical_bits);
  if (are_constant(operands)) return constant(result, typical);
  if (op == Op::select && operands[0].is_constant()) return operands[operands[0].bits_ != 0 ? 1 : 2];
  if (op == Op::select && operands[1] == operands[2]) return operands[1];
  if (has_any(op, commutative) && operands[0].is_constant()) std::swap(operands[0], operands[1]);
  // A product's constant factor goes outermost, where a division can cancel it.
  for (size_t k = 0; op == Op::mul && result == i64 && !operands[1].is_constant() && k < 2; ++k)
    if (const Formula& inner = *operands[k].formula_; inner.op == Op::mul && inner.operands[1].is_constant())
      return (k == 0 ? inner.operands[0] * operands[1] : operands[0] * inner.operands[0]) * inner.operands[1];
  if (operands.size() == 2 && operands[1].is_constant())
    if (std::optional<Size> simpler = simplified(op, operands[0], operands[1])) return *simpler;
  return intern({op, result, std::move(operands)}, typical);
}

bool Size::follows_arguments() const { return formula_ != nullptr && formula_->follows_arguments; }

int64_t Size::constant() const {
  if (!is_constant()) throw std::logic_error("a size that follows from settings is used as a constant");
  return typical();
}

Size product(const Sizes& sizes) {
  Size total = 1;
  for (const Size& size : sizes) total *= size;
  return total;
}

bool are_constant(const Sizes& sizes) { return std::ranges::all_of(sizes, &Size::is_constant); }

std::vector<int64_t> constants(const Sizes& sizes) {
  std::vector<int64_t> values;
  for (const Size& size : sizes) values.push_back(size.constant());
  return values;
}

uint64_t SizeValues::bits_of(const Size& size) {
  const Formula* formula = size.formula();
  if (formula == nullptr) return size.typical_bits();
  if (auto found = known.find(formula); found != known.end()) return found->second;
  uint64_t bits = formula->operands.empty() ? leaf(*formula)
                                            : compute(formula->op, formula->type, formula->operands,
                                                      [&](const Size& operand) { return bits_of(operand); });
  return known[formula] = bits;
}

int64_t SizeValues::operator()(const Size& size) {
  return Size::constant(size.type(), bits_of(size)).typical();
}

std::vector<int64_t> SizeValues::operator()(const Sizes& sizes) {
  std::vector<int64_t> values;
  for (const Size& size : sizes) values.push_back((*this)(size));
  return values;
}

}  // namespace tic::ir

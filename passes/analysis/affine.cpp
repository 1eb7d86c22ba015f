#include "passes/analysis/affine.h"

#include <algorithm>
#include <cmath>

namespace tic::passes {
using namespace ir;
namespace {

// These bound the cost of one form.
constexpr int max_expanded = 48, max_compared_depth = 4;
constexpr size_t max_multiplied_terms = 16;
// Many numbers up to this can be added.
constexpr double max_number = 0x1p100;

// Ids, unlike addresses, are the same in every build.
int64_t order_of(const Value* value) { return value != nullptr ? value->id : INT64_MAX; }

bool comes_before(const Product& a, const Product& b) {
  return std::ranges::lexicographical_compare(a, b, {}, order_of, order_of);
}

std::optional<Product> product_of(Product a, const Product& b) {
  auto free = std::ranges::find(a, nullptr);
  for (Value* value : b) {
    if (value == nullptr) break;
    if (free == a.end()) return std::nullopt;
    *free++ = value;
  }
  std::ranges::sort(a, {}, order_of);
  return a;
}

// result = first * left + second * right, modulo 2^bits.
struct Factors {
  uint64_t first, second;
};

std::optional<Factors> linear_factors(const Instruction& instruction) {
  if (!instruction.has_any(combines) || !instruction.result()->type.is_integer()) return std::nullopt;
  const Value *a = instruction.left(), *b = instruction.right();
  switch (instruction.op) {
    case Op::add: return Factors{1, 1};
    case Op::sub: return Factors{1, UINT64_MAX};
    case Op::mul:
      if (b->is_constant()) return Factors{b->bits, 0};
      return a->is_constant() ? std::optional(Factors{0, a->bits}) : std::nullopt;
    case Op::shl:
      if (!b->is_constant()) return std::nullopt;
      return Factors{uint64_t{1} << (b->bits % a->type.bits()), 0};
    case Op::xor_: return b->is(UINT64_MAX) ? std::optional(Factors{UINT64_MAX, 1}) : std::nullopt;
    default: return std::nullopt;
  }
}

// `budget` is how many more instructions it may look through.
void expand(Affine& sum, Value* value, uint64_t factor, int& budget) {
  auto scaled = [&](Wide number) { return sign_extend(i64, static_cast<uint64_t>(number) * factor); };
  if (factor == 0) return;
  if (value->is_constant()) {
    sum.constant += scaled(value->bits);
    return;
  }
  const Instruction* source = budget > 0 ? value->definition : nullptr;
  if (std::optional<Factors> factors = source != nullptr ? linear_factors(*source) : std::nullopt) {
    --budget;
    expand(sum, source->left(), factor * factors->first, budget);
    return expand(sum, source->right(), factor * factors->second, budget);
  }
  if (source != nullptr && source->op == Op::mul) {
    --budget;
    Affine a, b;
    expand(a, source->left(), 1, budget);
    expand(b, source->right(), 1, budget);
    if (std::optional<Affine> product = a.wrapped(value->type).times(b.wrapped(value->type))) {
      sum.constant += scaled(product->constant);
      for (const Term& term : product->terms) sum.add(term.product, scaled(term.factor));
      return;
    }
  }
  sum.add({value}, scaled(1));
}

Affine expanded(Value* value, int budget) {
  Affine sum;
  expand(sum, value, 1, budget);
  return sum.wrapped(value->type);
}

// Gives null for zero.
Value* strip_constant(Builder& builder, Value* value, uint64_t factor, uint64_t& constant, int& budget) {
  if (value->is_constant()) {
    constant += factor * value->bits;
    return nullptr;
  }
  const Instruction* source = value->definition;
  std::optional<Factors> factors =
      source != nullptr && --budget >= 0 ? linear_factors(*source) : std::nullopt;
  if (!factors || source->op == Op::xor_) return value;
  auto strip = [&](Value* operand, uint64_t own) {
    return own != 0 ? strip_constant(builder, operand, factor * own, constant, budget) : operand;
  };
  Value *left = strip(source->left(), factors->first), *right = strip(source->right(), factors->second);
  if (left == source->left() && right == source->right()) return value;
  if (left != nullptr && right != nullptr) return builder.apply(source->op, left, right);
  if (source->op == Op::sub && right != nullptr)
    return builder.apply(Op::sub, builder.constant(value->type, 0), right);
  if (source->op != Op::add && source->op != Op::sub) return nullptr;
  return left != nullptr ? left : right;
}

bool is_same_value(const Value* a, const Value* b, int depth) {
  const Instruction *x = a->definition, *y = b->definition;
  if (a == b || x == nullptr || y == nullptr || depth == 0) return a == b;
  return x->op == y->op && x->has_any(pure) && a->type == b->type && x->immediates == y->immediates &&
         std::ranges::equal(x->operands, y->operands,
                            [&](const Value* p, const Value* q) { return is_same_value(p, q, depth - 1); });
}

}  // namespace

Affine Affine::of_term(Value* value) {
  if (value->is_constant()) return {value->signed_bits()};
  Affine form;
  form.terms.push_back({{value}, 1});
  return form;
}

Wide Affine::factor_of(const Value* value) const {
  auto found = std::ranges::find(terms, value, &Term::single);
  return found != terms.end() ? found->factor : 0;
}

bool Affine::all_values(const std::function<bool(Value*)>& test) const {
  return std::ranges::all_of(terms, [&](const Term& term) {
    return std::ranges::all_of(term.product, [&](Value* value) { return value == nullptr || test(value); });
  });
}

void Affine::add(Product product, Wide factor) {
  if (product[0] == nullptr) constant += factor;
  if (product[0] == nullptr || factor == 0) return;
  auto place = std::ranges::lower_bound(terms, product, comes_before, &Term::product);
  if (place == terms.end() || place->product != product)
    terms.insert(place, {product, factor});
  else if (place->factor += factor; place->factor == 0)
    terms.erase(place);
}

Affine Affine::wrapped(Type type) const {
  auto wrap = [&](Wide number) { return sign_extend(type, static_cast<uint64_t>(number) & type.all_ones()); };
  Affine form(wrap(constant));
  for (const Term& term : terms)
    if (int64_t factor = wrap(term.factor); factor != 0) form.terms.push_back({term.product, factor});
  return form;
}

std::optional<Affine> Affine::times(const Affine& other) const {
  if (terms.size() * other.terms.size() > max_multiplied_terms) return std::nullopt;
  Affine form;
  auto add_product = [&](const Term& a, const Term& b) {
    std::optional<Product> product = product_of(a.product, b.product);
    if (!product || std::abs(static_cast<double>(a.factor) * static_cast<double>(b.factor)) > max_number)
      return false;
    form.add(*product, a.factor * b.factor);
    return true;
  };
  auto add_multiple = [&](const Term& a) {
    return add_product(a, {{}, other.constant}) &&
           std::ranges::all_of(other.terms, [&](const Term& b) { return add_product(a, b); });
  };
  if (!add_multiple({{}, constant}) || !std::ranges::all_of(terms, add_multiple)) return std::nullopt;
  return form;
}

std::optional<Affine> Affine::with_each(const std::function<Affine(Value*)>& replacement) const {
  Affine form(constant);
  for (const Term& term : terms) {
    std::optional<Affine> product = Affine(term.factor);
    for (Value* value : term.product)
      if (value != nullptr && product) product = product->times(replacement(value));
    if (!product) return std::nullopt;
    form = std::move(form) + *product;
  }
  return form;
}

std::optional<std::pair<Affine, Affine>> Affine::split(const Value* value) const {
  Affine coefficient, rest(constant);
  for (Term term : terms) {
    auto removed = std::ranges::remove(term.product, value);
    if (removed.size() > 1) return std::nullopt;
    std::ranges::fill(removed, nullptr);
    (removed.empty() ? rest : coefficient).add(term.product, term.factor);
  }
  return std::pair(std::move(coefficient), std::move(rest));
}

Affine operator+(Affine a, const Affine& b) {
  a.constant += b.constant;
  for (const Term& term : b.terms) a.add(term.product, term.factor);
  return a;
}

Affine operator-(Affine a, const Affine& b) {
  a.constant -= b.constant;
  for (const Term& term : b.terms) a.add(term.product, -term.factor);
  return a;
}

Affine operator*(Affine a, Wide factor) {
  if (factor == 0) return {};
  a.constant *= factor;
  for (Term& term : a.terms) term.factor *= factor;
  return a;
}

Affine affine_of(Value* value) { return expanded(value, max_expanded); }

std::optional<Affine> affine_step(const Instruction& instruction) {
  if (instruction.op != Op::mul && !linear_factors(instruction)) return std::nullopt;
  return expanded(instruction.result(), 1);
}

std::optional<int64_t> constant_difference(Value* a, Value* b) {
  if (a == b) return 0;
  Affine difference;
  int budget = max_expanded;
  expand(difference, a, 1, budget);
  budget = max_expanded;
  expand(difference, b, UINT64_MAX, budget);
  difference = difference.wrapped(a->type);
  return difference.is_constant() ? std::optional<int64_t>(difference.constant) : std::nullopt;
}

Value* build(Builder& builder, const Affine& form, Type type) {
  auto number = [&](Wide wide) { return builder.constant(type, static_cast<uint64_t>(wide)); };
  Value* total = nullptr;
  for (const Term& term : form.terms) {
    Value* product = term.product[0];
    for (size_t k = 1; k < term.product.size() && term.product[k] != nullptr; ++k)
      product = builder.apply(Op::mul, product, term.product[k]);
    bool subtracts = total != nullptr && term.factor == -1;
    if (term.factor != 1 && !subtracts) product = builder.apply(Op::mul, product, number(term.factor));
    total = total != nullptr ? builder.apply(subtracts ? Op::sub : Op::add, total, product) : product;
  }
  if (total == nullptr) return number(form.constant);
  return form.constant != 0 ? builder.apply(Op::add, total, number(form.constant)) : total;
}

std::pair<Value*, int64_t> without_constant(Builder& builder, Value* value) {
  uint64_t constant = 0;
  int budget = max_expanded;
  Value* rest = strip_constant(builder, value, 1, constant, budget);
  Type type = value->type;
  return {rest != nullptr ? rest : builder.constant(type, 0), sign_extend(type, constant & type.all_ones())};
}

bool is_same_value(const Value* a, const Value* b) { return is_same_value(a, b, max_compared_depth); }

}  // namespace tic::passes

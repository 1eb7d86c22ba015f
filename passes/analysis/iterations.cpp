#include "passes/analysis/iterations.h"

#include <algorithm>

namespace tic::passes {
using namespace ir;
namespace {

// Whether different values of the loop's index on `axis` always give different values of `value`.
bool is_one_to_one(const Value* value, const Instruction& loop, size_t axis) {
  const Region& body = loop.regions[0];
  if (value == body.arguments[axis]) return true;
  const Instruction* step = value->definition;
  if (step == nullptr || step->operands.size() != 2) return false;
  Value *a = step->operands[0], *b = step->operands[1];
  if (step->op == Op::add || step->op == Op::sub || step->op == Op::xor_) {
    if (is_invariant(*a, body)) std::swap(a, b);
    return is_invariant(*b, body) && is_one_to_one(a, loop, axis);
  }
  if (step->op != Op::mul || !b->is_constant()) return false;
  if (b->bits % 2 == 1) return is_one_to_one(a, loop, axis);
  // An even factor is safe only where the product cannot wrap onto another iteration's.
  const Value *low = loop.operands[axis], *high = loop.operands[axis + body.arguments.size()];
  return a == body.arguments[axis] && !b->is(0) && low->is_constant() && high->is_constant() &&
         (high->signed_bits() - low->signed_bits()) * std::abs(b->signed_bits()) <= UINT32_MAX;
}

// Two branches may each compute the index for themselves.
bool is_same(const Value* a, const Value* b, int depth = 4) {
  const Instruction *x = a->definition, *y = b->definition;
  if (a == b || x == nullptr || y == nullptr || depth == 0) return a == b;
  return x->op == y->op && x->has_any(pure) && a->type == b->type && x->immediates == y->immediates &&
         std::ranges::equal(x->operands, y->operands,
                            [&](const Value* p, const Value* q) { return is_same(p, q, depth - 1); });
}

}  // namespace

bool keep_apart(const Place& a, const Place& b, const Instruction& loop) {
  if (a.indices.size() != b.indices.size()) return false;
  for (size_t axis = 0; axis < loop.regions[0].arguments.size(); ++axis) {
    bool told_apart = false;
    for (size_t k = 0; k < a.indices.size() && !told_apart; ++k)
      told_apart = is_same(a.indices[k], b.indices[k]) && is_one_to_one(a.indices[k], loop, axis);
    if (!told_apart) return false;
  }
  return true;
}

}  // namespace tic::passes

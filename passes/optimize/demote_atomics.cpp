#include <algorithm>
#include <unordered_set>

#include "ir/rewriter.h"
#include "passes/analysis/place.h"
#include "passes/lower/support.h"
#include "passes/optimize/optimize.h"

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

// Whether no two iterations can meet at these places: on every axis of the loop, some index that the places
// have in common tells the iterations apart.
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

bool demote(Function& function, bool (*is_wanted)(const Instruction&)) {
  std::unordered_set<const Instruction*> contended;
  for (const Instruction* loop : find_all(function.body, Op::parallel_for)) {
    // Only writes matter: a load that races with an update may see either value anyway.
    Writes written(*loop);
    walk(loop->regions[0], [&](const Instruction& instruction) {
      if (!is_place_access(instruction) || !is_atomic_access(instruction)) return;
      Place place = accessed_place(instruction);
      auto stays_apart = [&](const Place& other) {
        return !may_share_scalar(place, other) || keep_apart(place, other, *loop);
      };
      // A deactivation that could meet the update would be a race, which has no derivative anyway.
      if ((written.anything && instruction.enclosing(Op::differentiate) == nullptr) ||
          !std::ranges::all_of(written.places[storage_key(*place.storage())], stays_apart))
        contended.insert(&instruction);
    });
  }
  return expand_each(function, [&](Rewriter& rewriter, Instruction& instruction) {
    if (!is_place_access(instruction) || !is_atomic_access(instruction) || contended.contains(&instruction) ||
        !is_wanted(instruction))
      return false;
    make_plain(rewriter, instruction);
    return true;
  });
}

}  // namespace

bool demote_atomics(Function& function) {
  return demote(function, [](const Instruction&) { return true; });
}

bool demote_wide_atomics(Function& function) {
  return demote(function, [](const Instruction& atomic) { return atomic.result()->type.bits() == 64; });
}

bool demote_differentiated_atomics(Function& function) {
  return demote(function,
                [](const Instruction& atomic) { return atomic.enclosing(Op::differentiate) != nullptr; });
}

}  // namespace tic::passes

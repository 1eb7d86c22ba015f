#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/analysis/bounds.h"
#include "passes/safety/safety.h"
#include "passes/support/positions.h"

namespace tic::passes {
using namespace ir;
namespace {

Value* may_access(Builder& b, const Instruction& access, const Doubts& doubts) {
  Place place = place_of(access.reference());
  return is_in_bounds(b, place, doubts, is_place_access(access) && is_list_item(place, b.function.module));
}

// A walk down a tree is too much code for a guard to stand for.
void guard_sparse(Rewriter& b, const Instruction& access, const Doubts& doubts) {
  Value* inside = may_access(b, access, doubts);
  Values zeros;
  for (const Value* result : access.results)
    zeros.push_back(b.constant(result->type, access.op == Op::extend_list ? -1 : 0));
  auto make_access = [&] { return Cloner(b).clone(access).results; };
  // A look at any coordinates finds some cell, and with no branch neighbours can share their walks.
  bool only_looks = access.op == Op::load || access.op == Op::is_active || access.op == Op::list_length;
  b.replace(access, only_looks && doubts.steps.empty()
                        ? Values{b.select(inside, make_access()[0], zeros[0])}
                        : b.branch(inside, make_access, [&] { return zeros; }));
}

}  // namespace

bool guard_accesses(Function& function) {
  const Module& module = function.module;
  if (module.options.checks_bounds == 0) return false;
  Bounds bounds(function);
  std::unordered_map<const Instruction*, Doubts> unproven;
  walk(function.body, [&](const Instruction& each) {
    if (!is_place_access(each) && (!is_structure_op(each) || each.op == Op::visits)) return;
    if (Doubts doubts = bounds.of_access(each); !doubts.empty()) unproven[&each] = std::move(doubts);
  });
  return !unproven.empty() && expand_each(function, [&](Rewriter& b, Instruction& access) {
    auto found = unproven.find(&access);
    if (found == unproven.end()) return false;
    const Field* field = field_of(place_of(access.reference()), module);
    if (is_structure_op(access) || (field != nullptr && is_sparse(module.nodes, field->node))) {
      guard_sparse(b, access, found->second);
    } else {
      access.reference() = b.make(Op::guard, ref, {access.reference(), may_access(b, access, found->second)});
      b.insert(access);
    }
    return true;
  });
}

}  // namespace tic::passes

#include "ir/rewriter.h"
#include "passes/analysis/affine.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/workarounds/veil.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr Op orderings[] = {Op::slt, Op::sle, Op::ult, Op::ule, Op::smin, Op::smax, Op::umin, Op::umax};

bool share_a_term(Value* a, Value* b) {
  Affine first = affine_of(a), second = affine_of(b);
  return std::ranges::any_of(first.terms, [&](const Term& term) {
    return std::ranges::count(second.terms, term.product, &Term::product) != 0;
  });
}

}  // namespace

bool hide_wrapping_comparisons(Function& function) {
  if (function.kind != FunctionKind::task) return false;
  Veil veil(function);
  expand_each(function, [&](Rewriter& b, Instruction& each) {
    if (std::ranges::count(orderings, each.op) != 0 && share_a_term(each.left(), each.right()))
      each.left() = veil.cover(b, each.left());
    return false;
  });
  return veil.finish();
}

}  // namespace tic::passes

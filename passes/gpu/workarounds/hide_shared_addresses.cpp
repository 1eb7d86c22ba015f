#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/analysis/affine.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/workarounds/followers.h"
#include "passes/gpu/workarounds/veil.h"

namespace tic::passes {
using namespace ir;
namespace {

bool steps_with_invocation(Value* index) {
  return std::ranges::any_of(affine_of(index).terms, [](const Term& term) {
    return term.single() != nullptr && term.single()->made_by(Op::local_id) != nullptr;
  });
}

}  // namespace

bool hide_shared_addresses(Function& function) {
  if (function.kind != FunctionKind::task || function.group_size == 1) return false;
  std::unordered_set<const Value*> varies =
      followers_of(function, [](const Instruction& each) { return each.op == Op::local_id; });
  auto is_conditional = [&](const Instruction& write) {
    for (const Instruction* around = write.parent->owner; around != nullptr; around = around->parent->owner)
      if (around->op == Op::if_ && varies.contains(around->condition())) return true;
    return false;
  };
  std::unordered_set<const Instruction*> writes;
  for (const Instruction* write : find_all(function.body, Op::write))
    if (Access(*write).storage().op != Op::local && !is_conditional(*write) &&
        !steps_with_invocation(write->index()))
      writes.insert(write);
  for (const Instruction* write : find_all(function.body, Op::write_image))
    if (!is_conditional(*write) &&
        std::ranges::none_of(TexelAccess(*write).coordinates(), steps_with_invocation))
      writes.insert(write);
  if (writes.empty()) return false;

  Builder start(function);
  Value* own_zero = nullptr;
  prepend(start, [&] { own_zero = Word(start, start.make(Op::local_id, i32, {})) & hidden_zero(start); });
  expand_each(function, [&](Rewriter& b, Instruction& write) {
    if (!writes.contains(&write)) return false;
    Value*& index = write.op == Op::write ? write.index() : write.operands.back();
    index = Word(b, index) + own_zero;
    return false;
  });
  return true;
}

}  // namespace tic::passes

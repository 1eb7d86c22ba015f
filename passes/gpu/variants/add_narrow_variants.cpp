#include <algorithm>

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// How far back from a mask the arithmetic is followed.
constexpr int max_depth = 6;

bool carries(const Instruction& each) {
  return each.op == Op::add || each.op == Op::sub || each.op == Op::mul || each.op == Op::shl;
}

// The type whose bits the instruction keeps of a word.
std::optional<Type> masked_type(const Instruction& each) {
  if (each.op != Op::and_ || each.result()->type != i32) return std::nullopt;
  for (Type type : {i8, i16})
    if (each.right()->is(type.all_ones())) return type;
  return std::nullopt;
}

// Whether the word has no bits beyond the type's.
bool fits(const Value* word, Type type, int depth = max_depth) {
  const Instruction* source = word->definition;
  if (source == nullptr || depth == 0) return word->is_constant() && word->bits <= type.all_ones();
  if (source->op == Op::zext) return source->operand()->type == type;
  if (source->op == Op::read_low) return source->bytes() <= type.bytes();
  auto also_fits = [&](const Value* operand) { return fits(operand, type, depth - 1); };
  if (source->op == Op::and_) return std::ranges::any_of(source->operands, also_fits);
  return (source->op == Op::or_ || source->op == Op::xor_ || source->op == Op::lshr ||
          source->op == Op::umin || source->op == Op::umax) &&
         std::ranges::all_of(source->operands, also_fits);
}

// Whether the op on the operands' low bits gives the result's.
bool can_narrow(const Instruction& each, Type type) {
  if (each.has_any(shifts) &&
      (!each.right()->is_constant() || std::cmp_greater_equal(each.right()->bits, type.bits())))
    return false;
  return carries(each) || each.op == Op::and_ || each.op == Op::or_ || each.op == Op::xor_ ||
         ((each.op == Op::lshr || each.op == Op::umin || each.op == Op::umax) && fits(each.result(), type));
}

bool leads_back_to(const Value* word, Type type, const std::function<bool(const Instruction&)>& is_wanted,
                   int depth = max_depth) {
  const Instruction* source = word->definition;
  if (source == nullptr || depth == 0 || !can_narrow(*source, type)) return false;
  return is_wanted(*source) || std::ranges::any_of(source->operands, [&](const Value* operand) {
           return leads_back_to(operand, type, is_wanted, depth - 1);
         });
}

// Whether it is a mask that makes arithmetic wrap, and not one that picks a part of a word.
bool wraps(const Instruction& each) {
  std::optional<Type> type = masked_type(each);
  return type && leads_back_to(each.left(), *type, carries);
}

bool gains(const Function& task) {
  return std::ranges::any_of(find_all(task.body, Op::and_), [](const Instruction* mask) {
    std::optional<Type> type = masked_type(*mask);
    auto wraps_alike = [&](const Instruction& earlier) {
      return masked_type(earlier) == type && wraps(earlier);
    };
    return type && leads_back_to(mask->left(), *type, wraps_alike);
  });
}

Value* narrowed(Builder& b, Value* word, Type type, int depth = max_depth) {
  if (word->is_constant()) return b.constant(type, word->bits);
  const Instruction* source = word->definition;
  if (source != nullptr && source->op == Op::zext && source->operand()->type == type)
    return source->operand();
  if (source == nullptr || depth == 0 || !can_narrow(*source, type)) return b.resize(word, type, false);
  Value* left = narrowed(b, source->left(), type, depth - 1);
  return masked_type(*source) == type
             ? left
             : b.apply(source->op, left, narrowed(b, source->right(), type, depth - 1));
}

}  // namespace

bool add_narrow_variants(Function& function) {
  if (function.kind != FunctionKind::task || function.group_size == 1 || function.variant_of ||
      (function.module.target.optional_features & narrow_arithmetic) == 0)
    return false;
  std::vector<Function*> variants = variants_of(function);
  const Function& best = variants.empty() ? function : *variants[0];
  if (!gains(best)) return false;
  Function& variant = clone_into(function.module, best);
  variant.variant_of = function.id;
  variant.features = best.features | narrow_arithmetic;
  std::vector<Instruction*> masks = find_all(variant.body, Op::and_);
  std::erase_if(masks, [](const Instruction* mask) { return !wraps(*mask); });
  expand_each(variant, [&](Rewriter& b, const Instruction& each) {
    std::optional<Type> type = masked_type(each);
    if (!type || std::ranges::count(masks, &each) == 0) return false;
    b.replace(each, {b.resize(narrowed(b, each.left(), *type), i32, false)});
    return true;
  });
  merge_common(variant);
  remove_dead_code(variant);
  return true;
}

}  // namespace tic::passes

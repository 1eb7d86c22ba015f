// All decisions are made before any is carried out, since ranges describe code that stands still.
#include <algorithm>

#include "ir/rewriter.h"
#include "passes/analysis/place.h"
#include "passes/analysis/ranges.h"
#include "passes/cpu/cpu.h"

namespace tic::passes {
using namespace ir;
namespace {

struct Narrowing {
  Type type;
  bool is_signed;

  Range range() const { return is_signed ? Range::of(type) : Range{0, period_of(type) - 1}; }
};

// The low bits of their results follow from the low bits of their operands.
bool is_modular(Op op) {
  return op == Op::add || op == Op::sub || op == Op::mul || op == Op::and_ || op == Op::or_ ||
         op == Op::xor_ || op == Op::shl || op == Op::select;
}

constexpr std::pair<Op, Op> signed_and_unsigned[] = {
    {Op::smin, Op::umin}, {Op::smax, Op::umax}, {Op::slt, Op::ult}, {Op::sle, Op::ule}, {Op::ashr, Op::lshr},
    {Op::sdiv, Op::udiv}, {Op::srem, Op::urem}, {Op::eq, Op::eq},   {Op::ne, Op::ne}};

std::optional<Op> narrow_op(Op op, bool is_signed) {
  if (is_modular(op)) return op;
  for (auto [with_sign, without] : signed_and_unsigned)
    if (op == with_sign || op == without)
      return is_signed && op == with_sign ? with_sign : is_signed ? std::optional<Op>() : without;
  return std::nullopt;
}

class Planner {
 public:
  void plan(const Region& body) {
    walk(body, [&](const Instruction& each) {
      if (!each.has_any(pure) || each.operands.empty() || each.operands.back()->type.is_ref()) return;
      if ((each.op == Op::zext || each.op == Op::sext) && each.result()->type == i32)
        bytes[each.result()] = each.operand()->type.bytes();
      else if (each.operands.back()->type == i32 && each.operands.size() > 1)
        plan(each, body);
    });
  }

  std::unordered_map<const Instruction*, Narrowing> narrowings;

 private:
  static Values numbers_of(const Instruction& each) {
    return tail(each.operands, each.op == Op::select ? 1 : 0);
  }

  void plan(const Instruction& each, const Region& body) {
    // Vectors of bytes have no products and no shifts.
    int least = each.op == Op::mul || each.has_any(shifts | divides) ? 2 : 1;
    bool has_data = each.op == Op::select;
    for (const Value* operand : numbers_of(each)) {
      auto narrow = bytes.find(operand);
      if (narrow == bytes.end() && !is_invariant(*operand, body)) return;
      has_data |= narrow != bytes.end();
      if (narrow != bytes.end()) least = std::max(least, narrow->second);
    }
    if (!has_data ||
        (each.has_any(shifts | divides) && (!each.right()->is_constant() || each.right()->is(-1))) ||
        (each.has_any(shifts) && each.right()->bits >= 16))
      return;
    for (Narrowing tried : {Narrowing{i8, false}, {i8, true}, {i16, false}, {i16, true}}) {
      if (tried.type.bytes() < least || !fits(each, tried)) continue;
      narrowings[&each] = tried;
      if (each.result()->type == i32) bytes[each.result()] = tried.type.bytes();
      return;
    }
  }

  bool fits(const Instruction& each, Narrowing tried) {
    if (!narrow_op(each.op, tried.is_signed)) return false;
    if (is_modular(each.op)) return tried.range().contains(ranges.definition(each.result()).range);
    return std::ranges::all_of(each.operands, [&](Value* operand) {
      return tried.range().contains(ranges.definition(operand).range);
    });
  }

  Ranges ranges;
  std::unordered_map<const Value*, int> bytes;  // of the words that are narrower values, widened
};

bool has_only_narrow_data(const Region& body) {
  bool has_narrow = false, has_wide = false;
  walk(body, [&](const Instruction& each) {
    if (!each.has_any(reads | writes) || is_invariant(*each.index(), body)) return;
    (Access(each).type().bytes() <= 2 ? has_narrow : has_wide) = true;
  });
  return has_narrow && !has_wide;
}

}  // namespace

bool narrow_integers(Function& function) {
  Planner planner;
  for (const Instruction* loop : find_all(function.body, Op::parallel_for))
    if (has_only_narrow_data(loop->body())) planner.plan(loop->body());
  return !planner.narrowings.empty() && expand_each(function, [&](Rewriter& b, const Instruction& each) {
    auto found = planner.narrowings.find(&each);
    if (found == planner.narrowings.end()) return false;
    auto [type, is_signed] = found->second;
    Values operands = each.operands;
    for (Value*& operand : operands)
      if (operand->type == i32) operand = b.resize(operand, type, false);
    bool is_number = each.result()->type == i32;
    Value* result = b.make(narrow_op(each.op, is_signed).value(), is_number ? type : boolean, operands);
    b.replace(each, {is_number ? b.resize(result, i32, is_signed) : result});
    return true;
  });
}

}  // namespace tic::passes

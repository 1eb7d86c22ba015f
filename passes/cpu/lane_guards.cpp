// Each assumption is about an operand that moves evenly from lane to lane. Provided that it does not wrap on
// the way, what holds in the first and last lanes holds in those between.
#include "passes/cpu/lane_guards.h"

#include <algorithm>
#include <ranges>

#include "ir/clone.h"

namespace tic::passes {
using namespace ir;
namespace {

Value* build_lane_guard(Builder& b, const Region& body, const LaneShapes& shapes, Value* first, Value* last) {
  Cloner in_first(b), in_last(b);
  in_first.bind(body.arguments[0], first);
  in_last.bind(body.arguments[0], last);
  auto ends_of = [&](Value* value) {
    Value* at_first = recompute(in_first, body, value);
    return std::pair(at_first, recompute(in_last, body, value));
  };
  Value* guard = b.truth(true);
  auto require = [&](Op comparison, Value* x, Value* y) {
    guard = b.apply(Op::and_, guard, b.apply(comparison, x, y));
  };

  for (const Instruction* assumed : shapes.assumptions) {
    Op op = assumed->op;
    size_t moving = shapes(assumed->operands[0]).is_uniform() ? 1 : 0;
    auto [low, high] = ends_of(assumed->operands[moving]);
    if (shapes(assumed->operands[moving]).stride < 0) std::swap(low, high);
    Value* fixed = recompute(in_first, body, assumed->operands[1 - moving]);
    if (op == Op::eq || op == Op::ne) {
      Value* span = b.apply(Op::sub, high, low);
      require(Op::ult, span, b.apply(Op::sub, fixed, low));
      continue;
    }
    require(has_any(op, is_signed) ? Op::sle : Op::ule, low, high);
    if (op == Op::smin) {
      require(Op::sle, high, fixed);
    } else if (op == Op::smax) {
      require(Op::sle, fixed, low);
    } else if (assumed->result()->type.is_bool()) {
      auto [at_first, at_last] = ends_of(assumed->result());
      require(Op::eq, at_first, at_last);
    } else {
      Op divide = has_any(op, is_signed) ? Op::sdiv : Op::udiv;
      Value* quotient = b.apply(divide, low, fixed);
      require(Op::eq, quotient, b.apply(divide, high, fixed));
    }
  }
  return guard;
}

}  // namespace

Value* count_safe_indices(Builder& b, const Region& body, const LaneShapes& shapes, Value* first, Value* left,
                          int width) {
  // Over a longer stretch, a value could wrap all the way around.
  int64_t longest = 1 << 30;
  bool divides = false;
  for (const Instruction* assumed : shapes.assumptions) {
    divides |= assumed->has_any(costly);
    for (const Value* operand : assumed->operands)
      longest = std::min<int64_t>(longest, (1 << 30) / std::max(std::abs(shapes(operand).stride), 1));
  }
  Value* whole = b.apply(Op::and_, b.apply(Op::umin, left, divides ? width : longest), -width);
  if (shapes.assumptions.empty()) return whole;
  // A border is usually in a row's first vector and its last.
  Values tries{whole};
  if (!divides)
    tries = {whole, b.apply(Op::smax, b.apply(Op::sub, whole, width), b.apply(Op::umin, whole, width)),
             b.apply(Op::umin, whole, width)};
  Value* count = b.word(0);
  for (Value* tried : tries | std::views::reverse) {
    Value* last = b.apply(Op::add, first, b.apply(Op::sub, tried, 1));
    count = b.select(build_lane_guard(b, body, shapes, first, last), tried, count);
  }
  return count;
}

}  // namespace tic::passes

#include "passes/analysis/float_ranges.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tic::passes {
using namespace ir;
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr FloatRange anything{-infinity, infinity, true};
// A long chain behind one operand must not hide a clamp around another.
constexpr int max_visited = 64, assured_depth = 6;

bool is_finite(FloatRange range) { return std::isfinite(range.low) && std::isfinite(range.high); }

FloatRange either(FloatRange a, FloatRange b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.may_be_nan || b.may_be_nan};
}

class Study {
 public:
  explicit Study(Facts& facts) : facts(facts) {}

  FloatRange of(Value* value) {
    if (value->type.element() != f32 && value->type.element() != f64) return anything;
    if (value == assumed.first) return assumed.second;
    if (value->is_constant()) {
      double number = float_value(value->type, value->bits);
      return std::isnan(number) ? anything : FloatRange{number, number, false};
    }
    const Instruction* source = value->definition;
    if (source == nullptr || (++visited > max_visited && depth >= assured_depth)) return anything;
    ++depth;
    FloatRange range = of_result(source);
    --depth;
    return range;
  }

 private:
  FloatRange of_result(const Instruction* source) {
    switch (source->op) {
      case Op::broadcast: return of(source->operand());
      case Op::fmin:
      case Op::fmax: return of_extreme(*source);
      case Op::select: return either(of_arm(*source, true), of_arm(*source, false));
      case Op::stof:
      case Op::utof: return of_integer(*source);
      case Op::fabs: {
        FloatRange a = of(source->operand());
        return {std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high), a.may_be_nan};
      }
      case Op::fadd:
      case Op::fsub:
      case Op::fmul:
      case Op::fdiv:
      case Op::fneg:
      case Op::fconvert:
      case Op::floor:
      case Op::ceil:
      case Op::ftrunc:
      case Op::rint: return of_corners(*source);
      default: return anything;
    }
  }

  // These give their first operand if either is NaN.
  FloatRange of_extreme(const Instruction& extreme) {
    FloatRange a = of(extreme.left()), b = of(extreme.right());
    FloatRange result = extreme.op == Op::fmin
                            ? FloatRange{std::min(a.low, b.low), std::min(a.high, b.high), a.may_be_nan}
                            : FloatRange{std::max(a.low, b.low), std::max(a.high, b.high), a.may_be_nan};
    return b.may_be_nan ? either(result, a) : result;
  }

  // An arm's value may be what the condition compares with a constant, or an extreme of that.
  FloatRange of_arm(const Instruction& choice, bool holds) {
    Value* arm = holds ? choice.if_true() : choice.if_false();
    const Instruction* test = choice.condition()->definition;
    if (test == nullptr || (test->op != Op::flt && test->op != Op::fle) ||
        test->left()->is_constant() == test->right()->is_constant())
      return of(arm);
    bool is_left = test->right()->is_constant();
    Value* compared = is_left ? test->left() : test->right();
    FloatRange known = of(compared), limit = of(is_left ? test->right() : test->left());
    if (is_left == holds)
      known.high = std::clamp(limit.high, known.low, known.high);
    else
      known.low = std::clamp(limit.low, known.low, known.high);
    known.may_be_nan &= !holds;
    auto outer = std::exchange(assumed, {compared, known});
    FloatRange result = of(arm);
    assumed = outer;
    return result;
  }

  FloatRange of_integer(const Instruction& conversion) {
    Type type = conversion.operand()->type;
    Range range = type.is_vector() ? Range::of(type) : facts.range(conversion.operand());
    if (conversion.op == Op::utof && range.low < 0) range = {0, period_of(type)};
    auto rounded = [&](Wide number) {
      return conversion.result()->type.element() == f32 ? static_cast<float>(number)
                                                        : static_cast<double>(number);
    };
    return {rounded(range.low), rounded(range.high), false};
  }

  // Of an op that rises or falls with each operand. Rounding keeps that order.
  FloatRange of_corners(const Instruction& source) {
    FloatRange a = of(source.operands.front()), b = source.operands.size() == 1 ? a : of(source.right());
    if (!is_finite(a) || !is_finite(b) || (source.op == Op::fdiv && b.low <= 0 && b.high >= 0))
      return anything;
    Type from = source.operands.front()->type.element(), to = source.result()->type.element();
    FloatRange result{infinity, -infinity, a.may_be_nan || b.may_be_nan};
    for (double x : {a.low, a.high}) {
      for (double y : {b.low, b.high}) {
        std::optional<uint64_t> bits =
            evaluate(source.op, from, to, float_bits(from, x), float_bits(from, y));
        if (!bits) return anything;
        double corner = float_value(to, *bits);
        result = either(result, {corner, corner, false});
      }
    }
    return result;
  }

  Facts& facts;
  std::pair<const Value*, FloatRange> assumed{};
  int visited = 0, depth = 0;
};

}  // namespace

FloatRange float_range_of(Facts& facts, Value* value) { return Study(facts).of(value); }

}  // namespace tic::passes

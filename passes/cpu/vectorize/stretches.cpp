// Each assumption holds while an operand, which moves evenly with the index, stays in a window. Windows lie
// within the type's range, so nothing wraps on the way. They are worked out in 64 bits.
#include "passes/cpu/vectorize/stretches.h"

#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t max_trips = int64_t{1} << 32;

// Both ends are included.
struct Window {
  Int low, high;
};

class StretchFinder {
 public:
  StretchFinder(Builder& b, const Region& body, const LaneShapes& shapes, Value* first, Value* left,
                int least)
      : b(b),
        body(body),
        shapes(shapes),
        least(least),
        left(Word(b, left).resized(i64)),
        count(this->left),
        wait(number(0)),
        holds(b, b.truth(true)),
        is_choppy(b, b.truth(false)) {
    at_first.bind(body.arguments[0], first);
  }

  Stretch run() {
    for (const Instruction* assumed : shapes.assumptions) add(*assumed);
    Int safe = select(holds & !is_choppy, count, 0);
    Int length = select(is_choppy, left, select(holds, count, min(max(wait, 1), count)));
    return {safe.resized(i32), length.resized(i32)};
  }

 private:
  Int number(int64_t value) { return {b, b.constant(i64, value)}; }
  Int widened(Value* value, bool is_signed) { return {b, b.resize(value, i64, is_signed)}; }
  Window whole(bool is_signed) {
    return {number(is_signed ? INT32_MIN : 0), number(is_signed ? INT32_MAX : int64_t{UINT32_MAX})};
  }

  // At the first index, and on the first trip of each inner loop.
  Value* start_of(Value* value) {
    if (!body.defines(*value) || at_first.is_bound(value)) return at_first(value);
    if (value->definition == nullptr) {
      at_first.bind(value, start_of(shapes.limits.at(value).counter.first));
    } else {
      for (Value* operand : value->definition->operands) start_of(operand);
      at_first.clone(*value->definition);
    }
    return at_first(value);
  }

  Int steps_before(const Instruction& user, Limit limit) {
    const Instruction* at = &user;
    while (at->parent != limit.exit->parent) at = at->parent->owner;
    const auto& code = at->parent->body;
    bool sees_last = std::ranges::find(code, at) < std::ranges::find(code, limit.exit);
    limit.counter.first = start_of(limit.counter.first);
    limit.bound = start_of(limit.bound);
    return clamp(Int(b, build_trips(b, limit, limit.bound)) - (sees_last ? 0 : 1), 0, max_trips);
  }

  // `start` stands for `moving` at the first index. A window that repeats is left for another one, and any
  // other for good.
  void keep_within(const Instruction& user, const Value* moving, Int start, Window window, bool repeats) {
    Window reach{start, start};
    for (auto [counter, slope] : *shapes.sways_of(moving)) {
      const Limit& limit = shapes.limits.at(counter);
      Int& end = slope * limit.step > 0 ? reach.high : reach.low;
      end = end + steps_before(user, limit) * (slope * limit.step);
    }
    int64_t stride = shapes(moving).stride, step = std::abs(stride);
    Int behind = stride > 0 ? reach.low - window.low : window.high - reach.high;
    Int ahead = stride > 0 ? window.high - reach.high : reach.low - window.low;
    Truth is_inside = (behind >= 0) & (ahead >= 0);
    holds = holds & is_inside;
    count = select(ahead >= 0, min(count, Int(Word(ahead) / step) + 1), count);
    Int to_leave = repeats ? Int(Word(ahead + reach.high - reach.low) / step) + 1 : left;
    wait = max(wait, select(is_inside, 0, select(behind < 0, Int(Word(step - 1 - behind) / step), to_leave)));
  }

  void add(const Instruction& assumed) {
    if (assumed.op == Op::select) {
      // An earlier assumption makes the condition the same in all lanes.
      Truth condition(b, start_of(assumed.condition()));
      holds = holds & (shapes(assumed.if_true()).is_uniform() ? !condition : condition);
      return;
    }
    bool is_signed = assumed.has_any(ir::is_signed), is_left = !shapes(assumed.left()).is_uniform();
    Value *moving = is_left ? assumed.left() : assumed.right(),
          *other = is_left ? assumed.right() : assumed.left();
    Int start = widened(start_of(moving), is_signed), fixed = widened(start_of(other), is_signed);
    Window all = whole(is_signed);
    if (!shapes(other).is_uniform()) {
      keep_within(assumed, moving, start, all, true);
      keep_within(assumed, other, fixed, all, true);
    } else if (assumed.op == Op::eq || assumed.op == Op::ne) {
      keep_within(assumed, moving, (start - fixed) & all.high, {number(1), all.high}, true);
    } else if (assumed.op == Op::smin || assumed.op == Op::smax) {
      keep_within(assumed, moving, start,
                  assumed.op == Op::smin ? Window{all.low, fixed} : Window{fixed, all.high}, false);
    } else if (is_comparison(assumed)) {
      Int turn = fixed + ((assumed.op == Op::sle || assumed.op == Op::ule) == is_left ? 1 : 0);
      Truth is_below = start < turn;
      keep_within(assumed, moving, start,
                  {select(is_below, all.low, turn), select(is_below, turn - 1, all.high)}, true);
    } else {
      Window block = assumed.has_any(divides) ? quotient_block(start, fixed, is_signed)
                                              : aligned_block(assumed, start, other);
      is_choppy = is_choppy | (block.high - block.low + 1 < int64_t{least} * std::abs(shapes(moving).stride));
      keep_within(assumed, moving, start, {max(block.low, all.low), min(block.high, all.high)}, true);
    }
  }

  Window quotient_block(Int start, Int divisor, bool is_signed) {
    is_choppy = is_choppy | (divisor <= 0);
    divisor = max(divisor, 1);
    Int multiple =
        start - widened(b.apply(is_signed ? Op::srem : Op::urem, start.resized(i32), divisor.resized(i32)),
                        is_signed);
    Int low = select(start < 0, multiple - divisor + 1, multiple);
    return {low, low + divisor - 1};
  }

  Window aligned_block(const Instruction& assumed, Int start, Value* other) {
    Word bits(b, start_of(other));
    bool keeps_ones = assumed.op == Op::and_ && !shapes(assumed.result()).is_uniform();
    Word ones = keeps_ones ? bits : ~bits;
    Int within = widened(assumed.has_any(shifts) ? (1 << bits) - 1 : ones & ~(ones + 1), false);
    return {start & ~within, start | within};
  }

  Builder& b;
  const Region& body;
  const LaneShapes& shapes;
  int least;
  Cloner at_first{b};
  Int left, count, wait;
  Truth holds, is_choppy;
};

}  // namespace

Stretch find_stretch(Builder& b, const Region& body, const LaneShapes& shapes, Value* first, Value* left,
                     int least) {
  if (shapes.assumptions.empty()) return {left, left};
  return StretchFinder(b, body, shapes, first, left, least).run();
}

}  // namespace tic::passes

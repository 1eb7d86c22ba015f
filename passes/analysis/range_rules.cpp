// What each op says about the range of its result.
#include <algorithm>
#include <bit>

#include "passes/analysis/induction.h"
#include "passes/analysis/ranges.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_terms = 8, max_exits = 16;

class Rules {
 public:
  // An argument of a region is studied from in front of the region.
  Rules(Ranges& ranges, Value* value, const Instruction& source, Definition& known)
      : ranges(ranges),
        facts(ranges.at(source)),
        value(value),
        source(source),
        type(value->type),
        self(Affine::of_term(value)),
        known(known) {}

  void study_argument() {
    if (source.op == Op::loop) return study_loop_argument();
    if (source.op != Op::parallel_for) return;
    ParallelLoop loop(source);
    size_t axis = std::ranges::find(loop.indices(), value) - loop.indices().begin();
    at_least(exact(loop.low(axis)));
    at_most(exact(loop.high(axis)) - 1);
  }

  void study_result() {
    if (std::optional<Affine> step = affine_step(source)) return study_sum(*step);
    switch (source.op) {
      case Op::smin:
      case Op::smax:
      case Op::umin:
      case Op::umax: return study_extreme();
      case Op::select:
        return choose(Definition::Choice::by_condition, exact(source.if_true()), exact(source.if_false()),
                      source.condition());
      case Op::sdiv:
      case Op::udiv:
      case Op::lshr:
      case Op::ashr: return study_quotient();
      case Op::srem:
      case Op::urem: return study_remainder();
      case Op::and_: return study_mask();
      case Op::or_:
      case Op::xor_: return study_merged_bits();
      case Op::sext:
      case Op::trunc: return equal_within(exact(source.operand()), Range::of(type));
      case Op::zext: return study_zero_extension();
      case Op::popcount:
      case Op::clz: return narrow({0, type.bits()});
      case Op::setting:
        return narrow({ranges.extent_settings.contains(source.id()) ? 0 : known.range.low, known.range.high});
      case Op::extent:
      case Op::size: return narrow({0, known.range.high});
      case Op::if_:
      case Op::loop: return study_merge();
      default: return;
    }
  }

 private:
  Affine exact(Value* other) { return facts.exact(other); }
  bool is_nonnegative(const Affine& sum) { return facts.proves_at_most(0, sum); }

  void narrow(Range range) {
    known.range.low = std::clamp(range.low, known.range.low, known.range.high);
    known.range.high = std::clamp(range.high, known.range.low, known.range.high);
  }

  void at_least(const Affine& bound) {
    narrow({facts.range(bound).low, known.range.high});
    if (!bound.is_constant()) known.inequalities.push_back(self - bound);
  }

  void at_most(const Affine& bound) {
    narrow({known.range.low, facts.range(bound).high});
    if (!bound.is_constant()) known.inequalities.push_back(bound - self);
  }

  // The value lies in the window, and equals the form wherever that does too.
  void equal_within(const Affine& form, Range window) {
    narrow(window);
    if (form.terms.size() > max_terms) return;
    known.unwrapped = form;
    known.window = window;
    if (!facts.proves_within(form, window)) return;
    known.exact = form;
    narrow(facts.rough_range(form));
  }

  bool is_exact() const { return known.exact != self; }

  std::optional<Affine> with_exact_terms(const Affine& form) {
    return form.with_each([&](Value* each) { return exact(each); });
  }

  void study_sum(const Affine& step) {
    std::optional<Affine> direct = with_exact_terms(step);
    if (!direct) return;
    equal_within(*direct, Range::of(type));
    // Parts that wrap may cancel.
    if (is_exact() || direct->all_values([&](Value* each) { return !ranges.definition(each).unwrapped; }))
      return;
    std::optional<Affine> whole = with_exact_terms(affine_of(value));
    if (whole && *whole != self && Range::of(type).contains(facts.rough_range(*whole)))
      equal_within(*whole, Range::of(type));
  }

  void choose(Definition::Choice choice, const Affine& a, const Affine& b, Value* condition = nullptr) {
    known.choice = choice;
    known.cases = {a, b};
    known.condition = condition;
    auto range_of = [&](int k) {
      return (known.condition != nullptr ? facts.assuming(known.condition, k == 0) : facts)
          .range(known.cases[k]);
    };
    Range first = range_of(0), second = range_of(1);
    narrow({std::min(first.low, second.low), std::max(first.high, second.high)});
  }

  void study_extreme() {
    Affine a = exact(source.left()), b = exact(source.right());
    bool is_least = source.op == Op::smin || source.op == Op::umin;
    if (!source.has_any(is_signed) && !(is_nonnegative(a) && is_nonnegative(b))) {
      if (is_least) study_mask();
      return;
    }
    choose(is_least ? Definition::Choice::least : Definition::Choice::greatest, a, b);
    for (const Affine& bound : {a, b}) is_least ? at_most(bound) : at_least(bound);
  }

  // The divisor, or the power of two that a shift divides by, if it is a positive constant.
  std::optional<Wide> constant_divisor() {
    const Value* by = source.right();
    if (!by->is_constant()) return std::nullopt;
    if (source.has_any(shifts)) return Wide{1} << (by->bits % type.bits());
    return by->signed_bits() > 0 ? std::optional<Wide>(by->signed_bits()) : std::nullopt;
  }

  void study_quotient() {
    Affine dividend = exact(source.left());
    Range range = facts.range(dividend);
    std::optional<Wide> divisor = constant_divisor();
    if (!divisor) {
      if (range.low < 0 || (source.op == Op::sdiv && !is_nonnegative(exact(source.right())))) return;
      at_least(0);
      return at_most(dividend);
    }
    if (range.low >= 0 || source.op == Op::ashr) {
      narrow({floor_div(range.low, *divisor), floor_div(range.high, *divisor)});
      Affine remainder = dividend - self * *divisor;
      known.inequalities = {remainder, Affine(*divisor - 1) - remainder};
    } else if (source.op == Op::sdiv) {
      narrow({range.low / *divisor, range.high / *divisor});
    } else if (*divisor > 1) {
      narrow({0, (period_of(type) - 1) / *divisor});
    }
  }

  // The remainder of a division by zero is 0.
  void study_remainder() {
    Affine dividend = exact(source.left()), divisor = exact(source.right());
    Range range = facts.range(dividend), by = facts.range(divisor);
    Wide most = std::max({-by.low, by.high, Wide{1}}) - 1;
    if (source.op == Op::srem)
      narrow({std::clamp<Wide>(range.low, -most, 0), std::clamp<Wide>(range.high, 0, most)});
    else if (by.low >= 0)
      narrow({0, most});
    if (by.low > 0) at_most(divisor - 1);
    if (range.low >= 0) {
      at_least(0);
      at_most(dividend);
    }
    if (by.low > 0 && by.is_single() && known.range.low >= 0) equal_within(dividend, {0, most});
  }

  // Without a sign, the value is at most either operand.
  void study_mask() {
    for (const Affine& bound : {exact(source.left()), exact(source.right())}) {
      if (!is_nonnegative(bound)) continue;
      at_least(0);
      at_most(bound);
    }
    const Value* mask = source.right();
    if (mask->is_constant() && mask->signed_bits() >= 0 && std::has_single_bit(mask->bits + 1))
      equal_within(exact(source.left()), {0, mask->signed_bits()});
  }

  void study_merged_bits() {
    Range a = facts.rough_range(exact(source.left())), b = facts.rough_range(exact(source.right()));
    Wide most = std::max(a.high, b.high);
    if (a.low >= 0 && b.low >= 0 && most <= known.range.high)
      narrow({0, (Wide{1} << std::bit_width(static_cast<uint64_t>(most))) - 1});
  }

  void study_zero_extension() {
    Type narrower = source.operand()->type;
    if (narrower.is_bool()) return choose(Definition::Choice::by_condition, 1, 0, source.operand());
    equal_within(exact(source.operand()), {0, period_of(narrower) - 1});
  }

  void study_merge() {
    size_t position = std::ranges::find(source.results, value) - source.results.begin();
    if (position == source.results.size()) return;
    std::vector<Range> sources;
    if (source.op == Op::if_) {
      for (const Region& arm : source.regions)
        sources.push_back(ranges.at_end(arm).range(arm.yields[position]));
    } else if (std::vector<Instruction*> exits = exits_of(source); exits.size() <= max_exits) {
      for (const Instruction* exit : exits)
        sources.push_back(
            ranges.at(*exit).assuming(exit->condition(), true).range(Exit(*exit).result(position)));
    }
    if (sources.empty()) return;
    narrow(
        {std::ranges::min(sources, {}, &Range::low).low, std::ranges::max(sources, {}, &Range::high).high});
  }

  void study_loop_argument() {
    if (is_halved(value)) {
      Loop loop(source);
      Affine first = exact(loop.initial()[carried_position(value)]);
      if (!is_nonnegative(first)) return;
      at_least(0);
      return at_most(first);
    }
    if (!as_counter(value) || exits_of(source).size() > max_exits) return;
    for (const Limit& limit : limits_of(source))
      if (limit.counter.value == value) study_limit(limit);
  }

  // What the body says of a value holds only in the trips that get that far, so this asks in front of the
  // loop.
  std::optional<Affine> exact_outside(Value* bound) {
    const Region& body = source.body();
    if (!body.defines(*bound)) return exact(bound);
    Affine form = affine_of(bound);
    if (!form.all_values([&](const Value* each) { return !body.defines(*each); })) return std::nullopt;
    std::optional<Affine> sum = with_exact_terms(form);
    return sum && facts.proves_within(*sum, Range::of(type)) ? sum : std::nullopt;
  }

  void study_limit(const Limit& limit) {
    int direction = limit.step > 0 ? 1 : -1;
    auto is_in_order = [&](const Affine& earlier, const Affine& later) {
      return facts.proves_at_most(earlier * direction, later * direction);
    };
    // Signed and unsigned order agree within this.
    Range window{limit.is_unsigned ? 0 : Range::of(type).low, Range::of(type).high};
    Wide edge = direction > 0 ? window.high : window.low;
    Affine first = exact(limit.counter.first), start = first + limit.offset;
    std::optional<Affine> bound = exact_outside(limit.bound);
    if (!facts.proves_within(start, window)) return;
    if (limit.is_unsigned && !(bound && is_nonnegative(*bound))) return;
    if (limit.stop == Limit::Stop::exactly_at &&
        !(bound && limit.step == direction && is_in_order(start, *bound)))
      return;
    // The furthest that a step can take what is tested, and the counter with it. Neither may wrap.
    Affine furthest = bound.value_or(edge) + limit.step - (limit.stop == Limit::Stop::past ? 0 : direction);
    Affine last = furthest - limit.offset;
    if (!is_in_order(furthest, edge) || !is_in_order(last, edge)) return;
    if (!is_in_order(first, last)) {
      Range a = facts.range(first), b = facts.range(last);
      last = direction > 0 ? std::max(a.high, b.high) : std::min(a.low, b.low);
    }
    at_least(direction > 0 ? first : last);
    at_most(direction > 0 ? last : first);
  }

  Ranges& ranges;
  Facts& facts;
  Value* value;
  const Instruction& source;
  Type type;
  Affine self;
  Definition& known;
};

}  // namespace

Definition define(Ranges& ranges, Value* value) {
  Definition known{.range = Range::of(value->type), .exact = Affine::of_term(value)};
  if (value->is_constant()) known.range = {value->signed_bits(), value->signed_bits()};
  if (value->is_constant() || !value->type.is_integer() || value->type.is_vector()) return known;
  if (value->definition != nullptr)
    Rules(ranges, value, *value->definition, known).study_result();
  else if (value->argument_of->owner != nullptr)
    Rules(ranges, value, *value->argument_of->owner, known).study_argument();
  auto rise_above = [&](const Affine& form) {
    form.all_values([&](Value* each) {
      if (each != value) known.height = std::max(known.height, ranges.definition(each).height + 1);
      return true;
    });
  };
  std::ranges::for_each(known.inequalities, rise_above);
  std::ranges::for_each(known.cases, rise_above);
  if (known.unwrapped) rise_above(*known.unwrapped);
  if (known.choice != Definition::Choice::none) known.height = std::max(known.height, 1);
  return known;
}

}  // namespace tic::passes

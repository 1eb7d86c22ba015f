// Arithmetic cannot tell a subnormal from zero or one NaN from another, so its results are settled only where
// they leave it. A float that is only copied keeps its bits.
#include <cmath>
#include <unordered_set>

#include "ir/rewriter.h"
#include "passes/exact/exact.h"
#include "passes/exact/subnormals.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

bool is_extreme(Op op) { return op == Op::fmin || op == Op::fmax; }

// Of equal terms the first would win, and -0 equals 0.
Value* without_minus_zero(Builder& b, Value* term) { return Real(b, term) + 0; }

// So that all arithmetic is in ops of its own.
bool spell_out_combiners(Rewriter& b, Instruction& each) {
  if (each.op == Op::parallel_for) {
    Values& shares = ParallelLoop(each).shares();
    b.inside(each.body(), [&] {
      for (size_t k = 0; k < shares.size(); ++k)
        if (is_extreme(ParallelLoop(each).combiner(k))) shares[k] = without_minus_zero(b, shares[k]);
    });
  }
  if (each.op != Op::atomic || !has_any(each.combiner(), takes_floats)) return false;
  if (is_extreme(each.combiner())) each.value() = without_minus_zero(b, each.value());
  b.replace(each, {b.update(each.result()->type, each.reference(),
                            [&](Value* old) { return updated_value(b, each, old); })});
  return true;
}

class Settler {
 public:
  explicit Settler(Function& function) : b(function) {
    b.mode = FloatMode::precise;
    walk(function.body, [&](Instruction& each) {
      note_copies(each);
      if (reads_numbers(each) || each.op == Op::add_to_sum)
        for (Value*& operand : each.operands) unseen.insert(&operand);
      // Conversions keep different parts of a NaN, wherever it came from.
      if (each.op == Op::to_half) unsettled.insert(&each.operand());
    });
    while (spread_origins()) {
    }
    walk_uses(function.body, [&](Value*& use) {
      if (use->type.is_float() && !unseen.contains(&use) && !unsettled.contains(&use)) observe(use);
    });
  }

  void settle(Region& region) {
    auto settle_all = [&](Values& uses) {
      for (Value*& use : uses)
        if (unsettled.contains(&use)) use = settled({b, use});
    };
    b.inside(region, [&] {
      for (Instruction* each : std::exchange(region.body, {})) {
        b.location = each->location;
        settle_all(each->operands);
        b.insert(*each);
        for (Region& inner : each->regions) settle(inner);
      }
      settle_all(region.yields);
    });
  }

 private:
  // A value may have both, or neither if settling would not change it.
  enum Origin : uint8_t { raw = 1, computed = 2 };

  void note_copy(Value*& from, const Value* to) {
    if (!to->type.is_float()) return;
    if (copies[to].sources.empty()) in_order.push_back(to);
    copies[to].sources.push_back(&from);
    unseen.insert(&from);
  }

  void note_copies(Instruction& each) {
    if (each.op == Op::select) {
      for (Value** arm : {&each.if_true(), &each.if_false()}) note_copy(*arm, each.result());
    } else if (each.op == Op::if_) {
      for (Region& arm : each.regions)
        for (size_t k = 0; k < arm.yields.size(); ++k) note_copy(arm.yields[k], each.results[k]);
    } else if (each.op == Op::loop) {
      Loop loop(each);
      for (size_t k = 0; k < loop.carried().size(); ++k)
        for (Values* from : {&loop.initial(), &loop.next()}) note_copy((*from)[k], loop.carried()[k]);
    } else if (each.op == Op::break_if) {
      Exit exit(each);
      for (size_t k = 0; k < exit.loop().results.size(); ++k)
        note_copy(exit.result(k), exit.loop().results[k]);
    }
  }

  int origins_of(const Value* value) const {
    if (value->is_constant()) {
      double size = std::abs(float_value(value->type, value->bits));
      return size == 0 || size >= least_normal(value->type) || value->bits == quiet_nan_bits(value->type)
                 ? 0
                 : raw;
    }
    if (auto copy = copies.find(value); copy != copies.end()) return copy->second.origins;
    const Instruction* source = value->definition;
    if (source == nullptr) return raw;
    if (source->op == Op::stof || source->op == Op::utof) return 0;
    return reads_numbers(*source) || source->op == Op::from_half ? computed : raw;
  }

  bool spread_origins() {
    bool has_grown = false;
    for (const Value* value : in_order) {
      Copy& copy = copies.at(value);
      int before = copy.origins;
      for (Value** source : copy.sources) copy.origins |= origins_of(*source);
      has_grown |= copy.origins != before;
    }
    return has_grown;
  }

  void observe(Value*& use) {
    int origins = origins_of(use);
    if (origins == computed) unsettled.insert(&use);
    if (origins != (raw | computed) || std::exchange(copies.at(use).is_observed, true)) return;
    for (Value** source : copies.at(use).sources) observe(*source);
  }

  Value* settled(const Real& value) {
    Truth is_nan = value != value.value();
    return select(is_nan, b.constant(value->type, quiet_nan_bits(value->type)),
                  Real(b, b.apply(Op::flush, value)));
  }

  // A value that a select, a branch or a loop takes from one of several others.
  struct Copy {
    std::vector<Value**> sources;
    int origins = 0;
    bool is_observed = false;
  };

  Builder b;
  std::unordered_map<const Value*, Copy> copies;
  std::vector<const Value*> in_order;
  std::unordered_set<Value* const*> unseen;  // uses that do not themselves show the bits
  std::unordered_set<Value* const*> unsettled;
};

}  // namespace

bool settle_floats(Function& function) {
  if (function.module.options.exact == 0) return false;
  expand_each(function, spell_out_combiners);
  walk(function.body, [](Instruction& each) {
    if (each.has_any(takes_floats)) each.mode = FloatMode::precise;
  });
  Settler(function).settle(function.body);
  return true;
}

}  // namespace tic::passes

#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/analysis/place.h"
#include "passes/analysis/updates.h"
#include "passes/optimize/optimize.h"
#include "passes/support/positions.h"
#include "passes/support/sums.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// In one loop. Each keeps a register through all of it, and is compared with each access.
constexpr size_t max_reductions = 256;

// That of an atomic, or of `a += b` or `a -= b` where `b` is a wider float. Its term is null for other
// accesses.
Change reducible_change(const Instruction& access) {
  std::optional<Change> change = change_by(access);
  bool is_reducible = change && (access.op == Op::atomic || change->op == Op::fadd || change->op == Op::fsub);
  return is_reducible ? *change : Change{Op::second, nullptr};
}

// The op that combines the terms: subtracting each of them subtracts their sum.
Op combiner_of(const Instruction& update) {
  Op op = reducible_change(update).op;
  if (op == Op::sub) return Op::add;
  return op == Op::fsub ? Op::fadd : op;
}

Value* widen(Builder& builder, Value* value, Type type, Op combiner) {
  if (value->type == type) return value;
  return type.is_float() ? builder.make(Op::fconvert, type, {value})
                         : builder.resize(value, type, has_any(combiner, is_signed));
}

Value* narrow(Builder& builder, Value* value, Type type) {
  if (value->type == type) return value;
  return type.is_float() ? builder.make(Op::fconvert, type, {value}) : from_word(builder, value, type);
}

struct Reduction {
  Place place;
  Op combiner;
  std::vector<Instruction*> updates;
};

// That of the widest term, and at least a word, which every target can exchange between invocations.
Type total_type(const Reduction& reduction) {
  Type type = reduction.place.type == f16 ? f32 : word_type(reduction.place.type);
  for (const Instruction* update : reduction.updates)
    if (reducible_change(*update).term->type == f64) type = f64;
  return type;
}

// Locals of an iteration. Only a compensated sum has an excess.
struct Accumulator {
  Type type;
  Value *partial, *excess;
};

// Whether one iteration may add any number of floats.
bool may_drift(const Reduction& reduction, const Instruction& loop) {
  return reduction.combiner == Op::fadd &&
         std::ranges::any_of(reduction.updates, [&](const Instruction* update) {
           return update->mode != FloatMode::fast && update->enclosing(Op::loop) != loop.enclosing(Op::loop);
         });
}

class ReductionFormer : public Rewriter {
 public:
  ReductionFormer(Function& function, bool takes_inner_loops)
      : Rewriter(function), takes_inner_loops(takes_inner_loops), used(used_values(function)) {}

 private:
  bool is_blind_update(const Instruction& access) const {
    return reducible_change(access).term != nullptr && !used[access.result()->id] &&
           reduction_identity(combiner_of(access), f32).has_value();
  }

  std::vector<Reduction> find_reductions(const Region& body) const {
    std::vector<Reduction> found;
    std::vector<std::pair<const Instruction*, Place>> accesses;
    walk(body, [&](Instruction& access) {
      if (!is_place_access(access)) return;
      const Place& place = accesses.emplace_back(&access, accessed_place(access)).second;
      if (!is_blind_update(access) || access.enclosing(Op::parallel_for) != body.owner ||
          !is_invariant(*access.reference(), body))
        return;
      auto same =
          std::ranges::find_if(found, [&](const Reduction& each) { return must_alias(each.place, place); });
      if (same == found.end() && found.size() == max_reductions) return;
      if (same == found.end()) same = found.insert(same, {place, combiner_of(access), {}});
      same->updates.push_back(&access);
    });
    // Delaying the updates must not show: all else that may reach the place has to commute with them.
    std::erase_if(found, [&](const Reduction& reduction) {
      return std::ranges::any_of(accesses, [&](const auto& other) {
        return may_alias(other.second, reduction.place) &&
               !(is_blind_update(*other.first) && combiner_of(*other.first) == reduction.combiner);
      });
    });
    return found;
  }

  void visit(Instruction& instruction) override {
    if (auto found = accumulators.find(&instruction); found != accumulators.end()) {
      accumulate(instruction, found->second);
      changed = true;
    } else if (instruction.op == Op::parallel_for &&
               ParallelLoop(instruction).is_inner() == takes_inner_loops) {
      reduce(instruction);
    } else {
      keep(instruction);
    }
  }

  void accumulate(const Instruction& update, Accumulator into) {
    auto [op, term] = reducible_change(update);
    term = widen(*this, term, into.type, combiner_of(update));
    Value* partial = load(term->type, into.partial);
    if (into.excess == nullptr) return store(into.partial, apply(op, partial, term));
    if (op == Op::fsub) term = -Real(*this, term);
    CompensatedSum sum = add_compensated(*this, {partial, load(term->type, into.excess)}, term);
    store(into.partial, sum.total);
    store(into.excess, sum.excess);
  }

  void reduce(Instruction& loop) {
    Region& body = loop.body();
    std::vector<Reduction> reductions = find_reductions(body);
    Values targets, partials, totals;
    Cloner cloner(*this);
    for (const Reduction& each : reductions)
      targets.push_back(recompute(cloner, body, each.updates[0]->reference()));
    insert(loop);
    inside(body, [&] {
      auto original = std::exchange(body.body, {});
      for (const Reduction& each : reductions) {
        Type type = total_type(each);
        Value* partial = partials.emplace_back(local(type.bytes()));
        store(partial, identity(each.combiner, type));
        Value* excess = may_drift(each, loop) ? local(type.bytes()) : nullptr;
        if (excess != nullptr) store(excess, real(type, 0));
        for (const Instruction* update : each.updates) accumulators[update] = {type, partial, excess};
        loop.immediates.push_back(static_cast<int64_t>(each.combiner));
        totals.push_back(function.add_result(loop, type));
      }
      body.body.insert(body.body.end(), original.begin(), original.end());
      for (size_t k = 0; k < totals.size(); ++k) body.yields.push_back(load(totals[k]->type, partials[k]));
    });
    rewrite(body);
    for (size_t k = 0; k < totals.size(); ++k) apply_total(reductions[k], targets[k], totals[k]);
  }

  void apply_total(const Reduction& reduction, Value* target, Value* total) {
    location = reduction.updates[0]->location;
    mode = FloatMode::fusable;
    function.module.remark(location, "this update is a reduction and needs no atomic");
    Type type = reduction.place.type;
    auto change = [&](Value* old) {
      return narrow(
          *this, apply(reduction.combiner, widen(*this, old, total->type, reduction.combiner), total), type);
    };
    // Other groups may have a total for the same place.
    const Instruction* local = reduction.place.local();
    bool is_contended =
        takes_inner_loops && (local == nullptr || local->enclosing(Op::parallel_for) == nullptr);
    auto update = [&] {
      if (!is_contended) return store(target, change(load(type, target)));
      if (type == total->type || !type.is_float())
        return void(atomic(reduction.combiner, target, narrow(*this, total, type)));
      Builder::update(type, target, change);
    };
    bool may_lose_identity = is_contended && type != total->type;
    if (!may_lose_identity && is_always_in_bounds(reduction.place, function.module)) return update();
    // If no iteration got as far as the update, its index may be out of bounds.
    Value* untouched = identity(reduction.combiner, total->type);
    Truth is_touched(*this, apply(total->type.is_float() ? Op::fne : Op::ne, total, untouched));
    if (reduction.combiner == Op::fadd && reduction.updates[0]->mode != FloatMode::fast)
      is_touched = is_touched | clears_sign(total, target);
    when(is_touched, update);
  }

  // A total of 0 changes a -0. A driver may also give one for no terms at all, so it proves no index.
  Truth clears_sign(Value* total, Value* target) {
    Int top(*this, total->type == f64 ? make(Op::high_word, i32, {total}) : bitcast(total, i32));
    return (top >= 0) & is_in_bounds(*this, place_of(target));
  }

  bool takes_inner_loops;
  std::vector<bool> used;
  std::map<const Instruction*, Accumulator> accumulators;
};

}  // namespace

bool form_reductions(Function& function) {
  // The total of an inner loop is an update by its group, which may be plain or a reduction in turn.
  bool has_inner = contains_op(function.body, Op::in_groups) && ReductionFormer(function, true).run();
  if (has_inner) {
    simplify(function);
    (function.module.options.optimizes != 0 ? demote_atomics : demote_wide_atomics)(function);
  }
  return ReductionFormer(function, false).run() || has_inner;
}

}  // namespace tic::passes

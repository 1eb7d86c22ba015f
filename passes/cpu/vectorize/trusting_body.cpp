#include "passes/cpu/vectorize/trusting_body.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/analysis/conditions.h"
#include "passes/analysis/induction.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// A position is that of an instruction directly in the body.
constexpr int on_entry = -1, never = INT32_MAX;
constexpr size_t max_stages = 8, max_tests = 256;
constexpr int64_t max_distance = 1 << 20;

// A counted loop around a check.
struct Sweep {
  Limit limit;
  bool has_extra_trip;  // the check comes before the exit
  Affine stride;        // of the index, for each unit of the counter

  bool operator==(const Sweep& other) const {
    return limit.exit == other.limit.exit && has_extra_trip == other.has_extra_trip && stride == other.stride;
  }
};

// All that decides whether, and how often, a check runs.
struct Way {
  std::vector<std::pair<Value*, bool>> conditions;
  std::vector<Sweep> sweeps;

  bool operator==(const Way&) const = default;
};

// Whenever the way is taken, base + each offset + each sweep's part is in range.
struct Test {
  Way way;
  Affine base;
  Value* limit;
  int64_t least, greatest;
};

bool changes_memory(const Instruction& instruction, const Region& body) {
  bool changes = instruction.has_any(writes) && !(instruction.reference()->made_by(Op::local) != nullptr &&
                                                  body.defines(*instruction.reference()));
  for (const Region& inner : instruction.regions)
    changes |=
        std::ranges::any_of(inner.body, [&](const Instruction* each) { return changes_memory(*each, body); });
  return changes;
}

// The `in_range` ops of which a condition is the "and", or its opposite.
void find_checks(Value* condition, std::set<Value*>& seen, Values& checks) {
  if (!seen.insert(condition).second) return;
  if (condition->made_by(Op::in_range) != nullptr) checks.push_back(condition);
  if (const Instruction* both = condition->made_by(Op::and_))
    for (Value* operand : both->operands) find_checks(operand, seen, checks);
}

class Planner {
 public:
  explicit Planner(const Region& body) : body(body) {
    for (const Instruction* each : body.body) positions.emplace(each, positions.size());
    deadline = static_cast<int>(
        std::ranges::find_if(body.body,
                             [&](const Instruction* each) { return changes_memory(*each, body); }) -
        body.body.begin());
    walk(body, [&](const Instruction& user) {
      for (const Value* check : checks_of(user))
        if (plan(user, *check->definition)) trusted[&user].insert(check);
    });
  }

  std::map<int, std::vector<Test>> stages;  // by the position that they follow
  std::unordered_map<const Instruction*, std::set<const Value*>> trusted;

 private:
  // After which position pure ops can compute the value.
  int readiness(const Value* value) {
    if (!body.defines(*value) || value->argument_of == &body) return on_entry;
    const Instruction* source = value->definition;
    if (source == nullptr) return never;
    if (!source->has_any(pure)) return source->parent == &body ? positions.at(source) : never;
    if (auto known = ready.find(value); known != ready.end()) return known->second;
    int latest = on_entry;
    for (const Value* operand : source->operands) latest = std::max(latest, readiness(operand));
    return ready[value] = latest;
  }

  int readiness(const Affine& form) {
    int latest = on_entry;
    form.all_values([&](const Value* each) { return latest = std::max(latest, readiness(each)), true; });
    return latest;
  }

  // A condition or an exit that cannot be known ahead might spare the access, and the test would fail for
  // nothing.
  bool plan(const Instruction& user, const Instruction& check) {
    Test test{.base = affine_of(check.left()), .limit = check.right()};
    int position = readiness(test.limit);
    for (const Instruction* at = &user; at->parent != &body; at = at->parent->owner) {
      const Instruction& owner = *at->parent->owner;
      if (owner.op == Op::if_) {
        test.way.conditions.emplace_back(owner.condition(), at->parent == &Branch(owner).then());
        position = std::max(position, readiness(owner.condition()));
        continue;
      }
      std::optional<Limit> limit = as_counted(owner);
      auto parts = limit && limit->bound->type == i32 ? test.base.split(limit->counter.value) : std::nullopt;
      if (!parts) return false;
      const auto& code = at->parent->body;
      test.way.sweeps.push_back(
          {*limit, std::ranges::find(code, at) < std::ranges::find(code, limit->exit), parts->first});
      test.base = parts->second;
      position = std::max(
          {position, readiness(parts->first), readiness(limit->counter.first), readiness(limit->bound)});
    }
    position = std::max(position, readiness(test.base));
    if (position >= deadline || (!stages.contains(position) && stages.size() == max_stages)) return false;
    test.least = test.greatest = static_cast<int64_t>(std::exchange(test.base.constant, 0));
    for (Test& other : stages[position]) {
      if (other.base != test.base || other.way != test.way || !is_same_value(other.limit, test.limit) ||
          std::abs(other.least - test.least) > max_distance)
        continue;
      other.least = std::min(other.least, test.least);
      other.greatest = std::max(other.greatest, test.greatest);
      return true;
    }
    if (stages[position].size() == max_tests) return false;
    stages[position].push_back(std::move(test));
    return true;
  }

  const Region& body;
  std::unordered_map<const Instruction*, int> positions;
  std::unordered_map<const Value*, int> ready;
  int deadline;
};

class Copier {
 public:
  Copier(Builder& b, const Region& body, const Planner& plan) : b(b), body(body), plan(plan) {}

  Values run(Value* index) {
    copy.bind(body.arguments[0], index);
    return copy_after(on_entry);
  }

 private:
  Values copy_after(int position) {
    auto stage = plan.stages.find(position);
    if (stage == plan.stages.end()) return copy_from(position + 1);
    auto fail_somewhere = [&](bool heeds_conditions) {
      Truth passes(b, b.truth(true));
      // Not `copy`, whose values must stay where the body has them.
      Cloner ahead(b, [&](Value* value) { return copy(value); });
      for (const Test& test : stage->second) passes = passes & holds(test, ahead, heeds_conditions);
      return Values{b.make(Op::any_lane, boolean, {b.invert(passes)})};
    };
    // Away from borders the conditions, which may differ from lane to lane, do not matter.
    Value* fails = fail_somewhere(false)[0];
    if (std::ranges::any_of(stage->second, [](const Test& test) { return !test.way.conditions.empty(); }))
      fails = b.make(
          Op::any_lane, boolean,
          b.branch(fails, [&] { return fail_somewhere(true); }, [&] { return Values{b.truth(false)}; }));
    auto give_up = [&] {
      Values nothing;
      for (const Value* share : body.yields) nothing.push_back(b.constant(share->type, 0));
      return joined(nothing, {b.truth(false)});
    };
    return b.branch(fails, give_up, [&] { return copy_from(position + 1); });
  }

  Values copy_from(int first) {
    for (int position = first; position < std::ssize(body.body); ++position) {
      copy_one(*body.body[position]);
      if (plan.stages.contains(position)) return copy_after(position);
    }
    return joined(copy(body.yields), {b.truth(true)});
  }

  Value* early(Value* value, Cloner& ahead) {
    const Instruction* source = value->definition;
    if (!body.defines(*value) || copy.is_bound(value) || ahead.is_bound(value)) return ahead(value);
    for (Value* operand : source->operands) early(operand, ahead);
    return ahead.clone(*source).result();
  }

  Int early(const Affine& form, Cloner& ahead) {
    Int sum(b, b.word(static_cast<int64_t>(form.constant)));
    for (const Term& term : form.terms) {
      Int part(b, b.word(static_cast<int64_t>(term.factor)));
      for (Value* value : term.product)
        if (value != nullptr) part = part * early(value, ahead);
      sum = sum + part;
    }
    return sum;
  }

  // If both ends are in range and the way between them is too short to wrap, all between are in range.
  Truth holds(const Test& test, Cloner& ahead, bool heeds_conditions) {
    constexpr int64_t far = int64_t{1} << 31;
    Truth is_taken(b, b.truth(true));
    for (auto [condition, truth] : test.way.conditions)
      if (heeds_conditions)
        is_taken = is_taken & (truth ? early(condition, ahead) : b.invert(early(condition, ahead)));
    Int start = early(test.base, ahead);
    Int below(b, b.constant(i64, test.least)), above(b, b.constant(i64, test.greatest));
    for (const Sweep& sweep : test.way.sweeps) {
      Limit limit = sweep.limit;
      limit.counter.first = early(limit.counter.first, ahead);
      limit.bound = early(limit.bound, ahead);
      Int trips = Int(b, build_trips(b, limit, limit.bound)) + (sweep.has_extra_trip ? 1 : 0);
      is_taken = is_taken & (trips > 0);
      if (sweep.stride.is(0)) continue;
      Int stride = early(sweep.stride, ahead);
      start = start + stride * limit.counter.first;
      Int reach = (stride * limit.step).resized(i64) * min(trips - 1, far);
      below = below + clamp(reach, -far, 0);
      above = above + clamp(reach, 0, far);
    }
    Value* limit = early(test.limit, ahead);
    Truth passes = Word(start + below.resized(i32)) < limit;
    if (test.least != test.greatest || !test.way.sweeps.empty()) {
      passes = passes & (Word(start + above.resized(i32)) < limit);
      passes = passes & (above - below < far);
    }
    return passes | !is_taken;
  }

  Value* condition_for(Value* condition, const std::set<const Value*>& trusted) {
    if (trusted.contains(condition)) return b.truth(true);
    if (Value* opposite = negated(condition)) {
      Value* inner = condition_for(opposite, trusted);
      return inner->is_constant() ? b.truth(inner->is(0)) : b.invert(inner);
    }
    const Instruction* both = condition->made_by(Op::and_);
    if (both == nullptr) return copy(condition);
    Value* first = condition_for(both->left(), trusted);
    Value* second = condition_for(both->right(), trusted);
    return first->is(1) ? second : second->is(1) ? first : b.apply(Op::and_, first, second);
  }

  void copy_one(const Instruction& instruction) {
    b.location = instruction.location;
    b.mode = instruction.mode;
    auto trusted = plan.trusted.find(&instruction);
    Values operands = copy(instruction.operands);
    if (trusted != plan.trusted.end()) {
      Value* condition = operands[0] = condition_for(instruction.condition(), trusted->second);
      if (condition->is_constant() && instruction.op == Op::select)
        return copy.bind(instruction.result(), operands[condition->is(0) ? 2 : 1]);
      if (condition->is_constant())
        return copy.bind(instruction.results, copy_region(Branch(instruction).arm(!condition->is(0))));
    }
    Instruction& made = b.emit(instruction.op, operands, instruction.immediates);
    for (size_t k = 0; k < made.regions.size(); ++k) {
      for (const Value* argument : instruction.regions[k].arguments)
        copy.bind(argument, b.function.add_argument(made.regions[k], argument->type));
      made.regions[k].yields = b.inside(made.regions[k], [&] { return copy_region(instruction.regions[k]); });
    }
    for (const Value* result : instruction.results)
      copy.bind(result, b.function.add_result(made, result->type));
  }

  Values copy_region(const Region& region) {
    for (const Instruction* each : region.body) copy_one(*each);
    return copy(region.yields);
  }

  Builder& b;
  const Region& body;
  const Planner& plan;
  Cloner copy{b};
};

void drop_unused(Region& region, std::set<const Value*>& used) {
  used.insert(region.yields.begin(), region.yields.end());
  std::vector<Instruction*> kept;
  for (Instruction* each : region.body | std::views::reverse) {
    if (each->has_any(pure) && !used.contains(each->result())) continue;
    for (Region& inner : each->regions) drop_unused(inner, used);
    used.insert(each->operands.begin(), each->operands.end());
    kept.push_back(each);
  }
  region.body.assign(kept.rbegin(), kept.rend());
}

}  // namespace

Values checks_of(const Instruction& user) {
  if (user.op != Op::if_ && user.op != Op::select) return {};
  std::set<Value*> seen;
  Values checks;
  Value* opposite = negated(user.condition());
  find_checks(opposite != nullptr ? opposite : user.condition(), seen, checks);
  return checks;
}

const Region* build_trusting_body(Function& function, const Instruction& loop) {
  bool has_checks = false;
  walk(loop.body(), [&](const Instruction& each) { has_checks |= !checks_of(each).empty(); });
  if (!has_checks) return nullptr;
  Planner plan(loop.body());
  if (plan.trusted.empty()) return nullptr;
  Region& body = function.create(Op::parallel_for)->body();
  body.owner->parent = loop.parent;
  Builder b(function);
  b.location = loop.location;
  body.yields =
      b.inside(body, [&] { return Copier(b, loop.body(), plan).run(function.add_argument(body, i32)); });
  // Each guard's branch had its own copy of an index.
  merge_common_in(function, body);
  drop_unused(body);
  return &body;
}

void drop_unused(Region& body) {
  std::set<const Value*> used;
  drop_unused(body, used);
}

}  // namespace tic::passes

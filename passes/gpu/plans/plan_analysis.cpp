#include "passes/gpu/plans/plan_analysis.h"

#include <algorithm>
#include <ranges>

#include "passes/analysis/induction.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int max_recomputed = 128;

}  // namespace

PlanAnalysis::PlanAnalysis(const Function& kernel) {
  number(kernel.body);
  // Values start on the host and only ever move to the device.
  for (size_t before = SIZE_MAX; before != on_device.size();) {
    before = on_device.size();
    classify(kernel.body, false);
  }
  find_users(kernel.body);
}

// Returns whether the region holds a `for_groups`.
bool PlanAnalysis::number(const Region& region) {
  bool found = false;
  for (const Instruction* instruction : region.body) {
    int position = static_cast<int>(positions.size());
    positions[instruction].first = position;
    if (instruction->has_any(writes))
      write_positions[storage_key(Access(*instruction).storage())].push_back(position);
    for (const Region& inner : instruction->regions)
      if (number(inner) && instruction->op != Op::parallel_for) spanning.insert(instruction);
    positions[instruction].last = static_cast<int>(positions.size()) - 1;
    found |=
        instruction->op == Op::for_groups || instruction->op == Op::parallel_for || spans_tasks(*instruction);
  }
  return found;
}

void PlanAnalysis::inherit(const Values& targets, const Values& sources) {
  for (size_t k = 0; k < targets.size(); ++k)
    if (!is_on_host(sources[k])) on_device.insert(targets[k]);
}

// The host also runs code that a device condition skips, where a loop might never end.
bool PlanAnalysis::suits_host(Instruction& instruction, bool may_be_skipped) const {
  bool suits = true;
  auto consider = [&](const Instruction& each) {
    suits &= each.has_any(on_host) || each.op == Op::if_ || each.op == Op::break_if ||
             (each.op == Op::loop && !may_be_skipped);
  };
  consider(instruction);
  for (const Region& inner : instruction.regions) walk(inner, consider);
  return suits &&
         std::ranges::all_of(free_values(instruction), [&](const Value* each) { return is_on_host(each); });
}

void PlanAnalysis::classify(const Region& region, bool may_be_skipped) {
  for (Instruction* instruction : region.body) {
    const Values &operands = instruction->operands, &results = instruction->results;
    if (!spans_tasks(*instruction)) {
      if (!suits_host(*instruction, may_be_skipped)) on_device.insert(results.begin(), results.end());
    } else if (instruction->op == Op::if_) {
      if (!is_on_host(instruction->condition())) on_device.insert(results.begin(), results.end());
      for (const Region& arm : instruction->regions) {
        classify(arm, may_be_skipped || !is_on_host(instruction->condition()));
        inherit(results, arm.yields);
      }
    } else {
      const Region& body = instruction->body();
      inherit(body.arguments, operands);
      classify(body, may_be_skipped);
      inherit(body.arguments, body.yields);
      for (const Instruction* exit : exits_of(*instruction)) inherit(results, exit->values());
    }
  }
}

bool PlanAnalysis::ends_when_skipped(const Instruction& loop) const {
  // A device exit is taken when the loop is skipped. Otherwise a counter must move towards its bound.
  auto is_on_device = [&](const Instruction* exit) { return !is_on_host(exit->condition()); };
  auto is_reached = [&](const Limit& limit) {
    return limit.stop != Limit::Stop::exactly_at && is_invariant(*limit.bound, loop.body());
  };
  return std::ranges::any_of(exits_of(loop), is_on_device) ||
         std::ranges::any_of(limits_of(loop), is_reached);
}

bool PlanAnalysis::is_unchanged(const Instruction& read, const Instruction& user) const {
  auto found = write_positions.find(storage_key(Access(read).storage()));
  if (found == write_positions.end()) return true;
  int last = positions.at(&user).last;
  // In a loop that the read is outside of, later writes come before the user's next trip.
  for (const Instruction* loop = user.enclosing(Op::loop); loop != nullptr; loop = loop->enclosing(Op::loop))
    if (!loop->body().contains(read)) last = positions.at(loop).last;
  auto next_write = std::ranges::upper_bound(found->second, positions.at(&read).first);
  return next_write == found->second.end() || *next_write > last;
}

void PlanAnalysis::note_use(const Values& values, const Instruction* groups) {
  for (const Value* value : values)
    if (auto [entry, is_new] = only_users.emplace(value, groups); entry->second != groups)
      entry->second = nullptr;
}

// Backwards, so that a value's users are known before its definition is reached.
void PlanAnalysis::find_users(const Region& region) {
  note_use(region.yields, nullptr);
  for (Instruction* instruction : std::views::reverse(region.body)) {
    if (spans_tasks(*instruction)) {
      note_use(instruction->operands, nullptr);
      for (const Region& inner : instruction->regions) find_users(inner);
    } else if (instruction->op == Op::for_groups) {
      note_use(instruction->operands, nullptr);
      note_use(free_values(*instruction), instruction);
    } else if (!instruction->has_any(pure) && instruction->op != Op::read) {
      note_use(free_values(*instruction), nullptr);
    } else if (auto found = only_users.find(instruction->result()); found != only_users.end()) {
      const Instruction* groups = found->second;
      note_use(instruction->operands,
               groups != nullptr && is_cheap_at(instruction->result(), *groups) ? groups : nullptr);
    }
  }
}

bool PlanAnalysis::can_recompute(const Value* value, const Instruction& user) const {
  auto found = only_users.find(value);
  bool is_shared = found != only_users.end() && found->second == nullptr;
  if (is_shared && value->definition != nullptr && value->definition->has_any(rounds)) return false;
  return is_cheap_at(value, user);
}

bool PlanAnalysis::is_cheap_at(const Value* value, const Instruction& user) const {
  int budget = max_recomputed;
  return is_cheap_at(value, user, budget);
}

bool PlanAnalysis::is_cheap_at(const Value* value, const Instruction& user, int& budget) const {
  const Instruction* source = value->definition;
  if (source == nullptr || --budget < 0 || source->op == Op::argument) return false;
  if (is_on_host(value) && source->has_any(involves_floats | divides)) return false;
  if (!source->has_any(pure) && !(source->op == Op::read && is_unchanged(*source, user))) return false;
  return std::ranges::all_of(source->operands, [&](const Value* operand) {
    bool is_in_frame = operand->definition == nullptr || spans_tasks(*operand->definition);
    return is_on_host(operand) || is_in_frame || is_cheap_at(operand, user, budget);
  });
}

}  // namespace tic::passes

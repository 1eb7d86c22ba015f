#include "passes/gpu/plan_analysis.h"

#include <algorithm>
#include <ranges>

#include "ir/builder.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int max_recomputed = 128;

bool involves_floats(Op op) { return info(op).operands.starts_with('f') || info(op).results == "F"; }

bool may_differ_by_task(Op op) {
  return op == Op::fadd || op == Op::fsub || op == Op::fmul || op == Op::fdiv || op == Op::sqrt;
}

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
      write_positions[storage_key(*instruction->operands[0]->definition)].push_back(position);
    for (const Region& inner : instruction->regions)
      if (number(inner)) spanning.insert(instruction);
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
      if (!is_on_host(operands[0])) on_device.insert(results.begin(), results.end());
      for (const Region& arm : instruction->regions) {
        classify(arm, may_be_skipped || !is_on_host(operands[0]));
        inherit(results, arm.yields);
      }
    } else {
      const Region& body = instruction->regions[0];
      inherit(body.arguments, operands);
      classify(body, may_be_skipped);
      inherit(body.arguments, body.yields);
      for (const Instruction* exit : exits_of(*instruction)) inherit(results, tail(exit->operands, 1));
    }
  }
}

bool PlanAnalysis::ends_when_skipped(const Instruction& loop) const {
  const Region& body = loop.regions[0];
  auto constant_step = [&](const Value* counter) -> int64_t {
    auto found = std::ranges::find(body.arguments, counter);
    const Instruction* next = found != body.arguments.end()
                                  ? body.yields[found - body.arguments.begin()]->made_by(Op::add)
                                  : nullptr;
    return next != nullptr && next->operands[0] == counter && next->operands[1]->is_constant()
               ? next->operands[1]->signed_bits()
               : 0;
  };
  // A device exit is taken when the loop is skipped. Otherwise a counter must move towards its bound.
  std::function<bool(const Value*)> comes_true = [&](const Value* condition) {
    const Instruction* test = condition->definition;
    if (test == nullptr) return false;
    if (test->op == Op::or_) return std::ranges::any_of(test->operands, comes_true);
    if (test->op != Op::slt && test->op != Op::sle && test->op != Op::ult && test->op != Op::ule)
      return false;
    const Value *low = test->operands[0], *high = test->operands[1];
    return (constant_step(high) > 0 && is_invariant(*low, body)) ||
           (constant_step(low) < 0 && is_invariant(*high, body));
  };
  return std::ranges::any_of(exits_of(loop), [&](const Instruction* exit) {
    return !is_on_host(exit->operands[0]) || comes_true(exit->operands[0]);
  });
}

bool PlanAnalysis::is_unchanged(const Instruction& read, const Instruction& user) const {
  auto found = write_positions.find(storage_key(*read.operands[0]->definition));
  if (found == write_positions.end()) return true;
  int last = positions.at(&user).last;
  // In a loop that the read is outside of, later writes come before the user's next trip.
  for (const Instruction* loop = user.enclosing(Op::loop); loop != nullptr; loop = loop->enclosing(Op::loop))
    if (!loop->regions[0].contains(read)) last = positions.at(loop).last;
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
  if (is_shared && value->definition != nullptr && may_differ_by_task(value->definition->op)) return false;
  return is_cheap_at(value, user);
}

bool PlanAnalysis::is_cheap_at(const Value* value, const Instruction& user) const {
  int budget = max_recomputed;
  return is_cheap_at(value, user, budget);
}

bool PlanAnalysis::is_cheap_at(const Value* value, const Instruction& user, int& budget) const {
  const Instruction* source = value->definition;
  if (source == nullptr || --budget < 0 || source->op == Op::argument) return false;
  if (is_on_host(value) && involves_floats(source->op)) return false;
  if (!source->has_any(pure) && !(source->op == Op::read && is_unchanged(*source, user))) return false;
  return std::ranges::all_of(source->operands, [&](const Value* operand) {
    bool is_in_frame = operand->definition == nullptr || spans_tasks(*operand->definition);
    return is_on_host(operand) || is_in_frame || is_cheap_at(operand, user, budget);
  });
}

}  // namespace tic::passes

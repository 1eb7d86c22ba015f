#include "passes/gradients/analysis/meetings.h"

#include <algorithm>

#include "passes/support/marks.h"

namespace tic::passes {
using namespace ir;

Meetings::Meetings(const Region& region) {
  walk(region, [&](const Instruction& instruction) { note(instruction); });
  for (bool changed = true; changed;) changed = spread(region);
  walk(region, [&](const Instruction& instruction) {
    if (!has(instruction)) return;
    all.push_back(&instruction);
    flows.trace(instruction.result(), needed, [&](const Value* value) { return passed_on(value).any(); });
  });
}

bool Meetings::has(const Instruction& instruction) const {
  if (instruction.op != Op::fmul && instruction.op != Op::fdiv && instruction.op != Op::sqrt) return false;
  Involvement result = own(instruction.result());
  if (!result.on_values || result.axes == 0) return false;
  if (instruction.op == Op::sqrt) return passed_on(instruction.operand()).any();
  return passed_on(instruction.right()).any() &&
         (instruction.op == Op::fdiv || passed_on(instruction.left()).any());
}

Values Meetings::factors_from(const Value* value) const {
  ValueSet reached;
  flows.spread(value, reached, [&](const Value* next) { return own(next).axes == 0; });
  Values factors;
  for (const Instruction* meeting : all)
    for (Value* operand : meeting->operands)
      if (reached.erase(operand) != 0) factors.push_back(operand);
  return factors;
}

void Meetings::note(const Instruction& instruction) {
  if (instruction.op == Op::loop)
    kept.insert(Loop(instruction).next().begin(), Loop(instruction).next().end());
  if (is_place_access(instruction)) {
    if (!accessed_place(instruction).type.is_float()) return;
    kept.insert(written_value(instruction));
    flows.add_access(instruction);
  } else if (is_stop(instruction)) {
    // A stopped factor still changes with the values.
    flows.connect(instruction.value(), instruction.result());
  } else if (instruction.op != Op::derive || mark_of(*instruction.result()) != Mark::whole) {
    flows.add(instruction);
  }
}

// In program order, so that a value is found to be rebuilt before its uses are looked at.
bool Meetings::spread(const Region& region) {
  bool changed = false;
  auto update = [&](const Value* value) {
    Involvement next = from_sources(value);
    if (next.any()) changed |= next != std::exchange(involvements[value], next);
  };
  for (const Instruction* instruction : region.body) {
    for (const Region& inner : instruction->regions) {
      std::ranges::for_each(inner.arguments, update);
      changed |= spread(inner);
    }
    if (is_place_access(*instruction) && accessed_place(*instruction).type.is_float())
      update(flows.cell_of(*instruction));
    std::ranges::for_each(instruction->results, update);
  }
  return changed;
}

Involvement Meetings::from_sources(const Value* value) const {
  if (mark_of(*value) == Mark::split) return {true, 0};
  if (mark_of(*value) == Mark::turn) return {false, 1};
  Involvement sum = own(value);
  int factors = 0;
  for (const Value* source : flows.sources_of(value)) {
    Involvement each = passed_on(source);
    sum = {sum.on_values || each.on_values, std::max(sum.axes, each.axes)};
    factors += each.axes;
  }
  if (value->made_by(Op::fmul) != nullptr) sum.axes = std::clamp(factors, sum.axes, 2);
  if (value->definition != nullptr && is_stop(*value->definition)) sum.axes = 0;
  return sum;
}

Involvement Meetings::own(const Value* value) const {
  auto found = involvements.find(value);
  return found != involvements.end() ? found->second : Involvement{};
}

// What has the values and two axes in it, and is kept for later, is taken to be rebuilt. Otherwise all of a
// simulation's state would depend on the parts.
Involvement Meetings::passed_on(const Value* value) const {
  Involvement found = own(value);
  return found == Involvement{true, 2} && kept.contains(value) ? Involvement{} : found;
}

}  // namespace tic::passes

#include "passes/gradients/analysis/slice.h"

#include <algorithm>

#include "passes/gradients/rules.h"

namespace tic::passes {
using namespace ir;
namespace {

size_t position_in(const Values& values, const Value& value) {
  return std::ranges::find(values, &value) - values.begin();
}

}  // namespace

void Order::number(const Region& region) {
  for (const Instruction* instruction : region.body) {
    int position = static_cast<int>(spans.size());
    spans[instruction].first = position;
    for (const Region& inner : instruction->regions) number(inner);
    spans[instruction].second = static_cast<int>(spans.size()) - 1;
  }
}

Slice::Slice(const Touches& touches, const Order& order, const Region& region, bool repeats)
    : touches(touches), order(order), region(region), repeats(repeats) {
  walk(region, [&](const Instruction& instruction) {
    if (!Touches::is_write(instruction)) return;
    if (std::optional<Touch> write = touches.of(instruction)) unkept_writes[write->unit].push_back(*write);
  });
}

void Slice::add(const Instruction& instruction) {
  keep(instruction);
  settle();
}

void Slice::add(const Value* value) {
  pending.push_back(value);
  settle();
}

void Slice::add_for_adjoint(const Activity& activity) {
  walk(region, [&](const Instruction& instruction) {
    if (!activity.has_work(instruction)) return;
    if (!instruction.regions.empty() && instruction.op != Op::update) return keep(instruction);
    if (is_place_access(instruction) || is_deactivation(instruction))
      pending.push_back(instruction.reference());
    for (size_t k = 0; k < instruction.operands.size(); ++k)
      if (has_derivative(instruction, k) && activity.is_active(instruction.operands[k]))
        for (const Value* input : partial_inputs(instruction, k)) pending.push_back(input);
  });
  settle();
}

void Slice::add_everything() {
  walk(region, [&](const Instruction& instruction) {
    if (instruction.has_any(writes | effect)) keep(instruction);
  });
  settle();
}

bool Slice::reads_from(const Touch& write) const {
  return std::ranges::any_of(needed_reads, [&](const Touch& read) { return may_feed(write, read); });
}

void Slice::settle() {
  while (!pending.empty()) {
    const Value* value = pending.back();
    pending.pop_back();
    if (!value->is_constant() && needed.insert(value).second && region.defines(*value)) need_sources(*value);
  }
}

void Slice::need_sources(const Value& value) {
  if (const Region* inner = value.argument_of) {
    if (inner->owner->op != Op::loop || (inner == &region && !repeats)) return;
    Loop loop(*inner->owner);
    size_t k = position_in(loop.carried(), value);
    pending.insert(pending.end(), {loop.next()[k], loop.initial()[k]});
    return;
  }
  const Instruction& source = *value.definition;
  keep(source);
  size_t k = position_in(source.results, value);
  if (source.op == Op::if_)
    for (const Region& arm : source.regions) pending.push_back(arm.yields[k]);
  if (source.op == Op::loop)
    for (const Instruction* exit : exits_of(source)) pending.push_back(Exit(*exit).result(k));
  if (Touches::is_read(source)) need_read(source);
}

void Slice::keep(const Instruction& instruction) {
  if (!kept.insert(&instruction).second) return;
  if (instruction.parent != &region) keep(*instruction.parent->owner);
  if (instruction.op == Op::loop) {
    for (const Instruction* exit : exits_of(instruction)) pending.push_back(exit->condition());
    return;
  }
  pending.insert(pending.end(), instruction.operands.begin(), instruction.operands.end());
  if (instruction.op == Op::update) pending.push_back(instruction.body().yields[0]);
  // An atomic that runs again must start from the same value, and so must an append.
  if (Touches::is_read(instruction) && Touches::is_write(instruction) &&
      !needed.contains(instruction.result()))
    need_read(instruction);
}

void Slice::need_read(const Instruction& instruction) {
  std::optional<Touch> read = touches.of(instruction);
  if (!read) return;
  needed_reads.push_back(*read);
  // In a loop, later writes come before the next trip. A local of the loop's own lasts only one.
  int until = order.first(instruction);
  auto outlasts = [&](const Region& body) {
    return read->place.local() == nullptr || !body.defines(*read->place.root);
  };
  for (const Region* at = instruction.parent; at != &region; at = at->owner->parent)
    if (at->owner->op == Op::loop && outlasts(*at)) until = order.last(*at->owner);
  if (repeats && outlasts(region)) until = INT32_MAX;
  std::vector<Touch> found;
  std::erase_if(unkept_writes[read->unit], [&](const Touch& write) {
    bool feeds = order.first(*write.instruction) <= until && may_feed(write, *read);
    if (feeds) found.push_back(write);
    return feeds;
  });
  for (const Touch& write : found) keep(*write.instruction);
}

}  // namespace tic::passes

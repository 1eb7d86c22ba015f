#include <algorithm>

#include "passes/analysis/iterations.h"
#include "passes/gradients/normalize.h"
#include "passes/gradients/slice.h"

namespace tic::passes {
using namespace ir;
namespace {

[[noreturn]] void refuse(const Instruction& at, const std::string& cause,
                         const Instruction* other = nullptr) {
  std::vector<Diagnostic> report{{Severity::error, at.location, "this has no defined derivative: " + cause}};
  if (other != nullptr)
    report.push_back({Severity::note, other->location, "the other iteration writes it here"});
  throw SourceError(std::move(report));
}

// Whether a condition only keeps the loop's indices from a border, and so lets neighbours through together.
bool is_border_test(const Value* condition, const Region& body) {
  const Instruction* test = condition->definition;
  if (is_invariant(*condition, body)) return true;
  if (test == nullptr) return false;
  auto all = [&](auto holds) { return std::ranges::all_of(test->operands, holds); };
  if (test->op == Op::and_ || test->op == Op::or_ || test->op == Op::xor_)
    return all([&](const Value* each) { return is_border_test(each, body); });
  if (test->op == Op::visits) return true;
  return test->op >= Op::eq && test->op <= Op::ule && all([&](Value* each) {
           return split_shift(each).first->argument_of == &body || is_invariant(*each, body);
         });
}

// Whether the access runs in every iteration, or with `but_borders` in all but those near a border.
bool runs_throughout(const Instruction& access, const Region& body, bool but_borders) {
  for (const Region* at = access.parent; at != &body; at = at->owner->parent) {
    if (at->owner->op != Op::if_) continue;
    const Value* condition = at->owner->operands[0];
    if (!but_borders || !is_border_test(condition, body)) return false;
    // Only `==` and `!=` can single out one index.
    const Instruction* test = condition->definition;
    if (test != nullptr && test->op == (at == at->owner->regions.data() ? Op::eq : Op::ne)) return false;
  }
  return true;
}

// Whether the read is of what a neighbouring iteration writes.
bool is_shifted(const Place& read, const Place& write, const Instruction& loop) {
  const Values& axes = loop.regions[0].arguments;
  bool differs = false;
  for (size_t k = 0; k < write.indices.size(); ++k) {
    if (read.indices[k] == write.indices[k]) continue;
    auto [base, shift] = split_shift(read.indices[k]);
    auto [written_base, written_shift] = split_shift(write.indices[k]);
    auto axis = std::ranges::find(axes, base);
    if (base != written_base || axis == axes.end()) return false;
    // Without a known extent, a long shift is more likely a copy from one half to the other.
    constexpr int64_t stencil_reach = 3;
    if (std::abs(shift - written_shift) >= extent_of(loop, axis - axes.begin()).value_or(stencil_reach))
      return false;
    differs |= shift != written_shift;
  }
  return differs;
}

bool surely_race(const Touch& read, const Touch& write, const Instruction& loop, const Module& module) {
  const Region& body = loop.regions[0];
  if (read.is_structure || write.is_structure || !may_feed(write, read) || !write.place.steps.empty() ||
      !read.place.steps.empty() || !runs_throughout(*write.instruction, body, true) ||
      !runs_throughout(*read.instruction, body, true))
    return false;
  if (is_atomic_access(*write.instruction) && is_invariant(*write.instruction->operands[0], body))
    return must_alias(read.place, write.place);
  return is_shifted(read.place, write.place, loop) ||
         (read.place.indices != write.place.indices && runs_throughout(*write.instruction, body, false) &&
          covers_storage(write.place, loop, module));
}

void check_loop(const Instruction& loop, const Touches& touches, const Order& order, const Activity& activity,
                const Module& module) {
  const Region& body = loop.regions[0];
  Slice slice(touches, order, body);
  slice.add_for_adjoint(activity);
  std::vector<Touch> written = touches.writes_in(loop);
  walk(body, [&](const Instruction& instruction) {
    std::optional<Touch> touch = Touches::is_read(instruction) ? touches.of(instruction) : std::nullopt;
    if (!touch || (!slice.needs(instruction.result()) && !activity.is_active(instruction.result()))) return;
    if (instruction.op == Op::extend_list && !keep_apart(touch->place, touch->place, loop))
      refuse(instruction,
             "the order of the iterations decides where in the list this goes; append an index, and "
             "keep the values in a field of their own");
    if (is_atomic_access(instruction))
      refuse(instruction,
             "the order of the iterations decides what this atomic returns; use its result only for "
             "integers that this loop stores");
    for (const Touch& write : written)
      if (surely_race(*touch, write, loop, module))
        refuse(instruction,
               "another iteration of this parallel loop writes what it reads; write to a second field",
               write.instruction);
  });
}

}  // namespace

bool all_iterations_meet(const Instruction& update, const Instruction& other, const Instruction& loop) {
  const Region& body = loop.regions[0];
  return is_place_access(other) && is_invariant(*update.operands[0], body) &&
         must_alias(accessed_place(update), accessed_place(other)) && runs_throughout(update, body, true) &&
         runs_throughout(other, body, true);
}

void refuse_races(const Function& kernel, const Instruction& root, const Activity& activity) {
  Touches touches(kernel);
  Order order(root.regions[0]);
  walk(root.regions[0], [&](const Instruction& instruction) {
    if (instruction.op == Op::parallel_for) check_loop(instruction, touches, order, activity, kernel.module);
    if (!is_place_access(instruction) || !is_atomic_access(instruction) || !activity.takes_part(instruction))
      return;
    if (!is_sum(instruction) || activity.is_active(instruction.result()))
      refuse(instruction,
             "the order of the iterations decides what this update does; add to the element, or give "
             "each iteration its own");
  });
}

}  // namespace tic::passes

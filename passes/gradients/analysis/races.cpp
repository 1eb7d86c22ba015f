#include <algorithm>

#include "passes/analysis/affine.h"
#include "passes/analysis/races/races.h"
#include "passes/gradients/analysis/refusals.h"
#include "passes/gradients/analysis/slice.h"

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

[[noreturn]] void refuse_read(const Instruction& read, const Instruction& write) {
  refuse(read, "another iteration of this parallel loop writes what it reads; write to a second field",
         &write);
}

// Whatever an index from data is, some iteration writes that element. Only a derivative is refused for this:
// the index might always be the iteration's own.
bool reads_what_all_write(const Touch& read, const Touch& write, const Instruction& loop,
                          const Module& module) {
  return !read.is_structure && !write.is_structure && may_feed(write, read) && write.place.steps.empty() &&
         read.place.steps.empty() && write.instruction->parent == &loop.body() &&
         read.instruction->parent == &loop.body() && covers_storage(write.place, loop, module) &&
         !std::ranges::equal(read.place.indices, write.place.indices, is_same_value);
}

bool is_own_list(const Touch& append, const Instruction& loop) {
  Use use{append.instruction, append.place};
  use.place.type = i32;  // of its length
  Ranges ranges;
  return Iterations(ranges, loop).between(use, use).is_distinct();
}

void check_loop(const Instruction& loop, const Touches& touches, const Order& order, const Activity& activity,
                const Module& module) {
  const Region& body = loop.body();
  Slice slice(touches, order, body);
  slice.add_for_adjoint(activity);
  std::vector<Touch> written = touches.writes_in(loop);
  walk(body, [&](const Instruction& instruction) {
    std::optional<Touch> touch = Touches::is_read(instruction) ? touches.of(instruction) : std::nullopt;
    if (!touch || (!slice.needs(instruction.result()) && !activity.is_active(instruction.result()))) return;
    if (instruction.op == Op::extend_list && !is_own_list(*touch, loop))
      refuse(instruction,
             "the order of the iterations decides where in the list this goes; append an index, and "
             "keep the values in a field of their own");
    if (is_atomic_access(instruction))
      refuse(instruction,
             "the order of the iterations decides what this atomic returns; use its result only for "
             "integers that this loop stores");
    for (const Touch& write : written)
      if (reads_what_all_write(*touch, write, loop, module)) refuse_read(instruction, *write.instruction);
  });
}

}  // namespace

bool all_iterations_meet(const Instruction& update, const Instruction& other, const Instruction& loop) {
  const Region& body = loop.body();
  return is_place_access(other) && is_invariant(*update.reference(), body) &&
         must_alias(accessed_place(update), accessed_place(other)) && update.parent == &body &&
         other.parent == &body;
}

void refuse_shown_races(const Function& kernel, const Instruction& root, const Activity& activity) {
  Touches touches(kernel);
  Order order(root.body());
  Ranges ranges;
  for (const Instruction* loop : find_all(root.body(), Op::parallel_for)) {
    std::vector<Race> races = find_races(ranges, *loop, kernel.module);
    // `expand_nonlinear_reductions` knows which looks at the extreme so far are harmless.
    std::erase_if(races, [](const Race& race) {
      return race.write->op == Op::atomic &&
             (race.write->combiner() == Op::fmin || race.write->combiner() == Op::fmax);
    });
    if (races.empty()) continue;
    Slice slice(touches, order, loop->body());
    slice.add_for_adjoint(activity);
    for (const Race& race : races)
      if (slice.needs(race.read->result()) || activity.is_active(race.read->result()))
        refuse_read(*race.read, *race.write);
  }
}

void refuse_races(const Function& kernel, const Instruction& root, const Activity& activity) {
  Touches touches(kernel);
  Order order(root.body());
  walk(root.body(), [&](const Instruction& instruction) {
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

// Once the driver's budget is spent, every loop ends after its first trip. So a later loop that should make
// a few trips tells whether an earlier one was cut, and the loops themselves pay nothing.
#include <algorithm>
#include <ranges>
#include <set>

#include "ir/activity.h"
#include "ir/arithmetic.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/grids/costs.h"
#include "passes/gpu/workarounds/veil.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// A little under the budget.
constexpr int64_t safe_trips = 65000;
// Not two: a driver may peel one trip, and compute the count of a further one after the loop.
constexpr int64_t probe_trips = 8;
// A loop with fewer is not the one to blame.
constexpr int64_t suspect_trips = 4096;

Message cut_loop_message(Location location) {
  return {
      .kind = Message::Kind::pool,
      .location = location,
      .text = {
          "the driver cut this loop short: before version 25, Mesa's software drivers end all loops once an "
          "invocation has made 65,535 trips in total; use a newer Mesa or another device, or do fewer trips "
          "in each iteration of a parallel loop and in each stretch of serial code, such as a loop that "
          "--exact runs one iteration at a time"}};
}

Value* fault_of(Builder& b) { return b.field(b.function.module.internal_field(FieldRole::fault, 4)); }

void fail_if_spent(Builder& b, int64_t message) {
  // So that the driver cannot unroll the loop.
  Word wanted = Word(b, hidden_zero(b)) + probe_trips;
  Value* made = b.loop({b.word(0)}, [&](const Values& before) {
    Word trips = Word(b, before[0]) + 1;
    b.break_if(wanted <= trips, {trips});
    return Values{trips};
  })[0];
  b.when(Word(b, made) < probe_trips,
         [&] { b.rmw(Op::umax, fault_of(b), b.word(0), 0, b.word(message + 1)); });
}

// The outermost long loops of the source. Those that `form_grids` made have the task's own location.
void find_suspects(const Function& task, const Region& region, Costs& costs,
                   std::vector<Instruction*>& found) {
  for (Instruction* instruction : region.body) {
    if (instruction->op != Op::loop || !instruction->location || instruction->location == task.location) {
      for (const Region& inner : instruction->regions) find_suspects(task, inner, costs, found);
    } else if (costs.trips(*instruction)->signed_bits() >= suspect_trips) {
      if (!found.empty() && found.back()->location.line == instruction->location.line) found.pop_back();
      found.push_back(instruction);
    }
  }
}

// Returns whether the task needed it.
bool watch(Function& task, const std::function<int64_t(Location)>& message_at) {
  Builder b(task);
  Costs costs(b);
  if (costs.trips(task.body)->signed_bits() < safe_trips && !costs.has_counted_retries) return false;
  std::vector<Instruction*> suspects;
  find_suspects(task, task.body, costs, suspects);
  // The last test is at the task's end, where it covers every loop.
  b.location = suspects.empty() ? task.location : suspects.back()->location;
  if (!suspects.empty()) suspects.pop_back();
  fail_if_spent(b, message_at(b.location));
  std::map<const Instruction*, int64_t> messages;
  for (const Instruction* loop : std::views::reverse(suspects)) messages[loop] = message_at(loop->location);
  expand_each(task, [&](Rewriter& rewriter, Instruction& loop) {
    if (!messages.contains(&loop)) return false;
    rewriter.insert(loop);
    fail_if_spent(rewriter, messages.at(&loop));
    return true;
  });
  return true;
}

// After a cut, a loop that the host runs might never see its exit. The task before each read-back writes the
// flag that ends or skips such a loop.
void end_host_loops(Function& plan, int64_t first_message) {
  Function* latest = nullptr;
  walk(plan.body, [&](const Instruction& step) {
    if (step.op == Op::dispatch) latest = plan.module.functions[step.callee()].get();
    if (step.op != Op::read_back || latest == nullptr) return;
    Builder b(*latest);
    b.location = step.location;
    b.when(Word(b, b.read(i32, fault_of(b), b.word(0), 0)) > first_message,
           [&] { b.write(frame_of(b), b.word(0), step.offset(), b.word(1)); });
  });
}

}  // namespace

// The highest number wins, so going backwards lets the first loop that was cut be the one that is named.
bool report_cut_loops(Module& module) {
  std::set<int64_t> messages;
  auto message_at = [&](Location location) {
    return *messages.insert(module.message_id(cut_loop_message(location))).first;
  };
  std::vector<Function*> plans = module.functions_of(FunctionKind::plan), watched;
  for (Function* plan : std::views::reverse(plans)) {
    note_function(*plan);
    std::vector<Instruction*> dispatches = dispatches_of(*plan);
    bool may_be_cut = false;
    for (const Instruction* dispatch : std::views::reverse(dispatches)) {
      Function& task = *module.functions[dispatch->callee()];
      if (!watch(task, message_at)) continue;
      may_be_cut = true;
      for (Function* variant : variants_of(task))
        if ((variant->features & sound_driver) == 0) watch(*variant, message_at);
    }
    if (may_be_cut) watched.push_back(plan);
  }
  for (Function* plan : watched) end_host_loops(*plan, *messages.begin());
  return !watched.empty();
}

}  // namespace tic::passes

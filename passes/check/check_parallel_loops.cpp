#include <cmath>
#include <set>

#include "ir/activity.h"
#include "ir/views.h"
#include "passes/analysis/conditions.h"
#include "passes/analysis/own_indices.h"
#include "passes/analysis/place.h"
#include "passes/analysis/ranges.h"
#include "passes/check/check.h"

namespace tic::passes {
using namespace ir;
namespace {

std::string remedy_for(const Value& assigned) {
  switch (assigned.definition != nullptr ? assigned.definition->op : Op::second) {
    case Op::smax:
    case Op::umax:
    case Op::fmax: return "use atomic_max(variable, value)";
    case Op::smin:
    case Op::umin:
    case Op::fmin: return "use atomic_min(variable, value)";
    default:
      return "use a compound assignment such as '+=' or an atomic_ function, or declare it inside the loop";
  }
}

// No machine would finish more. A loop over a sparse field may have such bounds, but skips most indices.
void check_iterations(const Instruction& loop) {
  constexpr int max_doublings = 48;
  double iterations = 1;
  for (size_t axis = 0; axis < ParallelLoop(loop).rank(); ++axis) {
    std::optional<int64_t> extent = ParallelLoop(loop).constant_extent(axis);
    if (!extent) return;
    iterations *= static_cast<double>(*extent);
  }
  if (iterations > std::ldexp(1, max_doublings) && !contains_op(loop.body(), Op::visits))
    throw SourceError(loop.location,
                      "this loop has more than 2^" + std::to_string(max_doublings) + " iterations");
}

void check_group_size(const Instruction& mark) {
  constexpr int64_t max_size = 1024;
  for (const Value* size : mark.values())
    if (!size->is_constant() || size->signed_bits() < 1 || size->signed_bits() > max_size)
      throw SourceError(mark.location,
                        "a group's size must be a constant from 1 to " + std::to_string(max_size));
}

// As under `if (j == 0)`.
bool picks_iterations(const Instruction& store, const Instruction& loop) {
  const Region& body = loop.body();
  auto picks = [&](const Comparison& test) {
    int budget = 64;
    return test.is_equality() && !(is_invariant(*test.left, body) && is_invariant(*test.right, body)) &&
           follows_from_indices(test.left, body, budget) && follows_from_indices(test.right, body, budget);
  };
  for (const Region* at = store.parent; at != &body; at = at->owner->parent)
    if (at->owner->op == Op::if_ &&
        std::ranges::any_of(comparisons_given(at->owner->condition(), at == &Branch(*at->owner).then()),
                            picks))
      return true;
  Ranges ranges;
  return std::ranges::all_of(body.arguments, [&](Value* index) {
    Range range = ranges.at(store).range(index);
    return range.low >= range.high;
  });
}

// A group's locals are its shared memory, so its inner loops may store to them, but not different values to
// one place.
bool is_contested(const Instruction& store, const Instruction& local, const Instruction& loop) {
  if (loop.body().contains(local)) return false;
  if (local.enclosing(Op::parallel_for) == nullptr || store.value()->type.is_ref()) return true;
  return is_invariant(*store.reference(), loop.body()) && !is_invariant(*store.value(), loop.body()) &&
         !picks_iterations(store, loop);
}

}  // namespace

bool check_parallel_loops(Module& module) {
  std::vector<Diagnostic> faults;
  std::set<Location> reported;
  auto check = [&](const Instruction& instruction) {
    if (instruction.op == Op::parallel_for) check_iterations(instruction);
    if (instruction.op == Op::in_groups) check_group_size(instruction);
    const Instruction* loop = instruction.enclosing(Op::parallel_for);
    if (loop == nullptr) return;
    const Instruction* local =
        instruction.op == Op::store ? place_of(instruction.reference()).local() : nullptr;
    bool is_race = local != nullptr && is_contested(instruction, *local, *loop);
    if ((!is_race && instruction.op != Op::illegal_exit) || !reported.insert(instruction.location).second)
      return;
    if (is_race) {
      faults.push_back(
          {Severity::error, instruction.location,
           "plain assignment to a local declared outside the parallel loop, whose iterations share it; " +
               remedy_for(*instruction.value())});
      if (local->location) faults.push_back({Severity::note, local->location, "the local is declared here"});
    } else {
      faults.push_back({Severity::error, instruction.location,
                        std::string(instruction.is_return() ? "'return'" : "'break'") +
                            " cannot leave a parallel loop, whose iterations have no order"});
    }
    faults.push_back(
        {Severity::note, loop->location, "write 'for (int i = 0; i < n; ++i)' to make this loop serial"});
  };
  for (const Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    walk(kernel->body, check);
  }
  if (!faults.empty()) throw SourceError(std::move(faults));
  return false;
}

}  // namespace tic::passes

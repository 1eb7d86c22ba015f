#include <cmath>
#include <set>

#include "ir/activity.h"
#include "ir/views.h"
#include "passes/analysis/place.h"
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

}  // namespace

bool check_parallel_loops(Module& module) {
  std::vector<Diagnostic> faults;
  std::set<Location> reported;
  auto check = [&](const Instruction& instruction) {
    if (instruction.op == Op::parallel_for) check_iterations(instruction);
    const Instruction* loop = instruction.enclosing(Op::parallel_for);
    if (loop == nullptr) return;
    const Instruction* local =
        instruction.op == Op::store ? place_of(instruction.reference()).local() : nullptr;
    bool is_race = local != nullptr && !loop->body().contains(*local);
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

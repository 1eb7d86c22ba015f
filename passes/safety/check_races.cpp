#include <algorithm>
#include <set>

#include "ir/activity.h"
#include "passes/analysis/races/races.h"
#include "passes/safety/indexed.h"
#include "passes/safety/safety.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_reported = 50;

std::string listed(Numbers numbers, bool is_reversed = false) {
  if (is_reversed) std::ranges::reverse(numbers);
  std::string text;
  for (int64_t number : numbers) text += (text.empty() ? "" : ", ") + std::to_string(number);
  return text;
}

std::string iteration_name(const Numbers& indices) {
  return "iteration " + (indices.size() == 1 ? listed(indices) : "(" + listed(indices) + ")");
}

std::string scalar_name(const Race& race, const Module& module, const Kernel& kernel) {
  Place place = accessed_place(*race.read);
  if (place.local() != nullptr) return describe_shared(*place.local());
  Indexed indexed = describe(module, kernel, *place.storage());
  if (race.element.size() != place.indices.size()) return "an element of '" + indexed.name + "'";
  return "'" + indexed.name + "[" + listed(race.element, indexed.is_texture) + "]'";
}

// The atomic form of `x = x op y`, or of `if (y > x) x = y`.
const char* atomic_form(const Race& race) {
  Value* old = race.read->result();
  const Instruction* source = race.write->value()->definition;
  if (source != nullptr && std::ranges::count(source->operands, old) == 1) {
    switch (source->op) {
      case Op::add:
      case Op::fadd: return "'+='";
      case Op::sub:
      case Op::fsub: return "'-='";
      case Op::mul:
      case Op::fmul: return "'*='";
      case Op::and_: return "'&='";
      case Op::or_: return "'|='";
      case Op::xor_: return "'^='";
      case Op::smax:
      case Op::umax:
      case Op::fmax: return "atomic_max";
      case Op::smin:
      case Op::umin:
      case Op::fmin: return "atomic_min";
      default: break;
    }
  }
  const Instruction* branch = race.write->parent->owner;
  const Instruction* test = branch->op == Op::if_ ? branch->condition()->definition : nullptr;
  if (test == nullptr || !test->has_any(compares) || test->has_any(commutative) ||
      std::ranges::count(test->operands, old) == 0)
    return nullptr;
  return (test->left() == old) == (race.write->parent == &Branch(*branch).then()) ? "atomic_max"
                                                                                  : "atomic_min";
}

// As where time steps are written as the parallel loop, around a loop over the field.
bool sweeps_in_each_iteration(const Race& race, const Instruction& loop) {
  Values indices = accessed_place(*race.write).indices;
  const Instruction* inner = race.write->enclosing(Op::loop);
  return inner != nullptr && loop.body().contains(*inner) && !indices.empty() &&
         std::ranges::all_of(indices, [&](Value* index) {
           return affine_of(index).all_values([&](const Value* part) {
             return !is_invariant(*part, inner->body());
           }) && !index->is_constant();
         });
}

std::string remedy_for(const Race& race, const Instruction& loop) {
  // The two parts of a compound assignment, such as a product of matrices, have one location.
  bool may_be_atomic =
      race.is_one_place && race.write->op == Op::store && race.read->location != race.write->location;
  if (const char* form = may_be_atomic ? atomic_form(race) : nullptr)
    return std::string("update it with ") + form + ", which is atomic";
  if (ParallelLoop(loop).is_inner() && !race.is_one_place)
    return "write the new values to a second array, or read in one inner loop and write in the next";
  if (sweeps_in_each_iteration(race, loop))
    return "if the iterations are steps in time, make this loop serial, and the one inside it becomes "
           "parallel";
  if (!race.is_one_place) return "write the new values to a second field, or make the loop serial";
  if (race.write->op != Op::store)
    return "use the result of atomic_add or its kin, or read it after the loop has ended";
  return "use '+=', atomic_max or their kin, give each iteration its own element, or make the loop serial";
}

}  // namespace

bool accepts_races(const Instruction& loop) {
  const Instruction* group = loop.enclosing(Op::parallel_for);
  auto is_its_own = [&](const Instruction* mark) { return mark->enclosing(Op::parallel_for) == &loop; };
  return std::ranges::any_of(find_all(loop.body(), Op::accept_races), is_its_own) ||
         (group != nullptr && accepts_races(*group));
}

bool check_races(Module& module) {
  std::vector<Diagnostic> faults;
  std::set<Location> reported;  // loops, which several kernels may share
  for (const Kernel& kernel : module.kernels) {
    const Function& function = *module.functions[kernel.function];
    note_function(function);
    Ranges ranges;
    for (const Instruction* loop : find_all(function.body, Op::parallel_for)) {
      if (accepts_races(*loop) || reported.size() == max_reported) continue;
      std::vector<Race> races = find_races(ranges, *loop, module);
      if (races.empty() || !reported.insert(loop->location).second) continue;
      const Race& race = races[0];
      faults.push_back({Severity::error, race.read->location,
                        "race: " + iteration_name(race.reader) +
                            (ParallelLoop(*loop).is_inner() ? " of the inner loop reads "
                                                            : " of the parallel loop reads ") +
                            scalar_name(race, module, kernel) + ", which " + iteration_name(race.writer) +
                            " changes; " + remedy_for(race, *loop)});
      faults.push_back({Severity::note, race.write->location, "the other iteration changes it here"});
      faults.push_back(
          {Severity::note, loop->location,
           "write 'for (int i = 0; i < n; ++i)' to make this loop serial, or '[[tic::racy]] for' "
           "to accept the race"});
    }
  }
  if (!faults.empty()) throw SourceError(std::move(faults));
  return false;
}

}  // namespace tic::passes

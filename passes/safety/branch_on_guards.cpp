#include <algorithm>
#include <span>
#include <unordered_set>

#include "ir/clone.h"
#include "passes/analysis/place.h"
#include "passes/optimize/optimize.h"
#include "passes/safety/safety.h"

namespace tic::passes {
using namespace ir;
namespace {

using Code = std::span<Instruction* const>;

// Null for any instruction but a guarded access.
Value* guard_of(const Instruction& instruction) {
  const Instruction* guard =
      is_place_access(instruction) ? instruction.reference()->made_by(Op::guard) : nullptr;
  return guard != nullptr ? guard->condition() : nullptr;
}

// From the first access to the last one with its guard that has only arithmetic before it.
Code run_at_start(Code code) {
  size_t length = 1;
  for (size_t k = 1; k < code.size() && (code[k]->has_any(pure) || guard_of(*code[k]) == guard_of(*code[0]));
       ++k)
    if (!code[k]->has_any(pure)) length = k + 1;
  return code.first(length);
}

// Arithmetic on what the run reads is both in the branch, for its writes, and after it. Other arithmetic goes
// first.
void build_branch(Builder& b, Code run) {
  std::unordered_set<const Value*> from_memory;
  std::vector<Instruction*> inner;
  Values read;
  for (Instruction* each : run) {
    if (each->has_any(pure) && std::ranges::none_of(each->operands, [&](const Value* operand) {
          return from_memory.contains(operand);
        })) {
      b.insert(*each);
      continue;
    }
    inner.push_back(each);
    from_memory.insert(each->results.begin(), each->results.end());
    if (!each->has_any(pure)) read = joined(read, each->results);
  }
  b.location = run[0]->location;
  Values zeros;
  for (const Value* value : read) zeros.push_back(b.constant(value->type, 0));
  auto make_accesses = [&] {
    Cloner cloner(b);
    for (const Instruction* each : inner) {
      Instruction& copy = cloner.clone(*each);
      if (!each->has_any(pure)) copy.reference() = copy.reference()->definition->reference();
    }
    return cloner(read);
  };
  Values results = b.branch(guard_of(*run[0]), make_accesses, [&] { return zeros; });
  for (size_t k = 0; k < read.size(); ++k) read[k]->replacement = results[k];
  for (Instruction* each : inner)
    if (each->has_any(pure)) b.insert(*each);
}

void branch_in(Builder& b, Region& region) {
  std::vector<Instruction*> all = std::exchange(region.body, {});
  b.inside(region, [&] {
    for (Code rest = all; !rest.empty();) {
      Code run = guard_of(*rest[0]) != nullptr ? run_at_start(rest) : Code();
      if (!run.empty()) {
        build_branch(b, run);
      } else {
        b.insert(*rest[0]);
        for (Region& inner : rest[0]->regions) branch_in(b, inner);
      }
      rest = rest.subspan(std::max<size_t>(run.size(), 1));
    }
  });
}

}  // namespace

bool branch_on_guards(Function& function) {
  if (!contains_op(function.body, Op::guard)) return false;
  Builder b(function);
  branch_in(b, function.body);
  walk_uses(function.body, [](Value*& use) {
    if (use->replacement != nullptr) use = use->replacement;
  });
  remove_dead_code(function);
  return true;
}

}  // namespace tic::passes

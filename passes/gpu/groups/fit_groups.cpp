#include "passes/analysis/place.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/groups/statements.h"
#include "passes/optimize/optimize.h"
#include "passes/storage/storage.h"
#include "passes/support/groups.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// Hardware runs at least so many together, and CUDA's shuffles need all of them.
constexpr int64_t size_step = 32;
// Unless the program asks for more. A larger group leaves fewer to run beside it.
constexpr int64_t max_chosen_size = 256;

// The buffer for such locals may hold fewer copies than a group has invocations.
bool has_large_private_locals(const Instruction& loop) {
  std::map<const Instruction*, int64_t> bytes_by_loop;
  return std::ranges::any_of(find_all(loop.body(), Op::local), [&](const Instruction* local) {
    const Instruction* owner = local->parent->owner;
    return !steers_group(*owner) && (bytes_by_loop[local->enclosing(Op::parallel_for)] +=
                                     round_up(local->bytes(), 8)) > max_private_bytes;
  });
}

bool needs_wide_shared_atomics(const Instruction& inner, const TargetTraits& target) {
  bool needs = false;
  walk(inner.body(), [&](const Instruction& access) {
    if (!is_place_access(access) || !is_atomic_access(access)) return;
    const Instruction* local = place_of(access.reference()).local();
    needs |= local != nullptr && local->enclosing(Op::parallel_for) != nullptr &&
             access.result()->type.bits() > target.shared_atomic_bits;
  });
  return needs;
}

std::vector<Instruction*> parts_to_make_serial(const Instruction& loop, Module& module) {
  std::vector<Instruction*> inner = find_all(loop.body(), Op::parallel_for), unfit;
  if (!inner.empty() && has_large_private_locals(loop)) {
    module.remark(
        loop.location,
        "an inner loop has locals too large for a GPU's own memory, so each group runs as one iteration");
    return group_parts(loop);
  }
  for (Instruction* each : inner) {
    if (!needs_wide_shared_atomics(*each, module.target)) continue;
    module.remark(each->location, "shaders have no 64-bit atomics on shared memory, so this loop is serial");
    unfit.push_back(each);
  }
  return unfit.size() == inner.size() ? group_parts(loop) : unfit;
}

int64_t size_for(const Instruction& mark, Module& module) {
  int64_t wanted = 1;
  for (const Instruction* inner : find_all(mark.enclosing(Op::parallel_for)->body(), Op::parallel_for))
    wanted = std::max(wanted, std::min(likely_iterations(*inner), max_chosen_size));
  for (const Value* given : mark.values()) wanted = given->signed_bits();
  int64_t size = std::min(round_up(wanted, size_step), module.target.max_group_size);
  if (!mark.values().empty() && size != wanted)
    module.remark(mark.location, "on this target, a group has " + std::to_string(size) + " invocations");
  return size;
}

}  // namespace

bool fit_groups(Function& function) {
  std::vector<Instruction*> loops = loops_over_groups(function), serial;
  for (const Instruction* loop : loops)
    std::ranges::copy(parts_to_make_serial(*loop, function.module), std::back_inserter(serial));
  if (make_serial(function, serial)) simplify(function);
  for (Instruction* mark : find_all(function.body, Op::in_groups))
    mark->operands = {function.constant(i32, size_for(*mark, function.module))};
  return !loops.empty();
}

}  // namespace tic::passes

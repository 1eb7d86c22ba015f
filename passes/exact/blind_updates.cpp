#include "passes/exact/blind_updates.h"

#include <algorithm>

#include "passes/analysis/updates.h"

namespace tic::passes {
using namespace ir;

BlindUpdates::BlindUpdates(const Instruction& loop, const std::vector<bool>& used) : used(used) {
  walk(loop.body(), [&](const Instruction& each) {
    if (is_place_access(each)) accesses.emplace_back(&each, accessed_place(each));
  });
}

std::optional<Op> BlindUpdates::combiner_of(const Instruction& access) const {
  std::optional<Change> change = change_by(access);
  if (!change || used[access.result()->id]) return std::nullopt;
  Op op = change->op;
  if (op == Op::fadd || op == Op::fsub) return Op::fadd;
  if (access.op != Op::atomic) return std::nullopt;
  if (op == Op::sub) return Op::add;
  return has_any(op, associative) || op == Op::fmin || op == Op::fmax ? std::optional(op) : std::nullopt;
}

bool BlindUpdates::commutes(const Instruction& update) const {
  std::optional<Op> combiner = combiner_of(update);
  Place place = accessed_place(update);
  return combiner && std::ranges::none_of(accesses, [&](const auto& other) {
           // Only sums are delayed. A plain access that sees any other update either follows it or is a race.
           bool matters = combiner == Op::fadd || is_atomic_access(*other.first);
           return matters && combiner_of(*other.first) != combiner && may_alias(place, other.second);
         });
}

bool BlindUpdates::is_delayable_sum(const Instruction& update) const {
  return combiner_of(update) == Op::fadd && commutes(update);
}

}  // namespace tic::passes

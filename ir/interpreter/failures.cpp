// The ops that find and report a launch's failure, apart from `check` and those on elements.
#include <algorithm>

#include "ir/interpreter/machine.h"
#include "ir/views.h"

namespace tic::ir::interpreter {

void Machine::fail(const Step& step, Frame& frame) {
  has_strayed |= step.source->is_bad_index();
  if (has_failed()) return;
  for (const Value* word : step.source->operands)
    outcome.failed_check.push_back(static_cast<uint32_t>(frame[word]));
}

void Machine::check_fixed(const Step& step, Frame& frame) {
  FixedIndices fixed(*step.source);
  auto is_inside = [&](const Value* index, const Value* extent) { return frame[index] < frame[extent]; };
  if (has_failed() || std::ranges::equal(fixed.indices(), fixed.extents(), is_inside)) return;
  BadIndex bad{.location = step.source->location, .name = module.indexed_names.at(step.source->id())};
  for (const Value* index : fixed.indices()) bad.indices.push_back(static_cast<int32_t>(frame[index]));
  for (const Value* extent : fixed.extents()) bad.limits.push_back(static_cast<int32_t>(frame[extent]));
  outcome.bad_index = std::move(bad);
}

uint32_t Machine::watch(const Step& step, Frame& frame) {
  auto kind = static_cast<Watched>(step.source->kind() % inner_events);
  auto& [watched, watched_iteration] = watched_loops.at(step.source->kind() / inner_events);
  if (kind == Watched::loop) watched.clear();
  if (kind == Watched::iteration) ++watched_iteration;
  if (kind != Watched::read && kind != Watched::write) return 0;
  std::vector<uint64_t> key;
  for (const Value* word : step.source->operands) key.push_back(frame[word]);
  auto site = static_cast<uint32_t>(std::exchange(key[0], kind == Watched::write ? 1 : 0));
  watched[key].emplace(watched_iteration, site);
  key[0] ^= 1;
  for (auto [iteration, other] : watched[key])
    if (iteration != watched_iteration) return other;
  return 0;
}

}  // namespace tic::ir::interpreter

#include "passes/cpu/tiling/sweeps.h"

#include <algorithm>
#include <set>

#include "passes/analysis/effects.h"
#include "passes/analysis/ranges.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t max_reach = 4;
// A longer body is bound by its arithmetic, not by memory.
constexpr size_t max_body = 600;

// How far from the iteration's own row the use may be, if that is near.
std::optional<int64_t> reach_of(Ranges& ranges, const Use& use, const Instruction& loop) {
  if (use.place.indices.empty()) return std::nullopt;
  Value *index = use.place.indices[0], *row = ParallelLoop(loop).indices()[0];
  Facts& facts = ranges.at(*use.instruction).assuming(row, Range{-max_row, max_row});
  Range offsets = facts.range(facts.exact(index) - facts.exact(row));
  Wide reach = std::max(-offsets.low, offsets.high);
  return reach <= max_reach ? std::optional<int64_t>(reach) : std::nullopt;
}

Size row_bytes_of(const Field& field) {
  return product({field.shape.begin() + 1, field.shape.end()}) * field.element_size;
}

}  // namespace

bool may_be_sweep(const Instruction& loop) {
  if (!is_plain_parallel_loop(loop) || ParallelLoop(loop).rank() < 2 || !loop.results.empty()) return false;
  bool is_plain = true;
  walk(loop.body(), [&](const Instruction& each) {
    is_plain &= each.op != Op::loop && each.op != Op::watch && !is_atomic_access(each);
  });
  return is_plain && count_with_callees(loop.body()) <= max_body;
}

std::optional<Sweeps> as_sweeps(std::span<Instruction* const> code, const Module& module) {
  Sweeps sweeps{.code = {code.begin(), code.end()}};
  std::set<StorageKey> written, unbounded;
  std::map<StorageKey, int64_t> reaches;
  Ranges ranges;
  for (const Instruction* loop : code) {
    if (loop->op != Op::parallel_for) continue;
    sweeps.loops.push_back(loop);
    for (const auto& [key, uses] : Effects(*loop).uses) {
      for (const Use& use : uses) {
        std::optional<int64_t> reach = reach_of(ranges, use, *loop);
        if (use.is_write()) written.insert(key);
        if (!reach || (use.is_write() && reach != 0)) unbounded.insert(key);
        if (reach) reaches[key] = std::max(reaches[key], *reach);
      }
    }
  }
  for (const StorageKey& key : written) {
    if (unbounded.contains(key) || key.first != Op::field) return std::nullopt;
    sweeps.reach = std::max(sweeps.reach, reaches[key]);
    sweeps.most_rows = max(sweeps.most_rows, module.fields[key.second].shape[0]);
  }
  for (const auto& [key, reach] : reaches)
    if (key.first == Op::field) sweeps.row_bytes += row_bytes_of(module.fields[key.second]);
  return written.empty() ? std::nullopt : std::optional(sweeps);
}

}  // namespace tic::passes

#include "passes/cpu/vectorize/access_groups.h"

#include <algorithm>
#include <set>

#include "ir/views.h"
#include "passes/analysis/place.h"

namespace tic::passes {
using namespace ir;
namespace {

// Without a mask, longer elements of words are still taken apart from known addresses.
constexpr int max_stride = 8, max_unmasked_stride = 48, max_row = 4;

// In program order, on one storage, with nothing between them but arithmetic and other plain accesses.
using Run = std::vector<const Instruction*>;

int bytes_of(const Instruction* access) { return Access(*access).type().bytes(); }
int64_t offset_of(const Instruction* access) { return access->offset(); }

// Whether an iteration could not tell if the reads came first and the writes last.
bool may_reorder(const Run& run) {
  if (std::ranges::none_of(run, [](const Instruction* access) { return access->op == Op::write; }))
    return true;
  std::set<int64_t> written;
  return std::ranges::all_of(run, [&](const Instruction* access) {
    bool is_fresh = access->op == Op::write ? written.insert(offset_of(access)).second
                                            : !written.contains(offset_of(access));
    return is_fresh && access->index() == run[0]->index() && bytes_of(access) == bytes_of(run[0]);
  });
}

// `alike` share their op, index and size.
void group_alike(const Run& alike, LaneShape shape, const Module& module, bool is_masked,
                 AccessGroups& groups) {
  int64_t size = bytes_of(alike[0]);
  int longest = !is_masked && size == 4 && alike.size() > 1 ? max_unmasked_stride : max_stride;
  bool is_read = alike[0]->op == Op::read,
       is_strided = !shape.varying && shape.stride > 1 && shape.stride <= longest;
  bool is_narrow = !is_strided && size < 4, has_margins = Access(*alike[0]).has_margins(module);
  if (!is_strided && (size > 4 || (is_narrow && !is_read))) return;
  std::unordered_map<const Instruction*, size_t> positions;
  for (const Instruction* access : alike) positions.emplace(access, positions.size());
  auto position = [&](const Instruction* access) { return positions.at(access); };
  Run sorted = alike;
  std::ranges::sort(sorted, {}, offset_of);
  for (auto first = sorted.begin(), last = first; first != sorted.end(); first = last) {
    int64_t end = offset_of(*first) + (is_narrow ? 4 : size * (is_strided ? shape.stride : max_row));
    last = first + 1;
    while (last != sorted.end() && offset_of(*last) < end && offset_of(*last) != offset_of(last[-1])) ++last;
    // A lone scalar is quicker to gather by itself, unless it is narrow and would need a branch for each
    // lane.
    bool may_take_word =
        offset_of(last[-1]) + size == end || (has_margins && module.target.vectors.gathers != 0);
    if ((is_narrow && !may_take_word) || (!is_strided && last - first == 1 && !(is_narrow && is_masked)))
      continue;
    auto group = std::make_shared<AccessGroup>(AccessGroup{is_strided, {first, last}, nullptr});
    auto [earliest, latest] = std::ranges::minmax(group->members, {}, position);
    group->leader = is_read ? earliest : latest;
    for (const Instruction* member : group->members) groups[member] = group;
  }
}

void group_run(const Run& run, const LaneShapes& shapes, const Module& module, bool is_masked,
               AccessGroups& groups) {
  if (!may_reorder(run)) return;
  std::map<std::tuple<Op, const Value*, int>, Run> kinds;
  for (const Instruction* access : run)
    kinds[{access->op, access->index(), bytes_of(access)}].push_back(access);
  for (const auto& [kind, alike] : kinds)
    if (LaneShape shape = shapes(alike[0]->index()); !shape.is_uniform() && !shape.is_consecutive())
      group_alike(alike, shape, module, is_masked, groups);
}

}  // namespace

void group_accesses(const Region& region, const LaneShapes& shapes, const Module& module, bool is_masked,
                    AccessGroups& groups) {
  std::map<StorageKey, Run> runs;
  auto end_runs = [&] {
    for (const auto& [storage, run] : std::exchange(runs, {}))
      group_run(run, shapes, module, is_masked, groups);
  };
  for (const Instruction* instruction : region.body) {
    if (instruction->op != Op::read && instruction->op != Op::write) {
      if (!instruction->has_any(pure)) end_runs();
    } else if (const Value* storage = instruction->reference(); !shapes(storage).varying) {
      runs[storage_key(*storage->definition)].push_back(instruction);
    }
  }
  end_runs();
}

}  // namespace tic::passes

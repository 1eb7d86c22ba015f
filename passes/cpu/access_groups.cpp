#include "passes/cpu/access_groups.h"

#include <algorithm>
#include <set>

#include "passes/analysis/place.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int max_stride = 8;

// In program order, on one storage, with nothing between them but arithmetic and other plain accesses.
using Run = std::vector<const Instruction*>;

Type accessed_type(const Instruction* access) {
  return (access->op == Op::read ? access->result() : access->operands[2])->type;
}
int64_t offset_of(const Instruction* access) { return access->immediates[0]; }

// Whether an iteration could not tell if the reads came first and the writes last.
bool may_reorder(const Run& run) {
  if (std::ranges::none_of(run, [](const Instruction* access) { return access->op == Op::write; }))
    return true;
  std::set<int64_t> written;
  return std::ranges::all_of(run, [&](const Instruction* access) {
    bool is_fresh = access->op == Op::write ? written.insert(offset_of(access)).second
                                            : !written.contains(offset_of(access));
    return is_fresh && access->operands[1] == run[0]->operands[1] &&
           accessed_type(access) == accessed_type(run[0]);
  });
}

// `alike` share their op, index and type.
void group_alike(const Run& alike, LaneShape shape, AccessGroups& groups) {
  bool is_read = alike[0]->op == Op::read,
       is_strided = !shape.varying && shape.stride > 1 && shape.stride <= max_stride;
  int64_t size = accessed_type(alike[0]).bytes();
  if (!is_strided && !(is_read && size == 4)) return;
  std::unordered_map<const Instruction*, size_t> positions;
  for (const Instruction* access : alike) positions.emplace(access, positions.size());
  auto position = [&](const Instruction* access) { return positions.at(access); };
  Run sorted = alike;
  std::ranges::sort(sorted, {}, offset_of);
  for (auto first = sorted.begin(), last = first; first != sorted.end(); first = last) {
    int64_t end = offset_of(*first) + size * (is_strided ? shape.stride : 2);
    last = first + 1;
    while (last != sorted.end() && offset_of(*last) < end && offset_of(*last) != offset_of(last[-1])) ++last;
    if (!is_strided && last - first != 2) continue;
    auto group = std::make_shared<AccessGroup>(AccessGroup{is_strided, {first, last}, nullptr});
    auto [earliest, latest] = std::ranges::minmax(group->members, {}, position);
    group->leader = is_read ? earliest : latest;
    for (const Instruction* member : group->members) groups[member] = group;
  }
}

void group_run(const Run& run, const LaneShapes& shapes, AccessGroups& groups) {
  if (!may_reorder(run)) return;
  std::map<std::tuple<Op, const Value*, Type>, Run> kinds;
  for (const Instruction* access : run)
    kinds[{access->op, access->operands[1], accessed_type(access)}].push_back(access);
  for (const auto& [kind, alike] : kinds)
    if (LaneShape shape = shapes(alike[0]->operands[1]); !shape.is_uniform() && !shape.is_consecutive())
      group_alike(alike, shape, groups);
}

}  // namespace

void group_accesses(const Region& region, const LaneShapes& shapes, AccessGroups& groups) {
  std::map<StorageKey, Run> runs;
  auto end_runs = [&] {
    for (const auto& [storage, run] : std::exchange(runs, {})) group_run(run, shapes, groups);
  };
  for (const Instruction* instruction : region.body) {
    if (instruction->op != Op::read && instruction->op != Op::write) {
      if (!instruction->has_any(pure)) end_runs();
    } else if (const Value* storage = instruction->operands[0]; !shapes(storage).varying) {
      runs[storage_key(*storage->definition)].push_back(instruction);
    }
  }
  end_runs();
}

}  // namespace tic::passes

#include "passes/analysis/path_sets.h"

#include <algorithm>

#include "passes/analysis/handovers.h"

namespace tic::passes {
using namespace ir;

bool is_step(const Instruction* instruction) {
  return instruction != nullptr && instruction->has_any(place_step);
}

PathSets::PathSets(const Function& function) {
  walk(function.body, [&](const Instruction& instruction) { collect_sources(instruction); });
  for (bool grew = true; grew;) {
    grew = false;
    for (const auto& [merge, source] : flows) grew |= absorb(merges[merge], source);
  }
}

bool PathSets::is_known_merge(const Value* value) const {
  auto found = merges.find(value);
  return found != merges.end() && !found->second.unknown;
}

bool PathSets::can_resolve(const Instruction& instruction) const {
  if (!has_part(instruction.op, OpPart::reference) || is_step(&instruction)) return false;
  // Split by choice, it would no longer tell which textures are used together.
  if (instruction.op == Op::texture_use) return false;
  const Value* root = instruction.reference();
  while (is_step(root->definition)) root = root->definition->reference();
  // A constant reference is a local's initial zero, which only code that never runs can follow.
  return root->is_constant() || is_known_merge(root);
}

std::vector<Instruction*> PathSets::merged_locals() const {
  std::map<uint32_t, Instruction*> by_id;
  for (const auto& [value, merge] : merges)
    for (const Path& path : merge.paths)
      if (!path[0]->has_any(pure)) by_id[path[0]->result()->id] = path[0];
  std::vector<Instruction*> locals;
  locals.reserve(by_id.size());
  for (auto [id, local] : by_id) locals.push_back(local);
  return locals;
}

std::optional<Paths> PathSets::paths(const Value* value) const {
  Instruction* source = value->definition;
  if (value->is_constant()) return Paths{};
  if (source != nullptr && source->has_any(storage)) return Paths{{source}};
  if (is_known_merge(value)) return of_merge(value);
  std::optional<Paths> extended = is_step(source) ? paths(source->reference()) : std::nullopt;
  if (extended)
    for (Path& path : *extended) path.push_back(source);
  return extended;
}

void PathSets::collect_sources(const Instruction& instruction) {
  auto connect = [&](const Value* source, const Value* target) {
    if (!target->type.is_ref()) return;
    merges[target];
    flows.emplace_back(target, source);
  };
  for_each_handover(instruction, connect);
  if (instruction.op == Op::select)
    for (const Value* arm : {instruction.if_true(), instruction.if_false()})
      connect(arm, instruction.result());
}

bool PathSets::absorb(Merge& merge, const Value* source) const {
  if (merge.unknown) return false;
  std::optional<Paths> incoming = paths(source);
  if (!incoming || merge.paths.size() > max_paths) return merge.unknown = true;
  size_t before = merge.paths.size();
  for (const Path& path : *incoming)
    if (std::ranges::find(merge.paths, path) == merge.paths.end()) merge.paths.push_back(path);
  return merge.paths.size() != before;
}

}  // namespace tic::passes

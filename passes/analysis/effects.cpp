#include "passes/analysis/effects.h"

#include <algorithm>

namespace tic::passes {
using namespace ir;
namespace {

// A long kernel writes the same few places again and again. Looking back only a little keeps this linear.
void add_write(std::vector<Use>& uses, Use write) {
  constexpr size_t recent = 16;
  auto same = std::find_if(uses.end() - std::min(recent, uses.size()), uses.end(), [&](const Use& known) {
    return must_alias(known.place, write.place) && known.place.offset_end() == write.place.offset_end();
  });
  if (same == uses.end()) return uses.push_back(std::move(write));
  same->is_repeated_write = true;
  while (!same->instruction->parent->contains(*write.instruction))
    same->instruction = same->instruction->parent->owner;
}

}  // namespace

void Effects::add(const Instruction& instruction) { add(instruction, false); }

Effects Effects::writes_of(const Instruction& instruction) {
  Effects effects;
  effects.add(instruction, true);
  return effects;
}

void Effects::add(const Instruction& instruction, bool only_writes) {
  auto note = [&](const Instruction& each) {
    writes_anything |= each.op == Op::call || each.op == Op::call_indirect || is_deactivation(each);
    differentiates |= each.op == Op::differentiate;
    if (!is_place_access(each) || (only_writes && !each.has_any(writes))) return;
    Use use = Use::of(each);
    const Instruction* storage = use.place.storage();
    writes_anything |= storage == nullptr && use.is_write();
    if (storage == nullptr) return;
    auto declares = [&](const Region& inner) { return inner.contains(*storage); };
    if (!only_writes && storage->op == Op::local && std::ranges::any_of(instruction.regions, declares))
      return;
    std::vector<Use>& alike = uses[storage_key(*storage)];
    only_writes ? add_write(alike, std::move(use)) : alike.push_back(std::move(use));
  };
  note(instruction);
  for (const Region& inner : instruction.regions) walk(inner, note);
}

bool Effects::may_change(const Place& place) const {
  if (writes_anything || differentiates || place.storage() == nullptr) return true;
  auto found = uses.find(storage_key(*place.storage()));
  return found != uses.end() && std::ranges::any_of(found->second, [&](const Use& use) {
           return use.is_write() && may_alias(use.place, place);
         });
}

const Use* Effects::find_conflict(const Effects& other, const PairTest& is_harmless) const {
  for (const auto& [key, theirs] : other.uses) {
    auto shared = uses.find(key);
    if (shared == uses.end()) continue;
    for (const Use& a : shared->second)
      for (const Use& b : theirs)
        if ((a.is_write() || b.is_write()) && may_share_scalar(a.place, b.place) &&
            !(is_harmless && is_harmless(a, b)))
          return &a;
  }
  return nullptr;
}

}  // namespace tic::passes

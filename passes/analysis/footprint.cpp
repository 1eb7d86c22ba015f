#include "passes/analysis/footprint.h"

#include <algorithm>

namespace tic::passes {
using namespace ir;

void Footprint::add(const Instruction& instruction) {
  auto note = [&](const Instruction& each) {
    if (!is_place_access(each)) return;
    Place place = accessed_place(each);
    auto declares = [&](const Region& inner) { return inner.defines(*place.root); };
    if (place.local() != nullptr && std::ranges::any_of(instruction.regions, declares)) return;
    StorageKey key = storage_key(*place.storage());
    accesses[key].push_back({std::move(place), each.has_any(writes)});
  };
  note(instruction);
  for (const Region& inner : instruction.regions) walk(inner, note);
}

const Access* Footprint::find_conflict(const Footprint& other, const PairTest& is_harmless) const {
  for (const auto& [key, theirs] : other.accesses) {
    auto shared = accesses.find(key);
    if (shared == accesses.end()) continue;
    for (const Access& a : shared->second)
      for (const Access& b : theirs)
        if ((a.is_write || b.is_write) && may_share_scalar(a.place, b.place) &&
            !(is_harmless && is_harmless(a.place, b.place)))
          return &a;
  }
  return nullptr;
}

}  // namespace tic::passes

#include "ir/rewriter.h"
#include "passes/analysis/place.h"
#include "passes/check/check.h"

namespace tic::passes {
using namespace ir;
namespace {

// A texture chosen at run time matches only that same choice, so that a loop can swap two of them.
StorageKey texture_of(const Instruction& use) {
  const Instruction* storage = place_of(use.reference()).storage();
  return storage != nullptr ? storage_key(*storage) : StorageKey{Op::select, use.reference()->id};
}

void check_loop(const Instruction& loop) {
  std::vector<Instruction*> uses = find_all(loop.body(), Op::texture_use);
  std::map<StorageKey, const Instruction*> stores;
  for (const Instruction* use : uses)
    if (use->stores()) stores.emplace(texture_of(*use), use);
  for (const Instruction* use : uses) {
    auto store = stores.find(texture_of(*use));
    if (use->stores() || store == stores.end()) continue;
    throw SourceError({{Severity::error, use->location,
                        "this samples a texture that the same parallel loop stores to, so it would see some "
                        "texels before their store and some after; store to a second texture, or sample in a "
                        "loop of its own"},
                       {Severity::note, store->second->location, "the store is here"}});
  }
}

}  // namespace

bool check_texture_uses(Function& function) {
  for (const Instruction* loop : find_all(function.body, Op::parallel_for)) check_loop(*loop);
  return expand_each(function, [](Rewriter&, Instruction& use) { return use.op == Op::texture_use; });
}

}  // namespace tic::passes

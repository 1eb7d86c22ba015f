#include "passes/exact/active_cells.h"

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/exact/scratch.h"
#include "passes/sparse/accesses.h"
#include "passes/sparse/domains.h"
#include "passes/sparse/pools.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

struct Map {
  Value* cell(Builder& b, Values indices) const {
    for (size_t axis = 0; axis < indices.size(); ++axis) indices[axis] = Int(b, indices[axis]) - origin[axis];
    return b.element(b.field(scratch), indices);
  }

  const Instruction* guard;
  int domain, scratch;
  decltype(Field::origin) origin;
};

const Instruction* growing_domain(const Instruction& loop, const Module& module) {
  for (const Instruction* guard : loop.body().body) {
    if (guard->op != Op::visits) continue;
    const Place place = place_of(guard->reference());
    if (field_of(place, module) == nullptr || place.indices != loop.body().arguments) continue;
    const Visit visit = visit_of(*guard, module);
    if (is_sparse(module.nodes, visit.node) &&
        grown_nodes(loop.body(), visit, module).contains(gate_of(module, visit.node)))
      return guard;
  }
  return nullptr;
}

void fill(Builder& b, const Map& map) {
  Values extents;
  for (const Size& extent : b.function.module.fields[map.domain].shape) extents.push_back(b.word(extent));
  for_each_index(b, extents, [&](Values indices) {
    Value* cell = b.element(b.field(map.scratch), indices);
    for (size_t axis = 0; axis < indices.size(); ++axis)
      indices[axis] = Int(b, indices[axis]) + map.origin[axis];
    Value* is_active = b.make(Op::visits, boolean, {b.element(b.field(map.domain), indices)}, {0});
    b.store(cell, b.select(is_active, b.word(1), b.word(0)));
  });
}

}  // namespace

void map_active_cells(Function& kernel, const std::vector<Instruction*>& loops) {
  Module& module = kernel.module;
  std::map<const Instruction*, Map> maps;
  for (const Instruction* loop : loops)
    if (const Instruction* guard = growing_domain(*loop, module)) {
      const auto id = static_cast<int>(place_of(guard->reference()).root->made_by(Op::field)->id());
      const Field domain = module.fields[id];
      maps[loop] = {guard, id, add_scratch(module, FieldRole::scratch, domain.shape, 4, loop->location),
                    domain.origin};
    }
  if (maps.empty()) return;
  expand_each(kernel, [&](Rewriter& b, Instruction& each) {
    if (maps.contains(&each)) fill(b, maps[&each]);
    const auto map = maps.find(each.parent->owner);
    if (map == maps.end() || map->second.guard != &each) return false;
    b.replace(each, {Word(b, b.load(i32, map->second.cell(b, each.parent->arguments))) != 0});
    return true;
  });
}

}  // namespace tic::passes

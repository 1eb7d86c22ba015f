#include "passes/sparse/tree_copies.h"

#include <algorithm>

#include "passes/analysis/place.h"
#include "passes/sparse/pools.h"

namespace tic::passes {
using namespace ir;
namespace {

// The other tables last only as long as one loop.
std::vector<int> fields_holding(const Module& module, int root) {
  std::vector<int> fields;
  for (int node = root; node < std::ssize(module.nodes); ++node) {
    if (root_of(module.nodes, node) != root) continue;
    for (auto [table, field] : module.nodes[node].tables)
      if (table <= NodeTable::state) fields.push_back(field);
    for (auto [part, id] : module.nodes[node].contents)
      if (part != LayoutNode::Part::child) fields.push_back(module.fields[id].pool.value_or(id));
  }
  return fields;
}

bool is_tree_copy(const Instruction& instruction) {
  return instruction.op == Op::save_tree || instruction.op == Op::load_tree;
}

std::pair<int, int64_t> set_of(const Instruction& copy, const Module& module) {
  return {root_of(module.nodes, field_of(place_of(copy.reference()), module)->node), copy.set()};
}

}  // namespace

Size tree_bytes(const Module& module, int root) {
  Module pooled;
  pooled.fields = module.fields;
  pooled.nodes = module.nodes;
  allocate_pools(pooled);
  Size total = 0;
  for (int id : fields_holding(pooled, root))
    total += product(pooled.fields[id].shape) * pooled.fields[id].element_size;
  return total;
}

void set_copy_count(Module& module, Instruction& copy, const Size& count) {
  auto found = std::ranges::find(module.sizes, count);
  if (found == module.sizes.end()) found = module.sizes.insert(found, count);
  copy.copies() = found - module.sizes.begin();
}

TreeCopies::TreeCopies(Module& module) {
  std::map<std::pair<int, int64_t>, std::pair<Size, Location>> counts;
  for (const Function* kernel : module.functions_of(FunctionKind::kernel))
    walk(kernel->body, [&](const Instruction& copy) {
      if (!is_tree_copy(copy)) return;
      const Size& count = module.sizes[copy.copies()];
      auto& [most, location] = counts.try_emplace(set_of(copy, module), count, copy.location).first->second;
      if (count.typical() > most.typical()) location = copy.location;
      if (count != most) most = max(most, count);
    });
  for (const auto& [set, count] : counts) {
    for (int id : fields_holding(module, set.first)) {
      Field copies = module.fields[id];
      copies.role = FieldRole::scratch;
      copies.node = no_node;
      copies.derivative_of.reset();
      copies.quantization.reset();
      copies.location = count.second;
      copies.shape.insert(copies.shape.begin(), count.first);
      copies.origin.insert(copies.origin.begin(), 0);
      if (copies.scalars.empty()) copies.scalars = {{0, i32}};
      sets[set][id] = static_cast<int>(module.fields.size());
      module.fields.push_back(std::move(copies));
    }
  }
}

void TreeCopies::lower(Builder& b, const Instruction& copy) const {
  const Module& module = b.function.module;
  auto found = sets.find(set_of(copy, module));
  if (found == sets.end()) return;
  for (auto [id, copies] : found->second) {
    const Field& field = module.fields[id];
    Values low, high;
    for (size_t axis = 0; axis < field.shape.size(); ++axis) {
      low.push_back(b.word(field.origin[axis]));
      high.push_back(b.word(field.origin[axis] + field.shape[axis]));
    }
    Region& body = b.emit(Op::parallel_for, joined(low, high)).body();
    while (body.arguments.size() < low.size()) b.function.add_argument(body, i32);
    Builder inner = b;
    inner.region = &body;
    Value* from = inner.element(inner.field(id), body.arguments);
    Value* to = inner.element(inner.field(copies), joined({copy.index()}, body.arguments));
    if (copy.op == Op::load_tree) std::swap(from, to);
    for (auto [offset, type] : module.fields[copies].scalars) {
      Value* value = inner.load(type, inner.member(from, offset));
      inner.store(inner.member(to, offset), value);
    }
  }
}

}  // namespace tic::passes

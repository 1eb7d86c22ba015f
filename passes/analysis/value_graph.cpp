#include "passes/analysis/value_graph.h"

namespace tic::passes {
using namespace ir;

void ValueGraph::connect(const Value* source, const Value* target) {
  if (source->is_constant()) return;
  onward.emplace(source, target);
  back.emplace(target, source);
}

void ValueGraph::spread(const Value* from, ValueSet& reached, const Filter& enters) const {
  search(onward, from, reached, enters);
}

void ValueGraph::trace(const Value* from, ValueSet& reached, const Filter& enters) const {
  search(back, from, reached, enters);
}

ValueGraph::Neighbours ValueGraph::neighbours(const Edges& edges, const Value* value) {
  auto [first, end] = edges.equal_range(value);
  return std::views::values(std::ranges::subrange(first, end));
}

void ValueGraph::search(const Edges& edges, const Value* from, ValueSet& reached, const Filter& enters) {
  for (std::vector<const Value*> pending{from}; !pending.empty();) {
    const Value* value = pending.back();
    pending.pop_back();
    if (!reached.insert(value).second) continue;
    for (const Value* next : neighbours(edges, value))
      if (!enters || enters(next)) pending.push_back(next);
  }
}

}  // namespace tic::passes

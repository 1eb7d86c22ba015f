// Which values lead to which others, along edges that its user chooses.
#pragma once

#include <functional>
#include <ranges>
#include <unordered_set>

#include "ir/ir.h"

namespace tic::passes {

using ValueSet = std::unordered_set<const ir::Value*>;

class ValueGraph {
 public:
  using Edges = std::multimap<const ir::Value*, const ir::Value*>;
  using Neighbours = std::ranges::values_view<std::ranges::subrange<Edges::const_iterator>>;
  using Filter = std::function<bool(const ir::Value*)>;

  // A constant leads nowhere.
  void connect(const ir::Value* source, const ir::Value* target);

  // Adds the value to the set, and all that it leads to through values that pass the filter.
  void spread(const ir::Value* from, ValueSet& reached, const Filter& enters = nullptr) const;
  // The same, against the edges.
  void trace(const ir::Value* from, ValueSet& reached, const Filter& enters = nullptr) const;

  Neighbours sources_of(const ir::Value* value) const { return neighbours(back, value); }

 private:
  static Neighbours neighbours(const Edges& edges, const ir::Value* value);
  static void search(const Edges& edges, const ir::Value* from, ValueSet& reached, const Filter& enters);

  Edges onward, back;
};

}  // namespace tic::passes

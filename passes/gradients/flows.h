// A graph of the values that derivatives flow between.
#pragma once

#include <ranges>
#include <unordered_set>

#include "passes/analysis/handovers.h"
#include "passes/gradients/touches.h"

namespace tic::passes {

using ValueSet = std::unordered_set<const ir::Value*>;

// The handovers of floats, or the operands that an arithmetic op's result varies with.
void for_each_flow(const ir::Instruction& instruction, const Edge& visit);

// What a store or an atomic puts in, or null.
ir::Value* written_value(const ir::Instruction& access);
// Whether it is an atomic that adds or subtracts a float.
bool is_sum(const ir::Instruction& access);
StorageKey key_of(const ir::Instruction& access);

class Flows {
 public:
  using Edges = std::multimap<const ir::Value*, const ir::Value*>;
  using Neighbours = std::ranges::values_view<std::ranges::subrange<Edges::const_iterator>>;
  using Filter = std::function<bool(const ir::Value*)>;

  void connect(const ir::Value* source, const ir::Value* target);
  void add(const ir::Instruction& instruction);
  // Writes flow to the reads that may share their scalar, in any element and at any time. The cell, which is
  // a reference, stands for the memory in between.
  void add_access(const ir::Instruction& access);
  const ir::Value* cell_of(const ir::Instruction& access) const;

  // Adds the value to the set, and all that it flows to through values that pass the filter.
  void spread(const ir::Value* from, ValueSet& reached, const Filter& enters = nullptr) const;
  // The same, against the flow.
  void trace(const ir::Value* from, ValueSet& reached, const Filter& enters = nullptr) const;

  Neighbours targets_of(const ir::Value* value) const { return neighbours(onward, value); }
  Neighbours sources_of(const ir::Value* value) const { return neighbours(back, value); }

 private:
  static Neighbours neighbours(const Edges& edges, const ir::Value* value);
  static void search(const Edges& edges, const ir::Value* from, ValueSet& reached, const Filter& enters);

  Edges onward, back;
  std::map<StorageKey, std::map<Part, const ir::Instruction*>> first_accesses;
};

}  // namespace tic::passes

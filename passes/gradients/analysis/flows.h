// A graph of the values that derivatives flow between.
#pragma once

#include "passes/analysis/handovers.h"
#include "passes/analysis/value_graph.h"
#include "passes/gradients/analysis/touches.h"

namespace tic::passes {

// The handovers of floats, or the operands that an arithmetic op's result varies with.
void for_each_flow(const ir::Instruction& instruction, const Edge& visit);

// What a store or an atomic puts in, or null.
ir::Value* written_value(const ir::Instruction& access);
// Whether it is an atomic that adds or subtracts a float.
bool is_sum(const ir::Instruction& access);
StorageKey key_of(const ir::Instruction& access);

class Flows : public ValueGraph {
 public:
  void add(const ir::Instruction& instruction);
  // Writes flow to the reads that may share their scalar, in any element and at any time. The cell, which is
  // a reference, stands for the memory in between.
  void add_access(const ir::Instruction& access);
  const ir::Value* cell_of(const ir::Instruction& access) const;

 private:
  std::map<StorageKey, std::map<Part, const ir::Instruction*>> first_accesses;
};

}  // namespace tic::passes

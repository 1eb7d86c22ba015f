// Saves and restores what some writes may change, in serial code.
#pragma once

#include <set>

#include "passes/gradients/checkpoints/scratch.h"

namespace tic::passes {

class Copies {
 public:
  Copies() = default;
  // An index that all writes to a unit share, and that `owner` does not change, limits the copy to a slice.
  Copies(Scratch& scratch, bool is_for_loop, const std::vector<Touch>& writes, const ir::Instruction& owner);

  bool empty() const { return entries.empty(); }
  // What the loop's Schedule has to work with.
  ir::Value* slots(ir::Builder& builder) const { return scratch->promise(builder, claim->slots); }
  ir::Value* stride_bits(ir::Builder& builder) const { return scratch->promise(builder, claim->stride_bits); }
  void save(ir::Builder& builder, const Current& current, ir::Value* slot) const;
  void restore(ir::Builder& builder, const Current& current, ir::Value* slot) const;

  // The indices first, first + step and so on of one axis.
  struct Stripes {
    size_t axis;
    ir::Value *first, *count;
    int64_t step;
  };
  void restore_stripes(ir::Builder& builder, const Current& current, const Stripes& stripes) const;

  // Whether restoring brings back all that the read may see.
  bool covers(const Touch& read) const;

 private:
  struct Entry {
    Unit unit;
    Place example;
    std::set<Part> parts;
    ir::Values fixed;  // by axis; null where the whole axis is copied
    std::vector<int> free_axes;
    int room = 0;
  };

  void add(const std::vector<Touch>& writes);
  void transfer(ir::Builder& builder, const Current& current, const Entry& entry, ir::Value* slot,
                bool restores, const Stripes* stripes = nullptr) const;

  Scratch* scratch = nullptr;
  const ir::Instruction* owner = nullptr;
  Claim* claim = nullptr;
  std::vector<Entry> entries;
};

}  // namespace tic::passes

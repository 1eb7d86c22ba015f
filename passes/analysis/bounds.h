// Which of a place's indices may be out of bounds, at a point of the code.
#pragma once

#include "passes/analysis/place.h"
#include "passes/analysis/ranges.h"

namespace tic::passes {

// The positions of the indices that are not proved: on the element's axes, and among `Place::steps`.
struct Doubts {
  std::vector<size_t> axes, steps;

  bool empty() const { return axes.empty() && steps.empty(); }
};

// Like Ranges, it describes code that stands still.
class Bounds {
 public:
  explicit Bounds(ir::Function& function);

  // Of an access, or of an op on a sparse node or a list.
  Doubts of_access(const ir::Instruction& access);
  // Of a place that code at this point could name.
  Doubts of_place(const ir::Instruction& at, const Place& place, bool is_item = false);
  // Of a `check_index`, a `check_list` or a `check_fixed`; the last has only axes.
  Doubts of_check(const ir::Instruction& check);

 private:
  // What an instruction without operands of its own, or an array's `extent`, stands for.
  using Meaning = std::tuple<ir::Op, ir::Type, int64_t, int64_t>;

  bool is_within(const ir::Instruction& at, ir::Value* index, Wide first, const Affine& extent);
  std::optional<Affine> extent_at(const ir::Instruction& at, const Place& place, size_t axis);
  ir::Value* find_at(const ir::Instruction& at, const Meaning& meaning) const;

  ir::Function& function;
  Ranges ranges;
  std::multimap<Meaning, ir::Value*> sizes;
  std::map<std::pair<int64_t, size_t>, Affine> field_extents;  // of values that are in no code
};

inline bool is_index_check(const ir::Instruction& instruction) {
  return instruction.op == ir::Op::check_index || instruction.op == ir::Op::check_list ||
         instruction.op == ir::Op::check_fixed;
}

}  // namespace tic::passes

// The values of a loop's body, for all the cells of a word. One is the same along a row, or follows from the
// last index, or comes from codes. The first two kinds are computed as they were, for the word's first cell.
// The second is also sliced where the third meets it.
#pragma once

#include <unordered_set>

#include "passes/quantize/cases.h"
#include "passes/quantize/own_words.h"

namespace tic::passes {

class WordValues {
 public:
  WordValues(ir::Builder& builder, const ir::Region& body, Strip strip, const WordOfRow& word);

  static bool has_digits(ir::Type type) { return !type.is_float() && !type.is_ref() && type.bytes() <= 4; }
  bool all_cells_share(const ir::Values& values) const;

  // Each gives up on what it cannot do.
  void compute(const ir::Instruction& pure);
  void defer(ir::Value* value);
  Planes planes_of(ir::Value* value);
  void for_each_case(const ir::Values& values, const Cases::Visit& visit);
  // What they are in the cell that starts at `bit`. It may be called in a branch.
  ir::Values in_cell(const ir::Values& values, ir::Value* bit);

  Planes give_up();

  ir::Cloner copy;
  SlicedValues sliced;
  std::optional<ir::Location> obstacle;  // of the first that gave up

 private:
  Range range_of(ir::Value* value);
  bool follows_codes(const ir::Value* value) const;
  void slice_positions(const ir::Values& values);
  bool apply_gates(const ir::Instruction& pure);
  bool try_to_defer(ir::Value* value);

  ir::Builder& b;
  const ir::Region& body;
  Strip strip;
  const WordOfRow& word;
  PlaneArithmetic gates{b};
  Cases cases{b, sliced, copy};
  Ranges ranges;
  std::unordered_set<const ir::Value*> positional;
};

}  // namespace tic::passes

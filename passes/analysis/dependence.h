// Whether different iterations of a parallel loop can touch the same scalar.
#pragma once

#include "passes/analysis/congruences.h"
#include "passes/analysis/effects.h"

namespace tic::passes {

struct Dependence {
  enum class Kind : uint8_t {
    distinct,  // they never do
    conflict,  // the first use at any iteration x, and the second at x + distance, name one scalar
    unknown
  };

  Kind kind;
  // By axis, and not all 0. A conflict is a race only if two such iterations exist and both make their use.
  std::vector<int64_t> distance;

  bool is_distinct() const { return kind == Kind::distinct; }
};

class Iterations {
 public:
  // Both uses are in `loop`.
  Iterations(Ranges& ranges, const ir::Instruction& loop) : Iterations(ranges, loop, loop) {}
  // Or they are in two loops over one range, whose iterations of equal indices count as the same one.
  Iterations(Ranges& ranges, const ir::Instruction& first, const ir::Instruction& second);

  Dependence between(const Use& first, const Use& second);

 private:
  // An index is the sum of `moves`, `fixed` and `rest`.
  struct Subscript {
    std::vector<Affine> strides, moves;  // for each axis: an invariant, and that times the axis's index
    Affine fixed, rest;                  // the same in all iterations, and not
    std::optional<size_t> own_axis;      // different indices on this axis always give different values
  };
  class Equations;

  const Subscript& subscript(ir::Value* index, const ir::Instruction& loop);
  bool are_each_own(const ir::Values& a, const ir::Values& b);

  Ranges& ranges;
  const ir::Instruction &first_loop, &second_loop;
  size_t rank;
  std::vector<Affine> spans;  // each axis's last index less its first
  std::map<std::pair<const ir::Value*, const ir::Instruction*>, Subscript> subscripts;
  int solved = 0;
};

}  // namespace tic::passes

// Atomic updates whose result nothing uses, and whether their order could still show.
#pragma once

#include "passes/analysis/place.h"

namespace tic::passes {

class BlindUpdates {
 public:
  // `used` is by the id of a value.
  BlindUpdates(const ir::Instruction& loop, const std::vector<bool>& used);

  // Whether any order of the loop's updates leaves the same in this one's place, but for a sum's rounding.
  bool commutes(const ir::Instruction& update) const;
  // Whether it adds to a float, and the loop cannot tell if that waits until its end.
  bool is_delayable_sum(const ir::Instruction& update) const;

 private:
  // The op that combines the terms, if it is blind and has one.
  std::optional<ir::Op> combiner_of(const ir::Instruction& access) const;

  const std::vector<bool>& used;
  std::vector<std::pair<const ir::Instruction*, Place>> accesses;
};

}  // namespace tic::passes

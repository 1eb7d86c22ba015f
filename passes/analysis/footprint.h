// The memory that a piece of field-stage code touches, for passes that reorder whole loops.
#pragma once

#include <functional>

#include "passes/analysis/place.h"

namespace tic::passes {

struct Access {
  Place place;
  bool is_write;
};

class Footprint {
 public:
  Footprint() = default;
  // Leaves out the locals that are declared inside.
  explicit Footprint(const ir::Instruction& instruction) { add(instruction); }
  void add(const ir::Instruction& instruction);

  // Of the pairs that may share a scalar, with a write among them, gives one that `is_harmless` refuses.
  using PairTest = std::function<bool(const Place& mine, const Place& theirs)>;
  const Access* find_conflict(const Footprint& other, const PairTest& is_harmless = nullptr) const;

  std::map<StorageKey, std::vector<Access>> accesses;
};

}  // namespace tic::passes

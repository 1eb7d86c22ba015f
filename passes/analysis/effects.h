// The memory that a piece of field-stage code reads and writes.
#pragma once

#include <functional>

#include "passes/analysis/place.h"

namespace tic::passes {

// An instruction, and the place that it reads or writes.
struct Use {
  const ir::Instruction* instruction;
  Place place;
  // It also stands for later writes of the place. `instruction` is then the first, or is around it, so that
  // it runs before each of them.
  bool is_repeated_write = false;

  static Use of(const ir::Instruction& access) { return {&access, accessed_place(access)}; }
  bool is_write() const { return is_repeated_write || instruction->has_any(ir::writes); }
};

class Effects {
 public:
  Effects() = default;
  // Of the instruction and its regions, but for the locals that are declared in those.
  explicit Effects(const ir::Instruction& instruction) { add(instruction); }
  void add(const ir::Instruction& instruction);
  // Quicker: it leaves out reads, and joins repeated writes of one place.
  static Effects writes_of(const ir::Instruction& instruction);

  bool may_change(const Place& place) const;

  // Of the pairs that may share a scalar, with a write among them, gives one that `is_harmless` refuses.
  using PairTest = std::function<bool(const Use& mine, const Use& theirs)>;
  const Use* find_conflict(const Effects& other, const PairTest& is_harmless = nullptr) const;

  std::map<StorageKey, std::vector<Use>> uses;
  // `uses` lacks what calls, deactivations and unresolved references may write.
  bool writes_anything = false;
  bool differentiates = false;  // `uses` then lacks the derivatives, and no value may pass in or out

 private:
  void add(const ir::Instruction& instruction, bool only_writes);
};

}  // namespace tic::passes

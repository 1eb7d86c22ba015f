// Which values and storage of a differentiated region carry a derivative.
#pragma once

#include <set>

#include "passes/gradients/analysis/flows.h"
#include "passes/gradients/gradients.h"

namespace tic::passes {

// The arrays that hold other arrays' derivatives, by slot.
using ArrayPairs = std::map<int64_t, const ir::Instruction*>;

class Activity {
 public:
  // Gives a companion to each field that the region writes a varying value to.
  Activity(ir::Module& module, const ir::Region& root, Companion kind, const ArrayPairs& pairs);

  // Whether the value depends on storage with a companion, and such storage depends on it.
  bool is_active(const ir::Value* value) const { return varied.contains(value) && useful.contains(value); }
  bool is_varied(const ir::Value* value) const { return varied.contains(value); }
  bool has_companion(const Place& place) const;
  // Whether the place has derivatives that outlast the call.
  bool is_exposed(const Place& place) const;
  // Whether it is in a Temporary that the region declares.
  bool is_own_temporary(const Place& place) const;
  // The values that the derivative of an exposed place, or else of the result, would depend on, if they
  // varied.
  ValueSet influences() const;
  Flows flows_through_memory() const;
  // To floats.
  const std::vector<const ir::Instruction*>& all_accesses() const { return accesses; }
  // Whether the instruction itself, apart from those inside it, has a part in the derivative.
  bool takes_part(const ir::Instruction& instruction) const;
  // Whether it or one inside it has.
  bool has_work(const ir::Instruction& instruction) const { return working.contains(&instruction); }

  const Companion kind;

 private:
  void find_outer_temporaries(const ir::Region& root);
  void note_flows(const ir::Instruction& instruction);
  void spread_from_storage();
  void spread_from_writes();

  ir::Module& module;
  const ArrayPairs& pairs;
  std::vector<const ir::Instruction*> accesses;
  Flows flows;
  ValueSet varied, useful;
  std::set<StorageKey> carriers, outer_temporaries;
  std::unordered_set<const ir::Instruction*> working;
};

}  // namespace tic::passes

// The reads and writes of a parallel loop through which one iteration may use what another changes.
#pragma once

#include <unordered_map>

#include "passes/analysis/dependence.h"

namespace tic::passes {

struct Premise {
  ir::Value* condition;
  bool truth;
};

// A point at which an access matters, if the premises hold: where what a read gave is used, or where a write
// stores something new. A value that is loaded and dropped, or stored back where it came from, is no race.
struct Occasion {
  const ir::Instruction* before;  // null for the end of the region
  const ir::Region* region;
  std::vector<Premise> premises;
  // A load from the same storage, if the write stores its value. Then the two places must differ.
  const ir::Instruction* copied = nullptr;
  ir::Value* replaced =
      nullptr;  // the old value, if the write stores the lesser or the greater of it and another
};

struct Shared {
  Use use;
  std::vector<Occasion> occasions;
  bool are_exact = true;  // otherwise the one occasion is the access itself, which may not matter
};

class Sharing {
 public:
  struct Suspect {
    const Shared *read, *write;
    Dependence dependence;
    bool is_one_place;  // in any one iteration
  };

  Sharing(Ranges& ranges, const ir::Instruction& loop);

  // Whether an iteration surely gets the same value from both.
  bool are_equal(const ir::Value* a, const ir::Value* b) const { return are_equal(a, b, max_depth); }
  // Whether it is computed from values outside the loop, and from memory that the loop leaves alone.
  bool is_steady(const ir::Value* value) const { return is_steady(value, max_depth); }

  const ir::Instruction& loop;
  std::vector<Suspect> suspects;
  std::vector<const Shared*> accesses;  // that may be in a race, even if `suspects` has no room for it

 private:
  static constexpr int max_depth = 8;

  void study(const std::vector<Use>& uses);
  const Shared& shared(const Use& use);
  void find_uses(const ir::Value* value, const std::vector<Premise>& premises, Shared& read, int& budget);
  void find_changes(const Use& write, ir::Value* value, const std::vector<Premise>& premises, Shared& found,
                    int depth);
  bool is_flag(const Use& read, const std::vector<const Use*>& writes);
  bool leads_to_counting(const ir::Instruction& load);
  void find_users();
  bool is_old_value(const ir::Value* value, const Use& write) const;
  bool are_equal(const ir::Value* a, const ir::Value* b, int depth) const;
  bool is_steady(const ir::Value* value, int depth) const;
  bool is_unchanged(const ir::Instruction& load) const;

  Iterations iterations;
  Effects effects;
  size_t compared = 0;
  std::unordered_map<const ir::Instruction*, Shared> studied;
  // A null instruction stands for the yields of the region.
  std::unordered_multimap<const ir::Value*, std::pair<const ir::Instruction*, const ir::Region*>> users;
};

}  // namespace tic::passes

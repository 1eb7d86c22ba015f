// What `split_tasks` needs to know about a kernel's serial code.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "passes/analysis/place.h"

namespace tic::passes {

class PlanAnalysis {
 public:
  explicit PlanAnalysis(const ir::Function& kernel);

  // Whether this is an `if` or `loop` with a `for_groups` inside, which therefore spans several tasks.
  bool spans_tasks(const ir::Instruction& instruction) const { return spanning.contains(&instruction); }
  // Whether the host can compute the value from the launch's arguments.
  bool is_on_host(const ir::Value* value) const { return !on_device.contains(value); }
  // Whether a loop that a device condition skips, and that the host runs all the same, is sure to end.
  bool ends_when_skipped(const ir::Instruction& loop) const;
  // Whether a task that holds `user` can cheaply compute the value again, and get the same. Float arithmetic
  // has one home, since a device need not round as the host does, nor fuse alike in two tasks.
  bool can_recompute(const ir::Value* value, const ir::Instruction& user) const;

 private:
  struct Span {
    int first, last;
  };

  bool number(const ir::Region& region);
  bool suits_host(ir::Instruction& instruction, bool may_be_skipped) const;
  void classify(const ir::Region& region, bool may_be_skipped);
  void inherit(const ir::Values& targets, const ir::Values& sources);
  bool is_unchanged(const ir::Instruction& read, const ir::Instruction& user) const;
  bool is_cheap_at(const ir::Value* value, const ir::Instruction& user) const;
  bool is_cheap_at(const ir::Value* value, const ir::Instruction& user, int& budget) const;
  void find_users(const ir::Region& region);
  void note_use(const ir::Values& values, const ir::Instruction* groups);

  std::unordered_set<const ir::Instruction*> spanning;
  std::unordered_set<const ir::Value*> on_device;
  std::unordered_map<const ir::Instruction*, Span> positions;
  // The one `for_groups` that needs a value, or null if there are more or serial code does.
  std::unordered_map<const ir::Value*, const ir::Instruction*> only_users;
  std::map<StorageKey, std::vector<int>> write_positions;
};

}  // namespace tic::passes

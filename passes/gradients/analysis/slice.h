// The part of a region that must run again for its adjoint to have the values that it needs.
#pragma once

#include <unordered_map>

#include "passes/gradients/analysis/activity.h"
#include "passes/gradients/analysis/touches.h"

namespace tic::passes {

// Numbers a kernel's instructions in program order.
class Order {
 public:
  explicit Order(const ir::Region& region) { number(region); }
  int first(const ir::Instruction& instruction) const { return spans.at(&instruction).first; }
  int last(const ir::Instruction& instruction) const { return spans.at(&instruction).second; }

 private:
  void number(const ir::Region& region);
  std::unordered_map<const ir::Instruction*, std::pair<int, int>> spans;
};

class Slice {
 public:
  // If the region `repeats`, it is a loop's body, and what a trip needs comes from the trips before.
  Slice(const Touches& touches, const Order& order, const ir::Region& region, bool repeats = false);

  void add(const ir::Instruction& instruction);
  void add(const ir::Value* value);
  void add_for_adjoint(const Activity& activity);
  void add_everything();

  bool keeps(const ir::Instruction& instruction) const { return kept.contains(&instruction); }
  bool needs(const ir::Value* value) const { return needed.contains(value); }
  // Those whose values are needed.
  const std::vector<Touch>& reads() const { return needed_reads; }
  bool reads_from(const Touch& write) const;

 private:
  void need_sources(const ir::Value& value);
  void keep(const ir::Instruction& instruction);
  void need_read(const ir::Instruction& instruction);
  void settle();

  const Touches& touches;
  const Order& order;
  const ir::Region& region;
  bool repeats;
  std::map<Unit, std::vector<Touch>> unkept_writes;
  std::unordered_set<const ir::Instruction*> kept;
  std::unordered_set<const ir::Value*> needed;
  std::vector<const ir::Value*> pending;
  std::vector<Touch> needed_reads;
};

}  // namespace tic::passes

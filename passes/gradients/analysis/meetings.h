// Where the values of `svd` or `sym_eig` meet their axes: the products, quotients and roots that have both.
#pragma once

#include "passes/gradients/analysis/flows.h"

namespace tic::passes {

// How a value depends on the parts.
struct Involvement {
  bool on_values = false;
  int axes = 0;  // how many of them are multiplied in it, up to 2

  bool any() const { return on_values || axes != 0; }
  bool operator==(const Involvement&) const = default;
};

class Meetings {
 public:
  explicit Meetings(const ir::Region& region);

  bool empty() const { return all.empty(); }
  bool has(const ir::Instruction& instruction) const;
  // Nothing, for a value that leads to no meeting. Its uses see only what is `carried`.
  Involvement computed(const ir::Value* value) const {
    return needed.contains(value) ? own(value) : Involvement{};
  }
  Involvement carried(const ir::Value* value) const {
    return needed.contains(value) ? passed_on(value) : Involvement{};
  }
  // The functions of this singular value or eigenvalue that meet an axis.
  ir::Values factors_from(const ir::Value* value) const;

 private:
  void note(const ir::Instruction& instruction);
  bool spread(const ir::Region& region);
  Involvement from_sources(const ir::Value* value) const;
  Involvement own(const ir::Value* value) const;
  Involvement passed_on(const ir::Value* value) const;

  Flows flows;
  ValueSet kept, needed;
  std::unordered_map<const ir::Value*, Involvement> involvements;
  std::vector<const ir::Instruction*> all;
};

}  // namespace tic::passes

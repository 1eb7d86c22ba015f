// Where the values of `svd` or `sym_eig` meet their axes: the products, quotients and roots that have both.
#pragma once

#include "passes/gradients/flows.h"

namespace tic::passes {

// How a value depends on the parts.
struct Dependence {
  bool on_values = false;
  int axes = 0;  // how many of them are multiplied in it, up to 2

  bool any() const { return on_values || axes != 0; }
  bool operator==(const Dependence&) const = default;
};

class Meetings {
 public:
  explicit Meetings(const ir::Region& region);

  bool empty() const { return all.empty(); }
  bool has(const ir::Instruction& instruction) const;
  // Nothing, for a value that leads to no meeting. Its uses see only what is `carried`.
  Dependence computed(const ir::Value* value) const {
    return needed.contains(value) ? own(value) : Dependence{};
  }
  Dependence carried(const ir::Value* value) const {
    return needed.contains(value) ? passed_on(value) : Dependence{};
  }
  // The functions of this singular value or eigenvalue that meet an axis.
  ir::Values factors_from(const ir::Value* value) const;

 private:
  void note(const ir::Instruction& instruction);
  bool spread(const ir::Region& region);
  Dependence from_sources(const ir::Value* value) const;
  Dependence own(const ir::Value* value) const;
  Dependence passed_on(const ir::Value* value) const;

  Flows flows;
  ValueSet kept, needed;
  std::unordered_map<const ir::Value*, Dependence> dependences;
  std::vector<const ir::Instruction*> all;
};

// The distance, up to 1, over which the factors change by as much as their own size, when the value moves.
// Two values much closer than that give factors which differ only by rounding, however small the values are.
// It is built where `copies` has got to, before the factors, and is zero if they cannot be computed there.
ir::Value* build_reach(ir::Builder& builder, ir::Cloner& copies, const ir::Instruction& root,
                       const Writes& written, const ir::Value& value, const ir::Values& factors);

}  // namespace tic::passes

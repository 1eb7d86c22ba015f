// Reverse mode. A sweep runs a region forward and then backward, in one scope. The reverse of a statement
// finds memory as the statement left it, and leaves it as the statement found it, as far as anything will
// read it. Loops keep no values: the reverse of each trip or iteration is a sweep of its own.
#pragma once

#include <memory>

#include "passes/gradients/analysis/slice.h"
#include "passes/gradients/checkpoints/copies.h"
#include "passes/gradients/checkpoints/undo.h"
#include "passes/gradients/reverse/adjoints.h"
#include "passes/gradients/shadows.h"

namespace tic::passes {

struct Reversal {
  ir::Builder& b;
  const Touches& touches;
  const Activity& activity;
  Shadows& shadows;
  Scratch& scratch;
  Order order;
  Adjoints adjoints{b, activity};
  bool prints = true;
  bool only_deactivates = false;  // a parallel loop's deactivations come last, so their adjoints come first

  Slice adjoint_slice(const ir::Region& region, bool repeats = false) const;
  // Copies what the slice keeps of an instruction.
  void replay(ir::Cloner& cloner, const Slice& slice, const ir::Instruction& instruction,
              UndoLog* log = nullptr);
};

class LoopReversal;

class Sweep {
 public:
  // Where `outer` is null, values from outside stand for themselves. A coarse sweep is serial code, which can
  // copy whole fields. A fine one takes back each write.
  Sweep(Reversal& reversal, const ir::Region& region, Slice slice, Current outer, bool is_coarse);
  ~Sweep();

  void forward();
  // `seed` and `collect` run at its start and end, for the region's yields and arguments.
  void reverse(const std::function<void()>& seed = nullptr, const std::function<void()>& collect = nullptr);

  // The copy of a value, brought to where the builder is.
  ir::Value* primal(ir::Value* value) { return reach(cloner(value)); }
  ir::Value* reach(ir::Value* copy);
  // A local that lasts for the whole sweep.
  ir::Value* declare(int64_t bytes);
  bool must_undo(const Touch& write) const;

  Reversal& reversal;
  ir::Builder& b;
  const Slice slice;
  const bool is_coarse;
  ir::Cloner cloner;
  const Current current = [this](ir::Value* value) { return primal(value); };

 private:
  void forward(const ir::Instruction& instruction);
  void forward_branch(const ir::Instruction& branch);
  void forward_parallel_loop(const ir::Instruction& loop);
  void forward_serial_loop(const ir::Instruction& loop);
  void forward_write(const Touch& write);
  std::vector<Touch> kept_writes(const ir::Instruction& instruction) const;
  bool is_demanded(const Touch& write) const;
  void demand(const Slice& inner, const ir::Instruction& owner);
  void save_demanded(const ir::Instruction& statement, std::vector<Touch> writes);

  void reverse(const ir::Region& primal_region);
  void reverse(const ir::Instruction& instruction);
  void reverse_branch(const ir::Instruction& branch);
  void reverse_parallel_loop(const ir::Instruction& loop);
  void reverse_access(const ir::Instruction& access);
  void restore(const ir::Instruction& statement);
  bool has_reverse(const ir::Instruction& instruction) const;

  const ir::Region& region;
  ir::Region& home;
  std::vector<Touch> demands;  // what the reverses of the statements so far will read
  std::map<const ir::Value*, ir::Value*> exported;
  std::map<const ir::Instruction*, ir::Value*> remembered;
  std::map<const ir::Instruction*, Copies> saved;
  std::map<const ir::Instruction*, std::unique_ptr<LoopReversal>> loops;
};

}  // namespace tic::passes

// `break`, `continue` and `return`. The IR has no jumps: a jump sets a flag, and what follows tests the flag.
#pragma once

#include <vector>

#include "ir/builder.h"

namespace tic::compiler {

struct Body;

// The jumps that a statement may have made.
enum Exit : unsigned { breaks = 1, continues = 2, returns = 4 };
using Exits = unsigned;

// A bool local that starts as false.
ir::Value* new_flag(ir::Builder& b);

class Jumps {
 public:
  explicit Jumps(Body& body) : body(body) {}

  void enter_function();
  void enter_switch();
  // These two are called at the start of the loop's region.
  void enter_serial_loop();
  void enter_parallel_loop();
  // Ends the innermost loop or switch. Gives whether a `return` may have ended that loop.
  bool leave();

  size_t depth() const { return targets.size(); }
  // Forgets what a refusal left open.
  void unwind_to(size_t depth) { targets.resize(depth); }

  // Whether the jump would leave a parallel loop, which the passes report if the code is ever reached.
  bool is_illegal(Exit kind) const;
  Exits jump(Exit kind);
  ir::Value* any_taken(Exits exits);

  // Only directly in a serial loop's region.
  void leave_loop_if(ir::Value* leaving);
  // There, `break` and `return` leave at once. Gives the exits that are still pending.
  Exits take_loop_exits(Exits exits);

 private:
  // A loop or a switch.
  struct Target {
    ir::Value *broke = nullptr, *continued = nullptr;
    const ir::Region* loop_region = nullptr;  // of a serial loop
    size_t cleanup_depth = 0;
    bool is_parallel = false, may_return = false;
  };

  ir::Value* flag_of(Exit kind) const;

  Body& body;
  std::vector<Target> targets;
  ir::Value* returned = nullptr;
};

}  // namespace tic::compiler

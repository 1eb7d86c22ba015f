// Hides values from a driver's optimiser, at the cost of one `xor` with a zero that it cannot know.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

// That zero, as a word.
ir::Value* hidden_zero(ir::Builder& builder);

class Veil {
 public:
  explicit Veil(ir::Function& task);

  // Gives the same bool, integer or float.
  ir::Value* cover(ir::Builder& builder, ir::Value* value);
  // The same for a float constant. It may be used anywhere in the task.
  ir::Value* constant(ir::Value* value);
  // Puts what those need at the task's start. Returns whether anything was hidden.
  bool finish();

 private:
  ir::Value* zero();

  ir::Region prologue;
  ir::Builder start;
  ir::Value *own_zero = nullptr, *own_false = nullptr;
  std::map<const ir::Value*, ir::Value*> constants;
};

}  // namespace tic::passes

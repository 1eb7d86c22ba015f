#include "compiler/frontend/bodies/jumps.h"

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {
using ir::Op;

ir::Value* new_flag(ir::Builder& b) {
  ir::Value* flag = b.local(1);
  b.store(flag, b.truth(false));
  return flag;
}

void Jumps::enter_function() { returned = new_flag(body.b); }

void Jumps::enter_switch() { targets.push_back({.broke = new_flag(body.b)}); }

void Jumps::enter_serial_loop() {
  targets.push_back({.broke = new_flag(body.b),
                     .continued = new_flag(body.b),
                     .loop_region = body.b.region,
                     .cleanup_depth = body.cleanups.scope_depth()});
}

void Jumps::enter_parallel_loop() { targets.push_back({.continued = new_flag(body.b), .is_parallel = true}); }

bool Jumps::leave() {
  bool may_return = targets.back().may_return;
  targets.pop_back();
  return may_return;
}

bool Jumps::is_illegal(Exit kind) const {
  if (kind == returns) return llvm::any_of(targets, std::mem_fn(&Target::is_parallel));
  return kind == breaks && targets.back().is_parallel;
}

Exits Jumps::jump(Exit kind) {
  if (is_illegal(kind)) {
    body.b.emit(Op::illegal_exit, {}, {kind == returns ? 1 : 0});
    return 0;
  }
  body.b.store(flag_of(kind), body.b.truth(true));
  return kind;
}

ir::Value* Jumps::flag_of(Exit kind) const {
  if (kind == returns) return returned;
  if (kind == breaks) return targets.back().broke;
  auto is_loop = [](const Target& target) { return target.continued != nullptr; };
  return llvm::find_if(llvm::reverse(targets), is_loop)->continued;
}

ir::Value* Jumps::any_taken(Exits exits) {
  ir::Builder& b = body.b;
  ir::Truth taken(b, b.truth(false));
  for (Exit kind : {breaks, continues, returns})
    if ((exits & kind) != 0) taken = taken | b.load(ir::boolean, flag_of(kind));
  return taken;
}

void Jumps::leave_loop_if(ir::Value* leaving) {
  size_t depth = targets.back().cleanup_depth;
  if (body.cleanups.scope_depth() > depth) body.b.when(leaving, [&] { body.cleanups.run_down_to(depth); });
  body.b.break_if(leaving);
}

Exits Jumps::take_loop_exits(Exits exits) {
  Exits leaving = exits & (breaks | returns);
  if (leaving == 0 || targets.empty() || targets.back().loop_region != body.b.region) return exits;
  targets.back().may_return |= (exits & returns) != 0;
  leave_loop_if(any_taken(leaving));
  return exits & continues;
}

}  // namespace tic::compiler

// IR to LLVM IR: the part that every processor has. A target adds its entry, its storage and its own ops.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <vector>

#include "codegen/llvm/long_functions.h"
#include "ir/views.h"

namespace tic::codegen {

class FunctionEmitter {
 public:
  virtual ~FunctionEmitter() = default;
  // The target's constructor has given the function's arguments their values.
  void emit_body();
  // The same, but a long body is shared among several functions.
  void emit_body_in_parts();

 protected:
  using Operands = std::vector<llvm::Value*>;

  struct AtomicStyle {
    llvm::AtomicOrdering ordering;
    llvm::SyncScope::ID scope;
  };

  FunctionEmitter(const ir::Function& source, llvm::Function& target, AtomicStyle atomics);

  // Sees each instruction first, and passes those that are not the target's own on to `emit_common`.
  virtual void emit_instruction(const ir::Instruction& instruction, const Operands& x) = 0;
  virtual llvm::Value* address_of(const ir::Instruction& access, llvm::Type* type, const Operands& x) = 0;
  // Gets what the body yields.
  virtual void emit_results(const Operands& /*results*/) {}

  void emit_common(const ir::Instruction& instruction, const Operands& x);
  llvm::Value* emit_pure(ir::Op op, ir::Type result, const Operands& x);
  llvm::Value* emit_access(const ir::Instruction& access, const Operands& x);
  llvm::Value* allocate_local(int64_t bytes, llvm::Align alignment);
  llvm::Type* type_of(ir::Type type);
  void define(const ir::Value* value, llvm::Value* emitted) { values[value->id] = emitted; }

  const ir::Function& source;
  llvm::Function& target;
  llvm::IRBuilder<> b, entry;  // `entry` adds to the function's first block

 private:
  using Phis = std::vector<llvm::PHINode*>;

  llvm::BasicBlock* new_block();
  llvm::Value* get(const ir::Value* value);
  Operands get(const ir::Values& list);
  void emit(const ir::Region& region);
  void emit_in_order(std::span<ir::Instruction* const> instructions);
  void emit_stretch(std::span<ir::Instruction* const> instructions);
  Phis make_phis(llvm::BasicBlock* block, const ir::Values& merged);
  void feed(const Phis& phis, llvm::ArrayRef<ir::Value*> incoming);
  void emit_then_jump(const ir::Region& region, llvm::BasicBlock* start, llvm::BasicBlock* next,
                      const Phis& phis);
  void emit_control(const ir::Instruction& instruction, const Operands& x);

  AtomicStyle atomics;
  std::vector<llvm::Value*> values;
  std::vector<std::pair<llvm::BasicBlock*, Phis>> loops;  // the exit and results of each open loop
  bool cuts_stretches = false;
  std::vector<Stretch> stretches;
};

}  // namespace tic::codegen

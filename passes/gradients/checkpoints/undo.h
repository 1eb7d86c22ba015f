// Takes back single writes: one from a value at hand, or those of a serial loop from a log.
#pragma once

#include "ir/arithmetic.h"
#include "passes/gradients/checkpoints/scratch.h"

namespace tic::passes {

bool can_undo(const ir::Instruction& write);
// Builds the write, and returns what `undo` needs.
ir::Value* write_and_remember(ir::Builder& builder, ir::Cloner& cloner, const ir::Instruction& write);
void undo(ir::Builder& builder, const ir::Instruction& write, ir::Value* place, ir::Value* remembered);

// A linked list for each run of a loop, with its entries in storage that all iterations share. When that is
// full the error is raised, and the loop stops writing and ends, so that what it did can still be taken back.
class UndoLog {
 public:
  // `head` is a local for the list's newest entry.
  UndoLog(ir::Builder& builder, Scratch& scratch, std::vector<const ir::Instruction*> writes,
          ir::Value* head);

  bool has(const ir::Instruction& write) const;
  void write(ir::Cloner& cloner, const ir::Instruction& write);
  ir::Value* is_full();
  ir::Value* mark() { return b.load(ir::i32, head); }
  ir::Value* start() { return b.word(-1); }
  void rewind(const Current& current, ir::Value* to);

 private:
  ir::Value* slot(ir::Value* entry, ir::Type type, size_t ordinal);
  ir::Word capacity();

  ir::Builder& b;
  Scratch& scratch;
  std::vector<const ir::Instruction*> sites;
  ir::Value* head;
};

bool is_in_parallel(const ir::Region& region);

}  // namespace tic::passes

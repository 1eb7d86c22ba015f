// Structured code as basic blocks, cut at some of its calls. Branches and loops without such a call stay
// whole.
#pragma once

#include <deque>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "ir/ir.h"

namespace tic::passes {

struct CallBlocks {
  struct Block;
  struct Jump {
    Block* to = nullptr;
    ir::Values variables, values;  // it sets the first to the second
  };
  struct Block {
    int number = 0;
    const ir::Instruction* resumed = nullptr;  // the call whose results it starts with
    std::vector<ir::Instruction*> code;
    ir::Value* condition = nullptr;  // takes the first jump
    Jump taken, next;
    const ir::Instruction* call = nullptr;  // comes before `next`
  };
  // The numbers of its first and its last block.
  using Loop = std::pair<int, int>;

  CallBlocks(std::span<ir::Instruction* const> code, const std::unordered_set<const ir::Instruction*>& calls);
  CallBlocks(const CallBlocks&) = delete;
  CallBlocks& operator=(const CallBlocks&) = delete;

  // The block that has a value of the code, or none for an argument or a result of a loop or a branch that
  // was cut.
  std::unordered_map<const ir::Value*, const Block*> homes;
  std::vector<Block*> blocks;  // in the code's order
  std::vector<Loop> loops;     // inner ones first
  // The code's exits from the loop around it. The end has the number after the blocks', and these follow it.
  std::vector<const ir::Instruction*> exits;
  // Locals, and what the code computes from outside values alone. They are in no block, and must run first.
  std::vector<ir::Instruction*> hoisted;

 private:
  void cut(std::span<ir::Instruction* const> code, const Jump* loop_exit);
  void cut_branch(const ir::Instruction& branch);
  void cut_loop(const ir::Instruction& loop);
  void open(Block* block);
  void add_variables(const ir::Values& variables);
  bool can_hoist(const ir::Instruction& instruction) const;

  const std::unordered_set<const ir::Instruction*>& calls;
  std::unordered_set<const ir::Instruction*> holders;
  std::deque<Block> all;
  std::vector<Block*> ends;
};

}  // namespace tic::passes

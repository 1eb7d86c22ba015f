#include "passes/inline/kept/call_blocks.h"

#include "ir/views.h"

namespace tic::passes {
using namespace ir;

CallBlocks::CallBlocks(std::span<Instruction* const> code,
                       const std::unordered_set<const Instruction*>& calls)
    : calls(calls) {
  for (const Instruction* call : calls)
    for (const Region* at = call->parent; at != code.front()->parent; at = at->owner->parent)
      holders.insert(at->owner);
  ends.push_back(&all.emplace_back());
  open(&all.emplace_back());
  cut(code, nullptr);
  blocks.back()->next.to = ends.front();
  for (size_t k = 0; k < ends.size(); ++k) ends[k]->number = static_cast<int>(blocks.size() + k);
}

void CallBlocks::open(Block* block) {
  block->number = static_cast<int>(blocks.size());
  blocks.push_back(block);
}

void CallBlocks::add_variables(const Values& variables) {
  for (const Value* variable : variables) homes[variable] = nullptr;
}

// Indices then stay what the analyses know. Float arithmetic could be costly, and may never have been needed.
bool CallBlocks::can_hoist(const Instruction& instruction) const {
  if (instruction.op == Op::local) return true;
  return instruction.has_any(pure) && !instruction.has_any(involves_floats) &&
         std::ranges::none_of(instruction.operands,
                              [&](const Value* operand) { return homes.contains(operand); });
}

void CallBlocks::cut(std::span<Instruction* const> code, const Jump* loop_exit) {
  for (Instruction* each : code) {
    Block& block = *blocks.back();
    if (holders.contains(each)) {
      each->op == Op::if_ ? cut_branch(*each) : cut_loop(*each);
    } else if (each->op == Op::break_if) {
      block.condition = each->condition();
      if (loop_exit != nullptr) {
        block.taken = {loop_exit->to, loop_exit->variables, each->values()};
      } else {
        block.taken.to = ends.emplace_back(&all.emplace_back());
        exits.push_back(each);
      }
      open(block.next.to = &all.emplace_back());
    } else if (can_hoist(*each)) {
      hoisted.push_back(each);
    } else {
      if (calls.contains(each)) {
        block.call = each;
        open(block.next.to = &all.emplace_back(Block{.resumed = each}));
      } else {
        block.code.push_back(each);
      }
      for (const Value* result : each->results) homes[result] = blocks.back();
    }
  }
}

void CallBlocks::cut_branch(const Instruction& branch) {
  Block &test = *blocks.back(), *after = &all.emplace_back();
  test.condition = branch.condition();
  for (bool holds : {true, false}) {
    const Region& arm = Branch(branch).arm(holds);
    open((holds ? test.taken : test.next).to = &all.emplace_back());
    cut(arm.body, nullptr);
    blocks.back()->next = {after, branch.results, arm.yields};
  }
  add_variables(branch.results);
  open(after);
}

void CallBlocks::cut_loop(const Instruction& loop) {
  const Region& body = loop.body();
  Block* head = &all.emplace_back();
  Jump exit{&all.emplace_back(), loop.results, {}};
  blocks.back()->next = {head, body.arguments, loop.operands};
  add_variables(body.arguments);
  open(head);
  cut(body.body, &exit);
  blocks.back()->next = {head, body.arguments, body.yields};
  loops.emplace_back(head->number, blocks.back()->number);
  add_variables(loop.results);
  open(exit.to);
}

}  // namespace tic::passes

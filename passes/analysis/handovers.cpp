#include "passes/analysis/handovers.h"

#include "ir/views.h"

namespace tic::passes {
using namespace ir;

void for_each_handover(const Instruction& instruction, const Edge& visit) {
  auto hand_over = [&](const Values& sources, const Values& targets) {
    for (size_t k = 0; k < targets.size(); ++k) visit(sources[k], targets[k]);
  };
  if (instruction.op == Op::if_) {
    for (const Region& arm : instruction.regions) hand_over(arm.yields, instruction.results);
  } else if (instruction.op == Op::loop) {
    Loop loop(instruction);
    hand_over(loop.initial(), loop.carried());
    hand_over(loop.next(), loop.carried());
  } else if (instruction.op == Op::break_if) {
    hand_over(instruction.values(), Exit(instruction).loop().results);
  }
}

}  // namespace tic::passes

#include "passes/analysis/handovers.h"

#include "ir/builder.h"

namespace tic::passes {
using namespace ir;

void for_each_handover(const Instruction& instruction, const Edge& visit) {
  auto hand_over = [&](const Values& sources, const Values& targets) {
    for (size_t k = 0; k < targets.size(); ++k) visit(sources[k], targets[k]);
  };
  if (instruction.op == Op::if_) {
    for (const Region& arm : instruction.regions) hand_over(arm.yields, instruction.results);
  } else if (instruction.op == Op::loop) {
    hand_over(instruction.operands, instruction.regions[0].arguments);
    hand_over(instruction.regions[0].yields, instruction.regions[0].arguments);
  } else if (instruction.op == Op::break_if) {
    hand_over(tail(instruction.operands, 1), instruction.parent->owner->results);
  }
}

}  // namespace tic::passes

#include "bundle/plan/formulas.h"

#include <cstring>

namespace tic::rt {

const Formula* Formulas::run(const FormulaInputs& inputs, uint64_t* values) const {
  for (const Formula& step : steps) {
    uint64_t& to = values[step.to];
    const uint64_t first = values[step.from[0]];
    switch (step.kind) {
      case Formula::Kind::constant: to = step.immediate; break;
      case Formula::Kind::setting: to = inputs.settings[step.immediate]; break;
      case Formula::Kind::size: to = inputs.sizes[step.immediate]; break;
      case Formula::Kind::argument:
        to = 0;
        std::memcpy(&to, inputs.arguments + step.immediate, step.size);
        break;
      case Formula::Kind::compute:
        to = evaluate(step.computation, first, values[step.from[1]], values[step.from[2]]);
        break;
      case Formula::Kind::pass: std::memcpy(inputs.arguments + step.immediate, &first, step.size); break;
      case Formula::Kind::require:
        if (first == 0) return &step;
        break;
    }
  }
  return nullptr;
}

std::vector<uint32_t> Formulas::inputs_of(std::span<const uint32_t> wanted, Formula::Kind kind) const {
  std::vector<uint32_t> inputs, is_needed(registers);
  for (const uint32_t each : wanted) is_needed[each] = 1;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (!step->has_result() || !is_needed[step->to]) continue;
    if (step->kind == kind) inputs.push_back(step->immediate);
    for (const uint32_t operand : std::span(step->from).first(step->operand_count)) is_needed[operand] = 1;
  }
  return inputs;
}

}  // namespace tic::rt

#include "compiler/bundle/plan_json.h"

#include "ir/builder.h"

namespace tic::compiler {
using ir::Op;
namespace {

class PlanWriter {
 public:
  PlanWriter(const std::map<int, size_t>& task_numbers, const passes::DispatchWork& work,
             const ir::Placement& frame, SizeWriter& sizes)
      : task_numbers(task_numbers), work(work), frame(frame), sizes(sizes) {}

  Json write(const ir::Function& plan) {
    Json steps = region_steps(plan.body, {});
    constants.insert(constants.end(), steps.begin(), steps.end());
    return {{"registers", register_count},
            {"reads_back", contains_op(plan.body, Op::read_back)},
            {"plan", constants}};
  }

 private:
  int register_of(const ir::Value* value) {
    auto [entry, is_new] = registers.emplace(value, register_count);
    if (!is_new) return entry->second;
    if (value->is_constant())
      constants.push_back({{"op", "constant"}, {"to", register_count}, {"bits", value->bits}});
    return register_count++;
  }

  Json in_frame(int64_t offset) { return sizes.address(frame.buffer, frame.base + offset); }

  // Through temporaries where there are several, since a loop's arguments may be assigned to each other.
  void assign(Json& steps, const ir::Values& targets, const ir::Values& sources) {
    auto copy = [&](int to, int from) { steps.push_back({{"op", "copy"}, {"to", to}, {"from", {from}}}); };
    std::vector<int> held;
    for (const ir::Value* source : sources) {
      int from = register_of(source);
      bool is_overwritten = targets.size() > 1 && std::ranges::count(targets, source) != 0;
      if (is_overwritten) copy(register_count, from);
      held.push_back(is_overwritten ? register_count++ : from);
    }
    for (size_t k = 0; k < targets.size(); ++k) copy(register_of(targets[k]), held[k]);
  }

  Json region_steps(const ir::Region& region, const ir::Values& yielded_to) {
    Json steps = Json::array();
    for (const ir::Instruction* instruction : region.body) {
      if (instruction->op == Op::loop)
        assign(steps, instruction->regions[0].arguments, instruction->operands);
      steps.push_back(step(*instruction));
    }
    assign(steps, yielded_to, region.yields);
    return steps;
  }

  Json step(const ir::Instruction& instruction) {
    const auto& [op, mode, location, operands, results, immediates, regions, parent] = instruction;
    Json json{{"op", ir::info(op).name}};
    if (regions.empty() && !results.empty()) json["to"] = register_of(results[0]);
    switch (op) {
      case Op::argument: json.update({{"offset", immediates[0]}, {"size", results[0]->type.bytes()}}); break;
      case Op::read_back: json.update(in_frame(immediates[0])); break;
      case Op::upload:
        json.update({{"from", {register_of(operands[0])}}, {"size", operands[0]->type.bytes()}});
        json.update(in_frame(immediates[0]));
        break;
      case Op::loop: json["body"] = region_steps(regions[0], regions[0].arguments); break;
      case Op::if_:
        json["condition"] = register_of(operands[0]);
        json["then"] = region_steps(regions[0], results);
        json["else"] = region_steps(regions[1], results);
        break;
      case Op::break_if: {
        Json leaving = Json::array();
        assign(leaving, parent->owner->results, ir::tail(operands, 1));
        leaving.push_back({{"op", "break"}});
        return {{"op", "if"},
                {"condition", register_of(operands[0])},
                {"then", leaving},
                {"else", Json::array()}};
      }
      case Op::dispatch:
      case Op::dispatch_indirect: return dispatch(instruction);
      default:
        for (const ir::Value* operand : operands) json["from"].push_back(register_of(operand));
        json.update({{"type", to_string(operands.back()->type)}, {"result", to_string(results[0]->type)}});
    }
    return json;
  }

  Json dispatch(const ir::Instruction& instruction) {
    bool is_direct = instruction.op == Op::dispatch;
    Json json{{"op", "dispatch"},
              {"task", task_numbers.at(static_cast<int>(instruction.immediates[0]))},
              {"push", Json::array()}};
    if (is_direct)
      json["groups"] = register_of(instruction.operands[0]);
    else
      json["indirect"] = in_frame(instruction.immediates[1]);
    json["work"] = register_of(work.at(&instruction));
    int offset = 0;
    for (const ir::Value* value : ir::tail(instruction.operands, is_direct ? 1 : 0)) {
      json["push"].push_back(
          {{"from", register_of(value)}, {"offset", offset}, {"size", value->type.bytes()}});
      offset += value->type.bytes();
    }
    return json;
  }

  const std::map<int, size_t>& task_numbers;
  const passes::DispatchWork& work;
  const ir::Placement& frame;
  SizeWriter& sizes;
  std::map<const ir::Value*, int> registers;
  int register_count = 0;
  Json constants = Json::array();
};

}  // namespace

Json plan_json(const ir::Function& plan, const std::map<int, size_t>& task_numbers,
               const passes::DispatchWork& work, const ir::Placement& frame, SizeWriter& sizes) {
  return PlanWriter(task_numbers, work, frame, sizes).write(plan);
}

}  // namespace tic::compiler

#include "ir/interpreter/code.h"

#include <algorithm>
#include <span>

#include "ir/interpreter/liberties.h"
#include "ir/views.h"

namespace tic::ir::interpreter {
namespace {

constexpr uint32_t no_slot = UINT32_MAX;

class Flattener {
 public:
  Flattener(Code& code, const Options& options, Memory& memory)
      : code(code),
        memory(memory),
        has_partial_ops(options.has_partial_ops && code.function.kind != FunctionKind::plan),
        liberties(code.function.kind == FunctionKind::task ? options.liberties : Liberties::none) {}

  void run() {
    flatten(code.function.body);
    code.steps.push_back({.action = Action::end});
  }

 private:
  uint32_t new_slots(int lanes, uint64_t bits) {
    code.initial.insert(code.initial.end(), lanes, bits);
    return static_cast<uint32_t>(code.initial.size()) - lanes;
  }

  uint32_t slot(const Value* value) {
    uint32_t& known = code.slots[value->id];
    if (known == no_slot) known = new_slots(value->type.lanes, value->bits);
    return known;
  }

  uint32_t next_step() const { return static_cast<uint32_t>(code.steps.size()); }

  uint32_t emit(Step step) {
    step.op = at->op;
    step.source = at;
    code.steps.push_back(step);
    return next_step() - 1;
  }

  void land(uint32_t jump) { code.steps[jump].b = next_step(); }

  void assign(const Values& targets, std::span<Value* const> sources) {
    std::vector<Step> copies;
    for (size_t k = 0; k < targets.size(); ++k) {
      if (sources[k] == targets[k]) continue;
      Step copy{.action = Action::copy, .lanes = targets[k]->type.lanes, .a = slot(sources[k])};
      // A loop's arguments may be passed to each other.
      if (sources[k]->argument_of != nullptr && sources[k]->argument_of == targets[k]->argument_of) {
        copy.to = new_slots(copy.lanes, 0);
        emit(copy);
        copy.a = copy.to;
      }
      copy.to = slot(targets[k]);
      copies.push_back(copy);
    }
    for (const Step& copy : copies) emit(copy);
  }

  void flatten(const Region& region) {
    for (const Value* argument : region.arguments) slot(argument);
    for (const Instruction* instruction : region.body) {
      at = instruction;
      for (const Value* operand : instruction->operands) slot(operand);
      for (const Value* result : instruction->results) slot(result);
      flatten(*instruction);
    }
    for (const Value* yielded : region.yields) slot(yielded);
    if (region.owner != nullptr) at = region.owner;
  }

  void flatten(const Instruction& instruction) {
    if (instruction.op == Op::if_) return flatten_if(instruction);
    if (instruction.op == Op::loop) return flatten_loop(instruction);
    if (instruction.op == Op::break_if) return flatten_exit(instruction);
    if (!instruction.regions.empty()) return flatten_repeated(instruction);
    if (std::optional<Rewriting> rewriting = take_liberties(instruction, liberties))
      return compute(*rewriting, slot(instruction.result()));
    Step step = step_for(instruction);
    if (has_partial_ops && is_partial(instruction.op) &&
        !code.function.module.target.saturates(instruction.operands[0]->type, instruction.result()->type)) {
      Step test = step;
      test.action = Action::require_defined;
      emit(test);
    }
    emit(step);
  }

  void compute(const Rewriting& rewriting, uint32_t result) {
    Step step{.action = Action::compute, .to = result, .b = slot(rewriting.b)};
    if (rewriting.inner != nullptr) {
      emit({.action = Action::compute,
            .to = result,
            .a = step.b,
            .b = slot(rewriting.c),
            .arithmetic = rewriting.inner});
      step.b = result;
    }
    step.a = slot(rewriting.a);
    step.arithmetic = rewriting.outer;
    emit(step);
  }

  void flatten_if(const Instruction& branch) {
    uint32_t jump = emit({.action = Action::jump_unless, .a = slot(branch.condition())});
    flatten(Branch(branch).then());
    assign(branch.results, Branch(branch).then().yields);
    if (!Branch(branch).otherwise().body.empty() || !branch.results.empty()) {
      land(std::exchange(jump, emit({.action = Action::jump})));
      flatten(Branch(branch).otherwise());
      assign(branch.results, Branch(branch).otherwise().yields);
    }
    land(jump);
  }

  void flatten_loop(const Instruction& loop) {
    const Region& body = loop.body();
    assign(body.arguments, loop.operands);
    std::vector<uint32_t> outer_exits = std::exchange(exits, {});
    uint32_t start = next_step();
    flatten(body);
    assign(body.arguments, body.yields);
    emit({.action = Action::jump, .b = start});
    for (uint32_t exit : std::exchange(exits, outer_exits)) land(exit);
  }

  void flatten_exit(const Instruction& exit) {
    uint32_t stay = emit({.action = Action::jump_unless, .a = slot(exit.condition())});
    assign(Exit(exit).loop().results, exit.values());
    exits.push_back(emit({.action = Action::jump}));
    land(stay);
  }

  void flatten_repeated(const Instruction& owner) {
    const Region& region = owner.body();
    uint32_t head = emit({.action = Action::repeat_region});
    if (owner.op == Op::for_groups) {
      emit({.action = Action::group, .to = slot(GroupLoop(owner).group())});
      emit({.action = Action::invocation, .to = slot(GroupLoop(owner).invocation())});
    }
    flatten(region);
    emit({.action = Action::end});
    land(head);
  }

  Step step_for(const Instruction& instruction) {
    const Values &operands = instruction.operands, &results = instruction.results;
    Step step{.action = Action::other};
    if (!instruction.immediates.empty()) step.number = instruction.immediates[0];
    if (!operands.empty()) step.a = step.b = slot(operands[0]);
    if (operands.size() > 1) step.b = slot(operands[1]);
    const Value* value = results.empty() ? nullptr : results[0];
    if (instruction.op == Op::store || instruction.op == Op::write || instruction.op == Op::write_low)
      value = instruction.value();
    if (value != nullptr) {
      step.to = slot(value);
      step.lanes = value->type.lanes;
      step.bytes = value->type.bytes();
    }
    step.action = choose_action(instruction, step);
    return step;
  }

  // Also sets what else the action needs in the step.
  Action choose_action(const Instruction& instruction, Step& step) {
    const Values& operands = instruction.operands;
    auto constant = [&](Reference reference) {
      step.number = static_cast<int64_t>(reference);
      return Action::constant;
    };
    switch (instruction.op) {
      case Op::field: return constant(field_reference(step.number));
      case Op::setting: return constant(memory.setting(instruction.id()));
      case Op::table: return constant(table_reference(code.function.module, step.number));
      case Op::function: return constant(function_reference(step.number, instruction.parallel_id()));
      case Op::shared:
        return constant(code.shared.emplace_back(
            memory.add({memory.allocate(step.number), static_cast<uint64_t>(step.number)})));
      case Op::local:
        step.a = static_cast<uint32_t>(code.local_sizes.size());
        code.local_sizes.push_back(step.number);
        return Action::local;
      case Op::member: return Action::member;
      case Op::index: step.c = static_cast<uint32_t>(instruction.length()); return Action::index;
      case Op::load:
        step.c = instruction.result()->type.is_bool() ? 1 : 0;
        return instruction.result()->type.is_ref() ? Action::load_reference : Action::load;
      case Op::store: return instruction.value()->type.is_ref() ? Action::store_reference : Action::store;
      case Op::read_low:
      case Op::write_low: step.bytes = static_cast<uint8_t>(instruction.bytes()); [[fallthrough]];
      case Op::read:
      case Op::write:
        step.c = 64 - instruction.index()->type.bits();
        if (step.lanes > 1 || Access(instruction).mask() != nullptr) return Action::other;
        return instruction.has_any(reads) ? Action::read : Action::write;
      case Op::atomic:
      case Op::rmw: {
        Type type = instruction.result()->type;
        step.arithmetic = arithmetic_for(instruction.combiner(), type, type);
        return Action::other;
      }
      case Op::select:
        step.number = step.a;
        step.a = slot(instruction.if_true());
        step.b = slot(instruction.if_false());
        return Action::select;
      case Op::group_id: return Action::group;
      case Op::local_id: return Action::invocation;
      // Until a group has invocations, its inner loops run one after another.
      case Op::barrier:
        return instruction.enclosing(Op::parallel_for) != nullptr ? Action::other : Action::wait;
      case Op::group_total:
      case Op::subgroup_swap:
      case Op::subgroup_first:
      case Op::subgroup_total: return Action::wait;
      case Op::call:
      case Op::compute:
      case Op::call_indirect: return Action::call;
      default:
        if (!instruction.has_any(pure) || operands.empty()) return Action::other;
        step.arithmetic = arithmetic_for(instruction.op, operands[0]->type, instruction.result()->type);
        if (step.arithmetic == nullptr) return Action::other;
        return step.lanes == 1 ? Action::compute : Action::compute_lanes;
    }
  }

  Code& code;
  Memory& memory;
  bool has_partial_ops;
  Liberties liberties;
  const Instruction* at = nullptr;
  std::vector<uint32_t> exits;  // the jumps out of the innermost loop
};

}  // namespace

Code::Code(const Function& function, const Options& options, Memory& memory)
    : function(function), slots(function.value_count(), no_slot) {
  Flattener(*this, options, memory).run();
}

}  // namespace tic::ir::interpreter

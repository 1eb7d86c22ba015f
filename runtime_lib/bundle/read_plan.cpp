// Turns a plan's tree of steps into the flat form of plan/plan.h.
#include <algorithm>
#include <bit>

#include "bundle/manifest.h"
#include "bytes.h"

namespace tic::rt {
namespace {

constexpr size_t max_registers = size_t{1} << 24;
constexpr int max_depth = 256;
constexpr size_t indirect_command_size = 3 * word_size;

PlanType read_plan_type(const Json& json, Domain domain) {
  const std::optional<PlanType> type = plan_type_named(json.text());
  if (!type || (domain != Domain::any && type->is_float != (domain == Domain::floating))) {
    json.reject("is not a type that this operation takes");
  }
  return *type;
}

class PlanReader {
 public:
  PlanReader(size_t array_count, Target& target, KernelCode& code)
      : array_count_(array_count), target_(target), code_(code), steps_(code.plan.steps) {}

  void read_steps(const Json& json) {
    if (++depth_ > max_depth) json.reject("is nested too deeply");
    for (const Json& step : json.list()) {
      const Json& op = step["op"];
      if (op.is("if")) {
        read_if(step);
      } else if (op.is("loop")) {
        read_loop(step);
      } else if (op.is("break")) {
        if (breaks_.empty()) step.reject("is a break outside a loop");
        breaks_.back().push_back(add({.kind = StepKind::jump}));
      } else {
        add(read_simple_step(step, op));
      }
    }
    --depth_;
  }

 private:
  size_t add(const Step& step) {
    steps_.push_back(step);
    return steps_.size() - 1;
  }
  void land_here(size_t jump) { steps_[jump].immediate = steps_.size(); }

  void read_if(const Json& json) {
    const size_t to_else = add({.kind = StepKind::jump_unless, .from = {read_register(json["condition"])}});
    read_steps(json["then"]);
    const size_t to_end = add({.kind = StepKind::jump});
    land_here(to_else);
    read_steps(json["else"]);
    land_here(to_end);
  }

  void read_loop(const Json& json) {
    const size_t start = steps_.size();
    breaks_.emplace_back();
    read_steps(json["body"]);
    add({.kind = StepKind::jump, .immediate = start});
    for (size_t jump : breaks_.back()) land_here(jump);
    breaks_.pop_back();
  }

  Step read_simple_step(const Json& json, const Json& op) {
    if (op.is("dispatch")) return read_dispatch(json);
    Step step;
    if (op.is("upload")) {
      step.kind = StepKind::upload;
      step.from = read_operands(json, 1);
      step.size = read_value_size(json["size"], word_size);
      read_place(json, step.size, step);
      return step;
    }
    step.to = read_register(json["to"]);
    if (op.is("constant")) {
      step.kind = StepKind::constant;
      step.immediate = json["bits"].bits();
    } else if (op.is("argument")) {
      step.kind = StepKind::argument;
      step.size = read_value_size(json["size"], 1);
      step.immediate = json["offset"].size();
      if (!fits(step.immediate, step.size, code_.argument_size))
        json.reject("lies outside the argument block");
    } else if (op.is("copy")) {
      step.kind = StepKind::copy;
      step.from = read_operands(json, 1);
    } else if (op.is("read_back")) {
      step.kind = StepKind::read_back;
      read_place(json, word_size, step);
      code_.reads_back = true;
    } else {
      step.kind = StepKind::compute;
      step.computation = read_computation(json);
      step.from = read_operands(json, operation_at(step.computation.operation).operand_count);
    }
    return step;
  }

  Step read_dispatch(const Json& json) {
    const size_t task = json["task"].index(target_.tasks.size());
    Dispatch dispatch{site_of(task, json), target_.tasks[task].push_size, target_.tasks[task].group_size};
    if (json.has("work")) dispatch.work = read_register(json["work"]);
    for (const Json& item : json["push"].list()) {
      const Push push{read_register(item["from"]), static_cast<uint8_t>(item["offset"].size(max_push_size)),
                      read_value_size(item["size"], word_size)};
      if (!fits(push.offset, push.size, dispatch.push_size)) item.reject("lies outside the push constants");
      dispatch.pushes.push_back(push);
    }
    Step step{.to = static_cast<uint32_t>(code_.plan.dispatches.size())};
    code_.plan.dispatches.push_back(std::move(dispatch));
    if (json.has("indirect")) {
      step.kind = StepKind::dispatch_indirect;
      read_place(json["indirect"], indirect_command_size, step);
    } else {
      step.kind = StepKind::dispatch;
      step.from = {read_register(json["groups"])};
    }
    return step;
  }

  uint32_t site_of(size_t task, const Json& json) {
    const auto known = std::find(code_.tasks.begin(), code_.tasks.end(), task);
    if (known != code_.tasks.end()) return known - code_.tasks.begin();
    for (const Binding& binding : target_.tasks[task].bindings) {
      if (binding.is_array && binding.index >= array_count_) {
        json.reject("runs a task that binds an array which the kernel does not take");
      }
    }
    code_.tasks.push_back(task);
    code_.sites.push_back(target_.tasks[task].site);
    return code_.tasks.size() - 1;
  }

  uint32_t read_register(const Json& json) const { return json.index(code_.plan.registers); }

  std::array<uint32_t, 3> read_operands(const Json& json, size_t count) const {
    std::array<uint32_t, 3> registers{};
    const Json::Items items = json["from"].list(count);
    for (size_t i = 0; i < count; ++i) registers[i] = read_register(items[i]);
    return registers;
  }

  void read_place(const Json& json, size_t size, Step& step) {
    const Address at = read_address(json, size, target_);
    step.buffer = at.buffer;
    step.immediate = at.offset;
  }

  size_t array_count_;
  Target& target_;
  KernelCode& code_;
  std::vector<Step>& steps_;
  std::vector<std::vector<size_t>> breaks_;  // for each open loop, the jumps that leave it
  int depth_ = 0;
};

}  // namespace

uint8_t read_value_size(const Json& json, int64_t least) {
  const auto size = static_cast<uint8_t>(json.integer(least, sizeof(uint64_t)));
  if (!std::has_single_bit(size)) json.reject("must be a power of two");
  return size;
}

Computation read_computation(const Json& step) {
  const std::optional<uint8_t> index = operation_named(step["op"].text());
  if (!index) step["op"].reject("is '", step["op"].text(), "', which is not an operation");
  const Operation& operation = operation_at(*index);
  return {*index, read_plan_type(step["type"], operation.operand),
          read_plan_type(step["result"], operation.result)};
}

void read_plan(const Json& json, size_t array_count, Target& target, KernelCode& code) {
  code.plan.registers = json["registers"].size(max_registers);
  PlanReader(array_count, target, code).read_steps(json["plan"]);
}

}  // namespace tic::rt

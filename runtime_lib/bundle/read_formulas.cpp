// The plans that compute sizes and set up launches, and the sizes that name their registers.
#include <algorithm>

#include "bundle/manifest.h"
#include "bundle/settings.h"

namespace tic::rt {
namespace {

using Kind = Formula::Kind;

// What a launch's setup may use, beyond settings.
struct LaunchContext {
  const Target& target;
  size_t own_size, argument_size;  // of the kernel's parameters, and of the whole block
};

bool is_visible_to_the_host(size_t buffer, const Target& target) {
  const Control& control = target.control;
  bool is_visible = control.test_end && control.test_end->buffer == buffer;
  for (const Address& at : {control.seed, control.random_counter, control.fault, control.result, control.log})
    is_visible |= at.buffer == buffer;
  for (const InitialData& data : target.initial) is_visible |= data.at.buffer == buffer;
  for (const Placement& placement : target.placements) is_visible |= placement.buffer == buffer;
  for (const NodeTables& tables : target.nodes) {
    for (const Table& table :
         {tables.children, tables.owners, tables.list, tables.positions, tables.live, tables.state})
      is_visible |= table.length > 0 && table.buffer == buffer;
  }
  return is_visible;
}

class FormulaReader {
 public:
  FormulaReader(const Bundle& bundle, const LaunchContext* launch, Formulas& plan)
      : bundle_(bundle), launch_(launch), plan_(plan) {}

  void read(const Json& json) {
    const Json::Items steps = json["plan"].list();
    is_set_.resize(json["registers"].size(steps.size()));
    plan_.registers = std::max<size_t>(is_set_.size(), 1);
    for (const Json& step : steps) {
      if (launch_ && step["op"].is("reserve"))
        read_reservation(step);
      else
        plan_.steps.push_back(read_step(step));
    }
  }

 private:
  uint32_t read_operand(const Json& json) const {
    const size_t index = json.index(is_set_.size());
    if (!is_set_[index]) json.reject("is read before it is set");
    return index;
  }

  void read_operands(const Json& json, uint8_t count, Formula& step) const {
    for (const Json& item : json["from"].list(count)) step.from[step.operand_count++] = read_operand(item);
  }

  void read_reservation(const Json& json) {
    const auto buffer = static_cast<uint32_t>(json["buffer"].index(launch_->target.buffers.size()));
    if (is_visible_to_the_host(buffer, launch_->target)) json["buffer"].reject("holds more than scratch");
    plan_.reservations.push_back({buffer, read_operand(json["from"].list(1)[0])});
  }

  void read_block_place(const Json& json, size_t first, size_t end, Formula& step) const {
    step.size = read_value_size(json["size"], 1);
    step.immediate = json["offset"].size();
    if (step.immediate < first || !fits(step.immediate, step.size, end))
      json.reject("lies outside its part of the argument block");
  }

  Formula read_step(const Json& json) {
    const Json& op = json["op"];
    Formula step;
    if (op.is("constant")) {
      step = {.kind = Kind::constant, .immediate = json["bits"].bits()};
    } else if (op.is("setting")) {
      step = {.kind = Kind::setting, .immediate = json["index"].index(bundle_.setting_count)};
    } else if (op.is("require")) {
      step = {
          .kind = Kind::require, .from = {read_operand(json["condition"])}, .immediate = plan_.texts.size()};
      plan_.texts.push_back(json["text"].text());
    } else if (launch_ && op.is("size")) {
      step = {.kind = Kind::size, .immediate = json["register"].index(launch_->target.sizes.values.size())};
    } else if (launch_ && op.is("argument")) {
      step.kind = Kind::argument;
      read_block_place(json, 0, launch_->own_size, step);
    } else if (launch_ && op.is("pass")) {
      step.kind = Kind::pass;
      read_operands(json, 1, step);
      read_block_place(json, launch_->own_size, launch_->argument_size, step);
    } else {
      step = {.kind = Kind::compute, .computation = read_computation(json)};
      read_operands(json, operation_at(step.computation.operation).operand_count, step);
    }
    if (!step.has_result()) return step;
    step.to = json["to"].index(is_set_.size());
    if (is_set_[step.to]++) json["to"].reject("is set twice");
    return step;
  }

  const Bundle& bundle_;
  const LaunchContext* launch_;
  Formulas& plan_;
  std::vector<uint32_t> is_set_;  // by register
};

}  // namespace

Sizes read_sizes(const Json& owner, const Bundle& bundle, TicStatus status_of_refusal) {
  Sizes sizes;
  if (owner.has("sizes")) FormulaReader(bundle, nullptr, sizes.plan).read(owner["sizes"]);
  sizes.values = compute_sizes(bundle, sizes.plan, bundle.values, status_of_refusal);
  return sizes;
}

size_t read_size(const Json& json, Sizes& sizes, size_t least, size_t most) {
  if (!json.is_object()) return json.integer(static_cast<int64_t>(least), static_cast<int64_t>(most));
  sizes.used.push_back(json["register"].index(sizes.values.size()));
  const uint64_t value = sizes.values[sizes.used.back()];
  if (value > most) json.reject("must be from 0 to ", most, ", not ", static_cast<int64_t>(value));
  return value;
}

Address read_address(const Json& json, size_t size, Target& target) {
  const Address at{json["buffer"].index(target.buffers.size()), read_size(json["offset"], target.sizes)};
  if (at.offset % word_size != 0) json["offset"].reject("must be a multiple of ", word_size);
  if (!fits(at.offset, size, target.buffers[at.buffer])) json.reject("lies outside buffer ", at.buffer);
  return at;
}

void read_setup(const Json& json, const Kernel& kernel, const Bundle& bundle, const Target& target,
                KernelCode& code) {
  code.argument_size = kernel.argument_size;
  if (!json.has("setup")) return;
  code.argument_size =
      json["argument_size"].integer(static_cast<int64_t>(kernel.argument_size), max_argument_size);
  const LaunchContext launch{target, kernel.argument_size, code.argument_size};
  FormulaReader(bundle, &launch, code.setup).read(json["setup"]);
}

}  // namespace tic::rt

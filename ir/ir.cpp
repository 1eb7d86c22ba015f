#include "ir/ir.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_set>

namespace tic::ir {
namespace {

bool is_within(const Region* inner, const Region* outer) {
  while (inner != nullptr && inner != outer) inner = inner->owner != nullptr ? inner->owner->parent : nullptr;
  return inner != nullptr;
}

}  // namespace

bool Region::contains(const Instruction& instruction) const { return is_within(instruction.parent, this); }

bool Region::defines(const Value& value) const {
  return is_within(value.definition != nullptr ? value.definition->parent : value.argument_of, this);
}

Instruction* Instruction::enclosing(Op outer) const {
  Instruction* around = parent->owner;
  while (around != nullptr && around->op != outer) around = around->parent->owner;
  return around;
}

Function::Function(Module& module, FunctionKind kind, std::string name, int id)
    : module(module), kind(kind), name(std::move(name)), id(id) {}

Value* Function::add_value(Type type) {
  auto value_id = static_cast<uint32_t>(values.size());
  return &values.emplace_back(Value{.type = type, .id = value_id});
}

Value* Function::constant(Type type, uint64_t bits) {
  bits &= type.all_ones();
  Value*& interned = constants[{type, bits}];
  if (interned == nullptr) {
    interned = add_value(type);
    interned->bits = bits;
  }
  return interned;
}

Value* Function::add_argument(Region& region, Type type) {
  Value* value = add_value(type);
  value->argument_of = &region;
  return region.arguments.emplace_back(value);
}

Value* Function::add_result(Instruction& instruction, Type type) {
  Value* value = add_value(type);
  value->definition = &instruction;
  return instruction.results.emplace_back(value);
}

Instruction* Function::create(Op op) {
  Instruction& instruction = instructions.emplace_back(Instruction{.op = op});
  instruction.regions.resize(info(op).regions);
  for (Region& region : instruction.regions) region.owner = &instruction;
  return &instruction;
}

void Function::require(const Requirement& requirement) {
  const auto& [condition, where, text] = requirement;
  if (!condition.follows_arguments()) return module.require(condition, where, text);
  if (std::ranges::count(setup.requirements, condition, &Requirement::condition) == 0)
    setup.requirements.push_back(requirement);
}

Function& Module::add_function(FunctionKind kind, std::string name) {
  int id = static_cast<int>(functions.size());
  return *functions.emplace_back(std::make_unique<Function>(*this, kind, std::move(name), id));
}

std::vector<Function*> Module::functions_of(FunctionKind kind) const {
  std::vector<Function*> found;
  for (const auto& function : functions)
    if (function && function->kind == kind) found.push_back(function.get());
  return found;
}

int Module::internal_field(FieldRole role, int64_t size) {
  auto found = std::ranges::find(fields, role, &Field::role);
  if (found == fields.end()) found = fields.insert(found, {.role = role, .element_alignment = 8});
  found->element_size = std::max(found->element_size, size);
  return static_cast<int>(found - fields.begin());
}

int64_t Module::message_id(const Message& message) {
  // From the end, where the messages that passes add are.
  auto found = std::ranges::find(messages.rbegin(), messages.rend(), message);
  if (found != messages.rend()) return messages.rend() - found - 1;
  messages.push_back(message);
  return std::ssize(messages) - 1;
}

void Module::require(const Size& condition, Location location, const std::string& text) {
  if (condition.follows_arguments()) throw std::logic_error("an instance's requirement depends on a launch");
  if (condition.typical() == 0)
    throw SourceError(location, condition.is_constant() ? text : "with the default settings, " + text);
  if (!condition.is_constant() && std::ranges::count(requirements, condition, &Requirement::condition) == 0)
    requirements.push_back({condition, location, text});
}

const Kernel& Module::kernel_of(const Function& function) const {
  return *std::ranges::find(kernels, function.image_form_of.value_or(function.id), &Kernel::function);
}

void Module::remark(Location location, std::string text) {
  remarks.push_back({Severity::remark, location, std::move(text)});
}

size_t count_instructions(const Region& region) {
  size_t count = 0;
  walk(region, [&](const Instruction&) { ++count; });
  return count;
}

size_t count_with_callees(const Region& region) {
  size_t count = 0;
  walk(region, [&](const Instruction& each) { count += each.op == Op::compute ? each.length() : 1; });
  return count;
}

bool contains_op(const Region& region, Op op) {
  return std::ranges::any_of(region.body, [&](const Instruction* instruction) {
    return instruction->op == op || std::ranges::any_of(instruction->regions, [&](const Region& inner) {
             return contains_op(inner, op);
           });
  });
}

std::vector<Instruction*> find_all(const Region& region, Op op) {
  std::vector<Instruction*> found;
  walk(region, [&](Instruction& instruction) {
    if (instruction.op == op) found.push_back(&instruction);
  });
  return found;
}

std::vector<Instruction*> dispatches_of(const Function& plan) {
  std::vector<Instruction*> found;
  walk(plan.body, [&](Instruction& step) {
    if (step.op == Op::dispatch || step.op == Op::dispatch_indirect) found.push_back(&step);
  });
  return found;
}

bool Function::may_use(Feature feature) const {
  return kind != FunctionKind::task || (module.target.optional_features & ~features & feature) == 0;
}

std::vector<Function*> variants_of(const Function& task) {
  std::vector<Function*> found;
  for (const auto& each : task.module.functions)
    if (each && each->variant_of == task.id) found.push_back(each.get());
  // A device's own instructions gain more than doing without workarounds.
  std::ranges::sort(found, std::greater(), [](const Function* each) {
    return std::pair(each->features & ~sound_driver, each->features);
  });
  return found;
}

std::vector<Instruction*> exits_of(const Instruction& loop) {
  std::vector<Instruction*> exits;
  for (Instruction* instruction : loop.body().body)
    if (instruction->op == Op::break_if) exits.push_back(instruction);
  return exits;
}

Values free_values(Instruction& instruction) {
  Values found;
  std::unordered_set<const Value*> seen;
  auto note = [&](Value* value) {
    if (!value->is_constant() && seen.insert(value).second) found.push_back(value);
  };
  std::ranges::for_each(instruction.operands, note);
  for (Region& inner : instruction.regions) {
    walk_uses(inner, [&](Value* value) {
      if (!inner.defines(*value)) note(value);
    });
  }
  return found;
}

std::vector<bool> used_values(Function& function) {
  std::vector<bool> used(function.value_count());
  walk_uses(function.body, [&](const Value* value) { used[value->id] = true; });
  return used;
}

}  // namespace tic::ir

#include "ir/clone.h"

namespace tic::ir {

void Cloner::bind(const Values& originals, const Values& with) {
  for (size_t k = 0; k < originals.size(); ++k) bind(originals[k], with[k]);
}

Value* Cloner::operator()(Value* original) {
  while (original->replacement != nullptr) original = original->replacement;
  if (original->is_constant()) return builder.constant(original->type, original->bits);
  if (auto found = copies.find(original); found != copies.end()) return found->second;
  return outside ? outside(original) : original;
}

Values Cloner::operator()(const Values& originals) {
  Values mapped;
  mapped.reserve(originals.size());
  for (Value* original : originals) mapped.push_back((*this)(original));
  return mapped;
}

Instruction& Cloner::clone(const Instruction& original) {
  Instruction& copy = builder.emit(original.op, (*this)(original.operands), original.immediates);
  copy.mode = original.mode;
  if (original.location) copy.location = original.location;
  for (size_t k = 0; k < original.regions.size(); ++k) {
    Region& inner = copy.regions[k];
    for (const Value* argument : original.regions[k].arguments)
      builder.function.add_argument(inner, argument->type);
    inner.yields = builder.inside(inner, [&] { return splice(original.regions[k], inner.arguments); });
  }
  for (const Value* result : original.results) bind(result, builder.function.add_result(copy, result->type));
  return copy;
}

Values Cloner::splice(const Region& original, const Values& arguments) {
  bind(original.arguments, arguments);
  for (const Instruction* instruction : original.body) clone(*instruction);
  return (*this)(original.yields);
}

Value* recompute(Cloner& cloner, const Region& region, Value* value) {
  if (!cloner.is_bound(value) && region.defines(*value)) {
    for (Value* operand : value->definition->operands) recompute(cloner, region, operand);
    cloner.clone(*value->definition);
  }
  return cloner(value);
}

Function& clone_into(Module& module, const Function& original) {
  Function& function = module.add_function(original.kind, original.name);
  function.location = original.location;
  function.frame_size = original.frame_size;
  function.group_size = original.group_size;
  function.argument_size = original.argument_size;
  function.passed_size = original.passed_size;
  function.setup = original.setup;
  function.packed = original.packed;
  function.image_form_of = original.image_form_of;
  function.variant_of = original.variant_of;
  function.features = original.features;
  function.inlining = original.inlining;
  function.lanes = original.lanes;
  function.is_imported = original.is_imported;
  for (const Value* argument : original.body.arguments) function.add_argument(function.body, argument->type);
  Builder builder(function);
  function.body.yields = Cloner(builder).splice(original.body, function.body.arguments);
  return function;
}

std::unique_ptr<Module> clone(const Module& module) {
  auto copy = std::make_unique<Module>();
  static_cast<Declarations&>(*copy) = module;
  for (const auto& original : module.functions) {
    if (original)
      clone_into(*copy, *original);
    else
      copy->functions.emplace_back();
  }
  return copy;
}

}  // namespace tic::ir

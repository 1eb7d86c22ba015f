#include <algorithm>

#include "codegen/codegen.h"

namespace tic::codegen {
namespace {

Shader::Binding binding_for(const ir::Module& module, const ir::Instruction& storage) {
  int64_t id = storage.id();
  if (storage.op == ir::Op::array) return {true, id};
  return {false, module.fields[id].placement.buffer};
}

bool is_bound(const ir::Instruction& storage) {
  return storage.op == ir::Op::array || storage.op == ir::Op::field;
}

void assign_slots(const ir::TargetTraits& target, Shader& shader) {
  std::map<int64_t, int64_t> taken;
  auto next_in = [&](int64_t set) { return Shader::Slot{set, taken[set]++}; };
  for (Shader::Binding& binding : shader.bindings)
    binding.slot = next_in(std::max<int64_t>(binding.is_written ? target.write_set : target.read_set, 0));
  if (target.argument_set >= 0 && shader.push_size != 0) shader.arguments = next_in(target.argument_set);
}

}  // namespace

size_t binding_of(const Shader& shader, const ir::Module& module, const ir::Instruction& storage) {
  Shader::Binding wanted = binding_for(module, storage);
  auto found = std::ranges::find_if(shader.bindings, [&](const Shader::Binding& each) {
    return each.is_array == wanted.is_array && each.index == wanted.index;
  });
  return found - shader.bindings.begin();
}

size_t image_number(const Shader& shader, const ir::Instruction& image) {
  return std::ranges::find(shader.images, image.immediates, &ir::Instruction::immediates) -
         shader.images.begin();
}

Shader interface_of(const ir::Function& task) {
  if (task.variant_of) return interface_of(*task.module.functions[*task.variant_of]);
  Shader shader;
  for (const ir::Value* argument : task.body.arguments) shader.push_size += argument->type.bytes();
  walk(task.body, [&](const ir::Instruction& instruction) {
    if (is_bound(instruction) && binding_of(shader, task.module, instruction) == shader.bindings.size())
      shader.bindings.push_back(binding_for(task.module, instruction));
    const ir::Instruction* written =
        instruction.has_any(ir::writes) ? instruction.reference()->definition : nullptr;
    if (written != nullptr && is_bound(*written))
      shader.bindings[binding_of(shader, task.module, *written)].is_written = true;
    if (instruction.op == ir::Op::image && image_number(shader, instruction) == shader.images.size())
      shader.images.push_back(&instruction);
  });
  assign_slots(task.module.target, shader);
  // Storage comes first, since OpenGL has few units for it.
  std::vector<const ir::Instruction*> stored, others;
  std::ranges::partition_copy(shader.images, std::back_inserter(stored), std::back_inserter(others),
                              [](const ir::Instruction* image) { return is_storage(*image); });
  shader.images = std::move(stored);
  shader.images.insert(shader.images.end(), others.begin(), others.end());
  return shader;
}

}  // namespace tic::codegen

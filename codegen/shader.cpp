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

}  // namespace

size_t binding_of(const Shader& shader, const ir::Module& module, const ir::Instruction& storage) {
  Shader::Binding wanted = binding_for(module, storage);
  auto found = std::ranges::find_if(shader.bindings, [&](const Shader::Binding& each) {
    return each.is_array == wanted.is_array && each.index == wanted.index;
  });
  return found - shader.bindings.begin();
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
  });
  return shader;
}

}  // namespace tic::codegen

#include "compiler/gradients.h"

#include "passes/gradients/gradients.h"

namespace tic::compiler {

bool differentiate_program(Program& program, int64_t memory_mebibytes) {
  std::map<std::pair<ir::Location, std::string>, int64_t> message_ids;
  auto add_message = [&](ir::Location location, const std::string& text) {
    auto [entry, is_new] = message_ids.emplace(std::pair(location, text), program.messages.size());
    if (is_new)
      program.messages.push_back({.kind = Message::Kind::pool, .location = location, .text = {text}});
    return entry->second;
  };
  ir::Module& module = *program.module;
  bool changed = passes::differentiate_with(module, {memory_mebibytes, add_message});
  for (int id = 0; id < std::ssize(module.fields); ++id) {
    std::optional<int> primal =
        program.field_types.contains(id) ? std::nullopt : passes::primal_field(module, id);
    if (!primal || !program.field_types.contains(*primal)) continue;
    program.field_types[id] = program.field_types[*primal];
    if (program.field_formats.contains(*primal)) program.field_formats[id] = program.field_formats[*primal];
  }
  return changed;
}

}  // namespace tic::compiler

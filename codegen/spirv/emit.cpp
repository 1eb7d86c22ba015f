// The module as a whole, and control flow.
#include <filesystem>
#include <stdexcept>

#include "codegen/spirv/task_emitter.h"
#include "ir/activity.h"

namespace tic::codegen {
using ir::Op;

void TaskEmitter::cannot_emit(Op op) {
  throw std::logic_error("SPIR-V cannot express " + std::string(ir::info(op).name));
}

Words TaskEmitter::emit_module() {
  start_block(jump_to(w.new_id()));
  read_arguments();
  emit(task.body);
  decorate_buffers();
  decorate_images();
  for (auto [capability, name] :
       {std::pair(spv::CapabilityFloat64, "float64"), std::pair(spv::CapabilityInt64, "int64"),
        std::pair(spv::CapabilityInt64Atomics, "int64_atomics"),
        std::pair(spv::CapabilityAtomicFloat32AddEXT, "float_atomics"),
        std::pair(spv::CapabilityFloat16, "half_arithmetic"),
        std::pair(spv::CapabilityInt8, "narrow_arithmetic"),
        std::pair(spv::CapabilityInt16, "narrow_arithmetic"),
        std::pair(spv::CapabilityGroupNonUniform, "subgroups"),
        std::pair(spv::CapabilityStorageBuffer8BitAccess, "narrow_storage"),
        std::pair(spv::CapabilityStorageBuffer16BitAccess, "narrow_storage")})
    if (w.capabilities.contains(capability)) shader.capabilities.insert(name);
  return w.finish(task.group_size / rows.count(), rows.count(), names_lines ? task.name : "");
}

void TaskEmitter::emit(const ir::Region& region) {
  for (const ir::Instruction* instruction : region.body) {
    if (fused.is_absorbed(*instruction) || instruction->op == Op::image) continue;
    // The same source must give the same bytes in any folder.
    if (auto [file, line, column] = instruction->location; names_lines && line != 0)
      w.begin_line(std::filesystem::path(task.module.files[file]).filename(), line, column);
    Words operands;
    for (const ir::Value* operand : instruction->operands) operands.push_back(get(operand));
    if (instruction->has_any(ir::storage))
      memories.emplace(instruction->result(), emit_storage(*instruction));
    else if (instruction->has_any(ir::pure) || instruction->op == Op::subgroup_total)
      ids[instruction->result()->id] = emit_pure(*instruction, operands);
    else if (instruction->has_any(ir::on_texels))
      emit_texel_access(*instruction);
    else if (instruction->has_any(ir::reads | ir::writes))
      emit_access(*instruction, operands);
    else
      emit_control(*instruction, operands);
  }
}

Id TaskEmitter::jump_to(Id label) {
  w.emit(spv::OpBranch, {label});
  return label;
}

void TaskEmitter::start_block(Id label) { w.emit(spv::OpLabel, {block = label}); }

void TaskEmitter::feed(Incoming& incoming, const ir::Values& values) {
  for (size_t k = 0; k < incoming.size(); ++k) incoming[k].insert(incoming[k].end(), {get(values[k]), block});
}

void TaskEmitter::merge(Id label, const ir::Values& values, const Incoming& incoming) {
  start_block(label);
  for (size_t k = 0; k < values.size(); ++k)
    ids[values[k]->id] = w.make(spv::OpPhi, w.type(values[k]->type), incoming[k]);
}

// Leaves `block` as the one from which the exit is reached.
void TaskEmitter::break_if(Id condition, Id exit, Id after) {
  if (!dialect) return w.emit(spv::OpBranchConditional, {condition, exit, after});
  // Without a selection of its own, SPIRV-Cross nests the rest of the loop in an `else`.
  Id leaving = w.new_id();
  w.emit(spv::OpSelectionMerge, {after, spv::SelectionControlMaskNone});
  w.emit(spv::OpBranchConditional, {condition, leaving, after});
  start_block(leaving);
  jump_to(exit);
}

void TaskEmitter::emit_control(const ir::Instruction& instruction, const Words& x) {
  if (instruction.op == Op::barrier) {
    Id group = w.word(spv::ScopeWorkgroup);
    uint32_t ordered = spv::MemorySemanticsAcquireReleaseMask | spv::MemorySemanticsWorkgroupMemoryMask;
    if (instruction.orders_buffers()) {
      orders_buffers = true;
      ordered |= spv::MemorySemanticsUniformMemoryMask;
      if (!shader.images.empty()) ordered |= spv::MemorySemanticsImageMemoryMask;
    }
    return w.emit(spv::OpControlBarrier, {group, group, w.word(ordered)});
  }
  Id after = w.new_id();
  Incoming results(instruction.results.size());
  if (instruction.op == Op::if_) {
    Words arms{w.new_id(), w.new_id()};
    const ir::Region& otherwise = ir::Branch(instruction).otherwise();
    if (otherwise.body.empty() && results.empty()) arms[1] = after;
    w.emit(spv::OpSelectionMerge, {after, spv::SelectionControlMaskNone});
    w.emit(spv::OpBranchConditional, {x[0], arms[0], arms[1]});
    for (int k = 0; k < 2 && arms[k] != after; ++k) {
      start_block(arms[k]);
      emit(instruction.regions[k]);
      feed(results, instruction.regions[k].yields);
      jump_to(after);
    }
  } else if (instruction.op == Op::loop) {
    loops.emplace_back(after, &results);
    emit_loop(instruction, after);
    loops.pop_back();
  } else if (instruction.op == Op::break_if) {
    break_if(x[0], loops.back().first, after);
    feed(*loops.back().second, instruction.values());
  } else {
    cannot_emit(instruction.op);
  }
  merge(after, instruction.results, results);
}

void TaskEmitter::emit_loop(const ir::Instruction& loop, Id after) {
  const ir::Region& body = loop.body();
  Id header = w.new_id(), latch = w.new_id();
  Incoming carried(body.arguments.size());
  feed(carried, loop.operands);
  // The header needs names for the next values before the body has made them; copies define these.
  for (Words& pairs : carried) pairs.insert(pairs.end(), {w.new_id(), latch});
  merge(jump_to(header), body.arguments, carried);
  w.emit(spv::OpLoopMerge, {after, latch, spv::LoopControlMaskNone});
  start_block(jump_to(w.new_id()));
  emit(body);
  for (size_t k = 0; k < carried.size(); ++k)
    w.emit(spv::OpCopyObject, {w.type(body.yields[k]->type), carried[k][2], get(body.yields[k])});
  start_block(jump_to(latch));
  jump_to(header);
}

Shader emit_spirv(const ir::Function& task, bool optimize) {
  return ir::run_activity("the SPIR-V emitter", [&] {
    note_function(task);
    TaskEmitter emitter(task, std::nullopt);
    Words words = validate_and_optimize(emitter.emit_module(), optimize);
    Shader& shader = emitter.shader;
    shader.code.assign(reinterpret_cast<const char*>(words.data()), sizeof(uint32_t) * words.size());
    shader.entry = "main";
    return shader;
  });
}

}  // namespace tic::codegen

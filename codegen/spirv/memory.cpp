// All memory is arrays of words. A 64-bit value is two of them. Narrow accesses, and atomics on anything but
// a word, use another view of the same buffer.
#include <algorithm>
#include <stdexcept>

#include "codegen/op_map.h"
#include "codegen/spirv/task_emitter.h"
#include "ir/halves.h"
#include "ir/text/text.h"

namespace tic::codegen {
using ir::Op;
namespace {

constexpr OpMapping<spv::Op> atomic_ops[] = {
    {Op::add, spv::OpAtomicIAdd},     {Op::sub, spv::OpAtomicISub},       {Op::and_, spv::OpAtomicAnd},
    {Op::or_, spv::OpAtomicOr},       {Op::xor_, spv::OpAtomicXor},       {Op::smin, spv::OpAtomicSMin},
    {Op::smax, spv::OpAtomicSMax},    {Op::umin, spv::OpAtomicUMin},      {Op::umax, spv::OpAtomicUMax},
    {Op::fadd, spv::OpAtomicFAddEXT}, {Op::second, spv::OpAtomicExchange}};

}  // namespace

void TaskEmitter::decorate_slot(Id variable, Shader::Slot slot) {
  w.decorate(variable, {spv::DecorationDescriptorSet, static_cast<uint32_t>(slot.set)});
  w.decorate(variable, {spv::DecorationBinding, static_cast<uint32_t>(slot.number)});
}

void TaskEmitter::read_arguments() {
  int64_t count = shader.push_size / 4;
  if (count == 0) return;
  // OpenGL has a uniform array. The others have a member for each word, since a block pads an array's
  // elements.
  bool is_array = dialect == Dialect::glsl || dialect == Dialect::gles;
  spv::StorageClass storage = is_array ? spv::StorageClassUniformConstant : spv::StorageClassPushConstant;
  if (shader.arguments) storage = spv::StorageClassUniform;
  Id variable = w.variable(storage, is_array ? w.array_of_words(count) : w.block_of_words(count));
  if (shader.arguments) decorate_slot(variable, *shader.arguments);
  if (is_array) w.decorate(variable, {spv::DecorationLocation, 0});
  int64_t next = 0;
  for (const ir::Value* argument : task.body.arguments) {
    Words words(argument->type.bytes() / 4);
    for (Id& word : words) {
      Id place = w.make(spv::OpAccessChain, w.pointer(storage, word_type()), {variable, w.word(next++)});
      word = w.make(spv::OpLoad, word_type(), {place});
    }
    ids[argument->id] = from_words(argument->type, words);
  }
}

Id TaskEmitter::view(uint32_t binding, Id element, int bytes, bool is_only_read) {
  Id& variable = views[{binding, is_only_read, element}];
  if (variable == 0)
    variable = w.variable(spv::StorageClassStorageBuffer, w.block_with_array(element, bytes));
  return variable;
}

void TaskEmitter::decorate_buffers() {
  constexpr size_t max_name = 200;
  for (const auto& [variable, names] : contents) {
    std::string all;
    for (const std::string& name : names)
      if (all.size() < max_name) all += (all.empty() ? "" : ", ") + name;
    w.name(variable, all);
  }
  for (const auto& [key, variable] : views) {
    auto [binding, is_only_read, element] = key;
    decorate_slot(variable, shader.bindings[binding].slot);
    if (is_only_read || !shader.bindings[binding].is_written)
      w.decorate(variable, {spv::DecorationNonWritable});
    if (coherent_bindings.contains(binding))
      for (spv::Decoration each : {spv::DecorationCoherent, spv::DecorationVolatile})
        w.decorate(variable, {each});
    else if (orders_buffers && !is_only_read && shader.bindings[binding].is_written)
      w.decorate(variable, {spv::DecorationCoherent});
    auto has_same_bytes = [&](const auto& other) {
      return std::get<0>(other.first) == binding && std::get<1>(other.first) == is_only_read;
    };
    // The runtime refuses a launch in which a written array overlaps anything else.
    if (!is_only_read && std::ranges::count_if(views, has_same_bytes) > 1)
      w.decorate(variable, {spv::DecorationAliased});
    else if (!dialect)
      w.decorate(variable, {spv::DecorationRestrict});
  }
}

// Only Vulkan lets a second block on one binding go uncounted.
TaskEmitter::Memory TaskEmitter::buffer_memory(const ir::Instruction& storage, int64_t base) {
  auto binding = static_cast<uint32_t>(binding_of(shader, task.module, storage));
  bool is_only_read = !dialect && written.is_only_read(storage);
  Id words = view(binding, word_type(), 4, is_only_read);
  if (names_lines) contents[words].insert(name_of(storage));
  return {spv::StorageClassStorageBuffer, words, base, binding, is_only_read};
}

std::string TaskEmitter::name_of(const ir::Instruction& storage) const {
  if (storage.op == Op::array) return "array" + std::to_string(storage.id());
  const ir::Field& field = task.module.fields[storage.id()];
  return field.name.empty() ? std::string(ir::field_role_names[static_cast<int>(field.role)]) : field.name;
}

TaskEmitter::Memory TaskEmitter::emit_storage(const ir::Instruction& instruction) {
  if (instruction.op == Op::array) return buffer_memory(instruction, 0);
  if (instruction.op == Op::field) {
    Memory memory =
        buffer_memory(instruction, task.module.fields[instruction.id()].placement.constant_base());
    memory.is_contended = contended.contains(instruction.id());
    return memory;
  }
  if (instruction.op == Op::table) cannot_emit(instruction.op);
  spv::StorageClass storage =
      instruction.op == Op::local ? spv::StorageClassFunction : spv::StorageClassWorkgroup;
  return {storage, w.variable(storage, w.array_of_words((instruction.bytes() + 3) / 4))};
}

// Points at unit `index * scale + first` of a variable's array.
Id TaskEmitter::pointer(spv::StorageClass storage, Id variable, Id unit, const ir::Value& index, int scale,
                        int64_t first) {
  Id position = 0;
  if (index.is_constant()) {
    // A negative one is under a guard that never holds, but GLSL would refuse it.
    position = w.word(std::max(static_cast<int32_t>(index.signed_bits() * scale + first), 0));
  } else {
    position = scale == 1 ? get(&index) : w.make(spv::OpIMul, word_type(), {get(&index), w.word(scale)});
    if (first != 0) position = w.make(spv::OpIAdd, word_type(), {position, w.word(first)});
  }
  return w.make(spv::OpAccessChain, w.pointer(storage, unit),
                storage == spv::StorageClassStorageBuffer ? Words{variable, w.word(0), position}
                                                          : Words{variable, position});
}

Words TaskEmitter::word_pointers(ir::Type type, const Memory& memory, const ir::Value& index,
                                 int64_t offset) {
  Words pointers(type.bytes() / 4);
  for (int k = 0; k < std::ssize(pointers); ++k)
    pointers[k] = pointer(memory.storage, memory.variable, word_type(), index, type.bytes() / 4,
                          (memory.base + offset) / 4 + k);
  return pointers;
}

void TaskEmitter::emit_access(const ir::Instruction& access, const Words& x) {
  const Memory& memory = memories.at(access.reference());
  if (access.op == Op::write_low) return write_low(access, memory, x[2]);
  if (access.op != Op::read && access.op != Op::write) {
    ids[access.result()->id] =
        access.op == Op::read_low ? read_low(access, memory) : emit_atomic(access, memory, x);
    return;
  }
  ir::Type type = ir::Access(access).type();
  Words places = word_pointers(type, memory, *access.index(), access.offset());
  if (access.op == Op::read) {
    Words words;
    for (Id place : places) words.push_back(load_word(memory, place));
    ids[access.result()->id] = from_words(type, words);
  } else {
    Words words = to_words(type, x[2]);
    for (size_t k = 0; k < places.size(); ++k) store_word(memory, places[k], words[k]);
  }
}

Id TaskEmitter::narrow_pointer(const ir::Instruction& access, const Memory& memory, Id unit) {
  auto bytes = static_cast<int>(access.bytes());
  w.capabilities.insert(bytes == 1 ? spv::CapabilityStorageBuffer8BitAccess
                                   : spv::CapabilityStorageBuffer16BitAccess);
  return pointer(memory.storage, view(memory.binding, unit, bytes, memory.is_only_read), unit,
                 *access.index(), 1, (memory.base + access.offset()) / bytes);
}

Id TaskEmitter::read_low(const ir::Instruction& access, const Memory& memory) {
  Id unit = w.type(ir::integer_of_bytes(static_cast<int>(access.bytes())));
  return w.make(spv::OpUConvert, word_type(),
                {w.make(spv::OpLoad, unit, {narrow_pointer(access, memory, unit)})});
}

void TaskEmitter::write_low(const ir::Instruction& access, const Memory& memory, Id word) {
  auto bytes = static_cast<int>(access.bytes());
  const ir::Instruction* conversion = bytes == 2 ? access.value()->made_by(Op::to_half) : nullptr;
  Id unit = w.type(conversion != nullptr ? ir::f16 : ir::integer_of_bytes(bytes));
  if (const ir::Value* half = conversion != nullptr ? half_packed_by(*conversion) : nullptr)
    return w.emit(spv::OpStore, {narrow_pointer(access, memory, unit), get(half)});
  Id value = conversion != nullptr ? w.make(spv::OpFConvert, unit, {get(conversion->operand())})
                                   : w.make(spv::OpUConvert, unit, {word});
  if (conversion != nullptr) w.decorate(value, {spv::DecorationFPRoundingMode, spv::FPRoundingModeRTE});
  w.emit(spv::OpStore, {narrow_pointer(access, memory, unit), value});
}

// GLSL has no atomic load, other than an update that would queue with all the others. There the
// whole buffer is declared coherent instead.
bool TaskEmitter::takes_atomic_access(const Memory& memory) {
  if (!memory.is_contended) return false;
  if (!dialect || dialect == Dialect::msl) return true;
  coherent_bindings.insert(memory.binding);
  return false;
}

Id TaskEmitter::load_word(const Memory& memory, Id place) {
  if (takes_atomic_access(memory)) return atomic(spv::OpAtomicLoad, ir::i32, place, {}, spv::ScopeDevice);
  return w.make(spv::OpLoad, word_type(), {place});
}

void TaskEmitter::store_word(const Memory& memory, Id place, Id word) {
  if (!takes_atomic_access(memory)) return w.emit(spv::OpStore, {place, word});
  w.emit(spv::OpAtomicStore, {place, w.word(spv::ScopeDevice), w.word(spv::MemorySemanticsMaskNone), word});
}

// GL_NV_shader_atomic_int64 can add and exchange only signed values.
Id TaskEmitter::atomic_type(ir::Type type) {
  return dialect && type == ir::i64 ? w.type(spv::OpTypeInt, {64, 1}) : w.type(type);
}

Id TaskEmitter::emit_atomic(const ir::Instruction& access, const Memory& memory, const Words& x) {
  ir::Type type = access.value()->type;
  bool is_shared = memory.storage == spv::StorageClassWorkgroup && type == ir::i32;
  if (memory.storage != spv::StorageClassStorageBuffer && !is_shared)
    throw std::logic_error("an atomic is neither in a buffer nor on a shared word");
  spv::Scope scope = is_shared ? spv::ScopeWorkgroup : spv::ScopeDevice;
  if (type == ir::i64) w.capabilities.insert(spv::CapabilityInt64Atomics);
  if (type == ir::f32) w.capabilities.insert(spv::CapabilityAtomicFloat32AddEXT);
  Id unit = atomic_type(type);
  Id target = pointer(memory.storage, is_shared ? memory.variable : view(memory.binding, unit, type.bytes()),
                      unit, *access.index(), 1, (memory.base + access.offset()) / type.bytes());
  if (access.op == Op::rmw_cas)
    return atomic(spv::OpAtomicCompareExchange, type, target, {x[3], x[2]}, scope);
  Op op = access.combiner();
  auto native = mapped(atomic_ops, op);
  if (!native) cannot_emit(op);
  return atomic(*native, type, target, {x[2]}, scope);
}

Id TaskEmitter::atomic(spv::Op op, ir::Type type, Id target, const Words& values, spv::Scope scope) {
  Id unit = atomic_type(type), relaxed = w.word(spv::MemorySemanticsMaskNone);
  bool casts = unit != w.type(type);
  Words operands{target, w.word(scope), relaxed};
  if (op == spv::OpAtomicCompareExchange) operands.push_back(relaxed);
  for (Id value : values) operands.push_back(casts ? w.make(spv::OpBitcast, unit, {value}) : value);
  Id old = w.make(op, unit, operands);
  return casts ? w.make(spv::OpBitcast, w.type(type), {old}) : old;
}

}  // namespace tic::codegen

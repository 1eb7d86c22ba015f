// Turns a task into SPIR-V, either for Vulkan or for SPIRV-Cross to translate. The two differ in where the
// arguments are, and in that the second avoids what SPIRV-Cross translates wrongly.
#pragma once

#include <optional>

#include "codegen/codegen.h"
#include "codegen/spirv/fused_products.h"
#include "codegen/spirv/group_rows.h"
#include "codegen/spirv/writer.h"
#include "codegen/task_memory.h"
#include "ir/views.h"

namespace tic::codegen {

class TaskEmitter {
 public:
  // Without a dialect the module is for Vulkan.
  TaskEmitter(const ir::Function& task, std::optional<Dialect> dialect)
      : shader(interface_of(task)), task(task), dialect(dialect), ids(task.value_count()) {}

  // Returns the module, and sets the shader's capabilities.
  Words emit_module();

  Shader shader;

 private:
  struct Memory {
    spv::StorageClass storage;
    Id variable;
    int64_t base = 0;
    uint32_t binding = 0;
    bool is_only_read = false, is_contended = false;
  };

  // For each merged value, pairs of an incoming value and the block that it comes from.
  using Incoming = std::vector<Words>;

  [[noreturn]] static void cannot_emit(ir::Op op);
  Id word_type() { return w.type(ir::i32); }
  Id pair_type() { return w.type(spv::OpTypeVector, {word_type(), 2}); }
  Id float_pair_type() { return w.type(spv::OpTypeVector, {w.type(ir::f32), 2}); }

  // emit.cpp
  void emit(const ir::Region& region);
  Id jump_to(Id label);
  void start_block(Id label);
  void feed(Incoming& incoming, const ir::Values& values);
  void merge(Id label, const ir::Values& values, const Incoming& incoming);
  void emit_control(const ir::Instruction& instruction, const Words& x);
  void emit_loop(const ir::Instruction& loop, Id after);
  void break_if(Id condition, Id exit, Id after);

  // values.cpp
  Id get(const ir::Value* value);
  Id emit_pure(const ir::Instruction& instruction, const Words& x);
  Id emit_operation(const ir::Instruction& instruction, const Words& x);
  Id apply(ir::Op op, ir::Type result, const Words& x);
  std::optional<Id> reinterpret_half(const ir::Instruction& conversion);
  Id multiply_add(const ir::Instruction& sum, const ir::Instruction& product);
  Id from_words(ir::Type type, const Words& words);
  Words to_words(ir::Type type, Id value);
  Id built_in(spv::BuiltIn which, uint32_t axis = 0);
  Id subgroup_total(ir::Op op, ir::Type type, Id value);

  // memory.cpp
  void decorate_slot(Id variable, Shader::Slot slot);
  void read_arguments();
  Id view(uint32_t binding, Id element, int bytes, bool is_only_read = false);
  Memory buffer_memory(const ir::Instruction& storage, int64_t base);
  Memory emit_storage(const ir::Instruction& instruction);
  Id pointer(spv::StorageClass storage, Id variable, Id unit, const ir::Value& index, int scale,
             int64_t first);
  Words word_pointers(ir::Type type, const Memory& memory, const ir::Value& index, int64_t offset);
  void emit_access(const ir::Instruction& access, const Words& x);
  Id narrow_pointer(const ir::Instruction& access, const Memory& memory, Id unit);
  Id read_low(const ir::Instruction& access, const Memory& memory);
  void write_low(const ir::Instruction& access, const Memory& memory, Id word);
  Id load_word(const Memory& memory, Id place);
  void store_word(const Memory& memory, Id place, Id word);
  bool takes_atomic_access(const Memory& memory);
  Id emit_atomic(const ir::Instruction& access, const Memory& memory, const Words& x);
  Id atomic_type(ir::Type type);
  Id atomic(spv::Op op, ir::Type type, Id target, const Words& values, spv::Scope scope);

  // images.cpp
  Id channel_type(const ir::TexelFormat& format);
  Id image_type(const ir::Instruction& image);
  Id load_image(const ir::Instruction& image);
  Id coordinates_of(const ir::Instruction& access);
  void emit_texel_access(const ir::Instruction& access);
  void decorate_images();

  void decorate_buffers();
  std::string name_of(const ir::Instruction& storage) const;

  const ir::Function& task;
  std::optional<Dialect> dialect;
  bool names_lines = !dialect && task.module.options.names_lines != 0;
  SpirvWriter w;
  std::vector<Id> ids;
  Id block = 0;
  std::map<const ir::Value*, Memory> memories;
  // By binding, whether it is of what the task only reads, and element type.
  std::map<std::tuple<uint32_t, bool, Id>, Id> views;
  std::map<size_t, Id> images;  // by their numbers
  std::set<size_t> read_images;
  std::map<Id, std::set<std::string>> contents;  // of views, for their names
  WrittenAreas written{task};
  std::set<int64_t> contended = contended_fields(task);
  FusedProducts fused{task};
  GroupRows rows =
      dialect ? GroupRows() : GroupRows(task);  // shader text keeps to one axis, as Metal's host needs
  std::set<uint32_t> coherent_bindings;
  bool orders_buffers = false;  // some barrier does, which holds only for coherent memory
  std::map<spv::BuiltIn, Id> built_ins;
  std::vector<std::pair<Id, Incoming*>> loops;  // the exit and results of each open loop
};

}  // namespace tic::codegen

// Structured SSA. An instruction owns its regions, and values leave a region only through its yields or a
// `break_if`. Functions own all their values and instructions, which live as long as they do.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ir/diagnostic.h"
#include "ir/module/interface.h"
#include "ir/module/layout.h"
#include "ir/module/target.h"
#include "ir/module/textures.h"
#include "ir/ops.h"
#include "ir/type.h"

namespace tic::ir {

struct Instruction;
struct Region;
struct Module;

// An instruction's result, a region's argument, or a constant (the same bits in each lane).
struct Value {
  Type type;
  uint16_t name = 0;  // in Module::variable_names, for emitters of text
  uint32_t id = 0;    // dense within the function, for side tables
  Instruction* definition = nullptr;
  Region* argument_of = nullptr;
  uint64_t bits = 0;
  Value* replacement = nullptr;  // set while a Rewriter retires the value

  bool is_constant() const { return definition == nullptr && argument_of == nullptr; }
  bool is(uint64_t constant) const { return is_constant() && bits == (constant & type.all_ones()); }
  int64_t signed_bits() const { return sign_extend(type, bits); }
  void inherit_name(const Value& other) {
    if (name == 0 && !is_constant()) name = other.name;
  }
  // The defining instruction, if its op is `op`.
  Instruction* made_by(Op op) const;
};

using Values = std::vector<Value*>;

struct Region {
  Values arguments;
  std::vector<Instruction*> body;
  Values yields;
  Instruction* owner = nullptr;

  // Whether the instruction or the value's definition is in this region, at any depth.
  bool contains(const Instruction& instruction) const;
  bool defines(const Value& value) const;
};

// What a back end may do to a float operation.
enum class FloatMode : uint8_t { fusable, precise, fast };

struct Instruction {
  Op op;
  FloatMode mode = FloatMode::fusable;
  Location location;
  Values operands, results;
  std::vector<int64_t> immediates;
  std::vector<Region> regions;
  Region* parent = nullptr;

  Value* result() const { return results.front(); }
  bool has_any(unsigned flags) const { return ir::has_any(op, flags); }
  Op immediate_op(size_t position) const { return static_cast<Op>(immediates[position]); }
  // The innermost instruction around this one whose op is `outer`.
  Instruction* enclosing(Op outer) const;

  // The parts that ops.def names. To ask for one that the op lacks throws std::logic_error.
#define TIC_PART(name)                                               \
  Value*& name() { return operands[position_of(op, OpPart::name)]; } \
  Value* name() const { return operands[position_of(op, OpPart::name)]; }
  TIC_OPERAND_PARTS(TIC_PART)
#undef TIC_PART
#define TIC_PART(name) \
  Values name() const { return {operands.begin() + position_of(op, OpPart::name), operands.end()}; }
  TIC_LIST_PARTS(TIC_PART)
#undef TIC_PART
#define TIC_PART(name)                                                  \
  int64_t& name() { return immediates[position_of(op, OpPart::name)]; } \
  int64_t name() const { return immediates[position_of(op, OpPart::name)]; }
  TIC_NUMBER_PARTS(TIC_PART)
#undef TIC_PART
#define TIC_PART(name) \
  bool name() const { return immediates[position_of(op, OpPart::name)] != 0; }
  TIC_FLAG_PARTS(TIC_PART)
#undef TIC_PART
  Op combiner() const { return immediate_op(position_of(op, OpPart::combiner)); }
  // Of an op with one region.
  Region& body() { return regions.front(); }
  const Region& body() const { return regions.front(); }
};

// Whether it does nothing but give results. Unlike a pure op it may be long, and have several.
inline bool only_computes(const Instruction& instruction) {
  return instruction.has_any(pure) || instruction.op == Op::compute;
}

inline Instruction* Value::made_by(Op op) const {
  return definition != nullptr && definition->op == op ? definition : nullptr;
}

// On a GPU a kernel ends up as a plan, which the host runs, and the tasks that it dispatches.
enum class FunctionKind : uint8_t { helper, kernel, plan, task };

// What the source asks for a function: nothing, to keep it one function, or also to keep it out of the way.
enum class Inlining : uint8_t { free, unwanted, rare };

// A condition on sizes. The host refuses settings or arguments for which it is false, and says `text`.
struct Requirement {
  Size condition;
  Location location;
  std::string text;
};

// What the host does before each launch of a kernel, in this order.
struct Setup {
  struct Passed {
    Size size;
    Type type;       // its low bits are passed
    int64_t offset;  // in the block of arguments
  };
  struct Reserved {
    int buffer;
    Size bytes;
  };

  std::vector<Requirement> requirements;
  std::vector<Passed> passed;  // they follow the caller's part of the block
  std::optional<Reserved> reserved;
};

struct Function {
  Function(Module& module, FunctionKind kind, std::string name, int id);
  Function(const Function&) = delete;
  Function& operator=(const Function&) = delete;

  Value* constant(Type type, uint64_t bits);
  Value* add_argument(Region& region, Type type);
  Value* add_result(Instruction& instruction, Type type);
  // The new instruction has its op's regions and is in none.
  Instruction* create(Op op);
  size_t value_count() const { return values.size(); }
  // Gives a requirement on arguments to this kernel's Setup, and any other to the module.
  void require(const Requirement& requirement);
  // Whether nothing but the target's own limits keeps the code from a feature. A kernel's tasks decide later.
  bool may_use(Feature feature) const;

  Module& module;
  FunctionKind kind;
  std::string name;  // a task has its kernel's
  int id;
  Location location;
  Region body;
  int64_t frame_size = 0;     // how much of the frame field a kernel uses
  int group_size = 1;         // of a GPU task
  int64_t argument_size = 0;  // of a kernel's block, with what `setup` adds
  int64_t passed_size = 0;    // how much of that it adds
  Setup setup;
  std::optional<int> packed;  // a plan's stand-in for devices with too few bindings
  // A host may run this kernel or plan in place of that one, if its textures are images. It has that one's
  // setup.
  std::optional<int> image_form_of;
  // A host may run this task in place of that one, on a device that has the `features`.
  std::optional<int> variant_of;
  int64_t features = 0;
  Inlining inlining = Inlining::free;
  int lanes = 1;  // of a helper's vector form, which has the helper's name
  // A helper whose code is in another object. Its body only gives the types.
  bool is_imported = false;

 private:
  Value* add_value(Type type);

  std::deque<Value> values;
  std::deque<Instruction> instructions;
  std::map<std::pair<Type, uint64_t>, Value*> constants;
};

// The scalars that really lie in each item of a window, by offset.
struct ViewedItem {
  int64_t size = 0;
  std::vector<std::pair<int64_t, Type>> scalars;

  bool operator==(const ViewedItem&) const = default;
};

// All of a module but its code.
struct Declarations {
  Properties properties = 0;
  BuildOptions options;
  TargetTraits target;
  std::vector<std::string> files;

  std::vector<Setting> settings;
  std::vector<PendingSize> pending_sizes;
  Sizes sizes;                            // that `size` ops name
  std::vector<Requirement> requirements;  // on settings; each may assume those before it

  std::vector<Field> fields;
  std::vector<LayoutNode> nodes;
  std::vector<std::vector<uint8_t>> tables;
  Sizes buffers;  // once storage is assigned; for one that launches reserve, how large it starts

  std::map<int, DataType> field_types;             // of the user's fields, by id
  std::map<int, std::string> field_formats;        // of those that are textures
  std::map<std::string, EngineType> engine_types;  // by DataType::declared_name
  std::vector<Kernel> kernels;
  std::vector<Message> messages;
  // In a part of a program, the table of words that gives the bundle's number for each of a `fail`.
  std::optional<int> message_table;
  std::vector<ViewedItem> viewed_items;
  std::vector<std::string> indexed_names;  // of fixed arrays, as the source spells them
  std::vector<std::string> variable_names{""};
};

struct Module : Declarations {
  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  bool has(Properties wanted) const { return (properties & wanted) == wanted; }
  Function& add_function(FunctionKind kind, std::string name);
  std::vector<Function*> functions_of(FunctionKind kind) const;
  // The field that has one of the compiler's own roles, made on first use and at least `size` bytes long.
  int internal_field(FieldRole role, int64_t size = 0);
  // The number of this message, which is added unless it is there.
  int64_t message_id(const Message& message);
  // Throws SourceError if the condition is false for the settings' defaults. Otherwise the host will test it.
  // One on arguments belongs in a kernel's Setup.
  void require(const Size& condition, Location location, const std::string& text);
  void remark(Location location, std::string text);
  // Of a kernel's function or plan, in either form.
  const Kernel& kernel_of(const Function& function) const;

  std::vector<std::unique_ptr<Function>> functions;  // by id; null where one was removed
  std::vector<Diagnostic> remarks;
};

// Calls `visit` on each instruction, before those in its regions.
template <class Visit>
void walk(const Region& region, Visit&& visit) {
  for (Instruction* instruction : region.body) {
    visit(*instruction);
    for (const Region& inner : instruction->regions) walk(inner, visit);
  }
}

// Calls `visit` on each operand and yield, which it may overwrite.
template <class Visit>
void walk_uses(Region& region, Visit&& visit) {
  for (Instruction* instruction : region.body) {
    for (Value*& operand : instruction->operands) visit(operand);
    for (Region& inner : instruction->regions) walk_uses(inner, visit);
  }
  for (Value*& yielded : region.yields) visit(yielded);
}

size_t count_instructions(const Region& region);
// The same, as if each `compute` were inlined.
size_t count_with_callees(const Region& region);
bool contains_op(const Region& region, Op op);
// Every instruction with this op, in program order.
std::vector<Instruction*> find_all(const Region& region, Op op);
// A plan's dispatches of both kinds, in program order.
std::vector<Instruction*> dispatches_of(const Function& plan);
// The best first.
std::vector<Function*> variants_of(const Function& task);
// The `break_if`s of a loop.
std::vector<Instruction*> exits_of(const Instruction& loop);
// The values, other than constants, that an instruction or its regions take from outside, in order of use.
Values free_values(Instruction& instruction);
// Whether each value, by id, is used.
std::vector<bool> used_values(Function& function);

}  // namespace tic::ir

// Decodes a kernel's instructions. Each family of them takes the modifiers and operands that it knows from
// here, and whatever is left over is an error.
#pragma once

#include <initializer_list>
#include <unordered_map>

#include "ptx/program.h"
#include "ptx/tokens.h"

namespace tic::cuda_double {

// The variables of the module, and its constant memory.
struct ModuleScope {
  std::vector<Variable> variables;
  std::vector<std::byte> constant_memory;
};

// Loads, stores and conversions may use a register that is wider than their type.
enum class Fit { exact, or_wider };

class Decoder {
 public:
  Decoder(Tokens& tokens, Kernel& kernel, const ModuleScope& module);

  // For the parser. With a count, the registers are NAME0 and so on.
  void declare_registers(std::string_view name, Type type, uint32_t count);
  void declare_variable(Variable variable);
  void declare_label(std::string_view name);
  void declare_jump_table(std::string_view name);
  void open_scope() { scopes_.push_back(registers_.size()); }
  // False when the kernel's body ends.
  bool close_scope();
  void decode_instruction(std::string_view first_token);
  void finish();

  // Modifiers, in any order but for the types.
  std::string_view opcode() const { return opcode_; }
  bool accept(std::string_view modifier);
  // The one that is present, or nothing.
  std::string_view accept_any(std::initializer_list<std::string_view> modifiers);
  std::string_view require(std::initializer_list<std::string_view> modifiers);
  // Rejects a type that is not one of `kinds` with at least `min_bits`.
  Type type(std::string_view kinds, unsigned min_bits = 16);
  bool has_float_type() const;

  // Operands, from left to right.
  Operand result(Type type, Fit fit = Fit::exact);
  // The predicate that may follow a result, after a bar.
  std::optional<Operand> second_result();
  Operand source(Type type, Fit fit = Fit::exact);
  // Fills in the first source and the offset.
  void address(Instruction& access);
  // The number of elements if a list in braces comes next, or else 0.
  unsigned open_list();
  void close_list() { tokens_.expect("}"); }
  void open_brackets();
  void close_brackets() { tokens_.expect("]"); }
  int64_t label();
  int64_t jump_table();

  Operand constant(uint64_t bits);
  Operand temporary();
  Instruction& emit(Instruction instruction);
  Instruction& emit(Handler handler, Operand result, std::initializer_list<Operand> sources);
  void emit(Handler handler, const ImageAccess& access);
  std::vector<Instruction>& emitted() { return kernel_.code; }
  // Emits into a temporary.
  Operand compute(Handler handler, std::initializer_list<Operand> sources);
  // Reads all operands and emits.
  Instruction& apply(Handler handler, Type result, std::initializer_list<Type> sources);

  [[noreturn]] void reject(const auto&... parts) const { tokens_.reject("'", mnemonic_, "': ", parts...); }

 private:
  struct Registers {
    std::string_view name;
    Type type;
    uint32_t count;
    uint32_t first_row;
  };
  struct Label {
    std::string_view name;
    std::optional<uint32_t> position;
  };

  void start_operand();
  std::optional<Operand> find_register(std::string_view name, Type type, Fit fit) const;
  uint64_t variable_address(std::string_view name, std::optional<Space> space);
  uint32_t label_number(std::string_view name);

  Tokens& tokens_;
  Kernel& kernel_;
  const ModuleScope& module_;
  std::vector<Registers> registers_;
  std::vector<size_t> scopes_;
  std::vector<Label> labels_;
  std::unordered_map<std::string_view, uint32_t> label_numbers_, table_numbers_;
  std::unordered_map<uint64_t, uint32_t> constant_rows_;

  // The instruction being decoded.
  std::string_view mnemonic_, opcode_;
  std::vector<std::string_view> modifiers_;
  Instruction guard_;
  uint32_t temporaries_ = 0;
  bool needs_comma_ = false;
};

// The families. Each returns false for an opcode that is not its own.
bool decode_integer(Decoder& decoder);
bool decode_bits(Decoder& decoder);
bool decode_float(Decoder& decoder);
bool decode_comparison(Decoder& decoder);
bool decode_conversion(Decoder& decoder);
bool decode_memory(Decoder& decoder);
bool decode_image(Decoder& decoder);
bool decode_control(Decoder& decoder);
// Emits a read of %tid.x or the like, if that is the name.
std::optional<Operand> read_special_register(Decoder& decoder, std::string_view name);

}  // namespace tic::cuda_double

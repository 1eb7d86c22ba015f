// A task as a compute shader for Direct3D. docs/export.md gives its interface.
#include "codegen/codegen.h"
#include "codegen/op_map.h"
#include "codegen/task_memory.h"
#include "codegen/text/hlsl_images.h"
#include "codegen/text/printer.h"
#include "ir/activity.h"

namespace tic::codegen {
using ir::Op;
namespace text {
namespace {

constexpr Spelling spellings[] = {{.op = Op::smin, .pattern = "min(#0, #1)", .gives_signed = true},
                                  {.op = Op::smax, .pattern = "max(#0, #1)", .gives_signed = true},
                                  {Op::umin, "min($0, $1)"},
                                  {Op::umax, "max($0, $1)"},
                                  {Op::fmin, "min($0, $1)"},
                                  {Op::fmax, "max($0, $1)"},
                                  {Op::popcount, "countbits($0)"},
                                  {Op::clz, "(31u - (uint)firstbithigh($0))"},
                                  {Op::bitcast, "as$T($0)"},
                                  {Op::from_half, "f16tof32($0)"},
                                  {Op::to_half, "f32tof16($0)"},
                                  {Op::fabs, "abs($0)"},
                                  {Op::sqrt, "sqrt($0)"},
                                  {Op::floor, "floor($0)"},
                                  {Op::ceil, "ceil($0)"},
                                  {Op::ftrunc, "trunc($0)"},
                                  {Op::rint, "round($0)"},
                                  {Op::sin, "sin($0)"},
                                  {Op::cos, "cos($0)"},
                                  {Op::exp2, "exp2($0)"},
                                  {Op::log2, "log2($0)"},
                                  {Op::rsqrt, "rsqrt($0)"}};

// Left to itself, fxc spends minutes on trying to unroll loops, and refuses some that it cannot.
constexpr TextDialect hlsl_dialect{.types = {{"bool"}, {}, {}, {"uint", "int"}, {}, {}, {"float"}, {}},
                                   .spellings = spellings,
                                   .function_prefix = "",
                                   .loop_opening = "[loop] [fastopt] for (;;) {",
                                   .exact_float = "precise ",
                                   .has_all_literals = false};

constexpr OpMapping<const char*> atomics[] = {{Op::add, "Add"},  {Op::sub, "Add"},        {Op::and_, "And"},
                                              {Op::or_, "Or"},   {Op::xor_, "Xor"},       {Op::umin, "Min"},
                                              {Op::umax, "Max"}, {Op::second, "Exchange"}};

std::string register_of(char kind, const Shader::Slot& slot) {
  return " : register(" + (kind + std::to_string(slot.number)) +
         (slot.set > 0 ? ", space" + std::to_string(slot.set) : "") + ")";
}

class HlslPrinter final : public Printer {
 public:
  HlslPrinter(const ir::Function& task, Speller& speller, const Shader& shader)
      : Printer(task, speller, {}), shader(shader), contents(shader.bindings.size()) {}

  std::string run() {
    // y is 0. Without it fxc would know the number's range, and see through the zeros that passes hide in it.
    if (contains_op(function.body, Op::group_id)) line("uint group_number = group.x | (group.y << 16);");
    std::string arguments = read_arguments();
    print(function.body);
    std::string text = "// Written by tic, from " + place_name(function.module, function.location) + ".\n";
    for (size_t k = 0; k < shader.bindings.size(); ++k) text += declare_binding(k);
    for (const ir::Instruction* image : shader.images)
      text += HlslImage(shader, *image).declaration(orders_buffers);
    return text + arguments + shared_memory + "\n" + speller.definitions() + "[numthreads(" +
           std::to_string(function.group_size) +
           ", 1, 1)]\nvoid main(uint3 group : SV_GroupID, uint3 invocation : SV_GroupThreadID) {\n" + code +
           "}\n";
  }

 private:
  // A member for each word, since an array's elements would be padded.
  std::string read_arguments() {
    constexpr const char* components[] = {"", ".y", ".z", ".w"};
    if (function.body.arguments.empty()) return "";
    std::string block =
        "cbuffer Arguments" + register_of('b', shader.arguments.value_or(Shader::Slot{})) + " {\n";
    size_t number = 0;
    for (const ir::Value* argument : function.body.arguments) {
      std::string word = "word" + std::to_string(number);
      block +=
          "  uint " + word + " : packoffset(c" + std::to_string(number / 4) + components[number % 4] + ");\n";
      if (is_used(argument)) declare(argument, from_word(argument->type, word));
      ++number;
    }
    return block + "};\n";
  }

  std::string declare_binding(size_t k) const {
    const Shader::Binding& binding = shader.bindings[k];
    bool is_coherent = binding.is_written && (orders_buffers || coherent.contains(k));
    return std::string(is_coherent ? "globallycoherent " : "") + (binding.is_written ? "RW" : "") +
           "ByteAddressBuffer binding" + std::to_string(k) +
           register_of(binding.is_written ? 'u' : 't', binding.slot) + ";\n" + contents[k];
  }

  static std::string from_word(ir::Type type, const std::string& word) {
    return type.is_float() ? "asfloat(" + word + ")" : word;
  }

  std::string to_word(const ir::Value* value) {
    if (value->is_constant()) return speller.constant(ir::i32, value->bits).text;
    return value->type.is_float() ? "asuint(" + get(value).text + ")" : get(value).text;
  }

  // A field or an array is named by the address at which it starts in its buffer.
  void name_address(const ir::Instruction& storage) {
    size_t binding = binding_of(shader, function.module, storage);
    if (storage.op == Op::field && contended.contains(storage.id())) coherent.insert(binding);
    auto [entry, is_new] = addresses.try_emplace({storage.op, storage.id()});
    if (is_new) {
      int64_t base =
          storage.op == Op::field ? function.module.fields[storage.id()].placement.constant_base() : 0;
      entry->second = identifiers.make(storage_name(function, storage));
      contents[binding] += "static const uint " + entry->second + " = " + std::to_string(base) + "u;\n";
    }
    alias(storage.result(), entry->second);
  }

  static int64_t words_in(const ir::Instruction& storage) {
    return std::max<int64_t>((storage.bytes() + 3) / 4, 1);
  }

  void print_storage(const ir::Instruction& storage) {
    if (storage.op == Op::field || storage.op == Op::array) return name_address(storage);
    std::string words = std::to_string(words_in(storage)), variable = name(storage.result(), "local");
    if (storage.op == Op::shared)
      shared_memory += "groupshared uint " + variable + "[" + words + "];\n";
    else
      line("uint " + variable + "[" + words + "];");
  }

  Expression plus(const Expression& value, int64_t constant) {
    if (constant == 0) return value;
    return speller.apply(constant < 0 ? Op::sub : Op::add, ir::i32,
                         {value, speller.constant(ir::i32, static_cast<uint32_t>(std::abs(constant)))});
  }

  // A constant index outside an array is under a guard that never holds, but compilers refuse it.
  std::string element_of(const ir::Instruction& access) {
    const ir::Value* index = access.index();
    int64_t first = access.offset() / 4, last = words_in(ir::Access(access).storage()) - 1;
    return get(access.reference()).text + "[" +
           (index->is_constant() ? std::to_string(std::clamp<int64_t>(index->signed_bits() + first, 0, last))
                                 : plus(get(index), first).text) +
           "]";
  }

  std::string address_of(const ir::Instruction& access) {
    Expression start = get(access.reference());
    start.type = ir::i32;
    if (access.index()->is_constant())
      return plus(start, 4 * access.index()->signed_bits() + access.offset()).text;
    Expression bytes = speller.apply(Op::mul, ir::i32, {get(access.index()), speller.constant(ir::i32, 4)});
    return plus(speller.apply(Op::add, ir::i32, {start, bytes}), access.offset()).text;
  }

  void print_access(const ir::Instruction& access) {
    const ir::Instruction& storage = ir::Access(access).storage();
    bool is_buffer = storage.op == Op::field || storage.op == Op::array;
    std::string buffer =
        is_buffer ? "binding" + std::to_string(binding_of(shader, function.module, storage)) + "." : "";
    std::string place = is_buffer ? address_of(access) : element_of(access);
    if (access.op == Op::read) {
      declare(access.result(),
              from_word(access.result()->type, is_buffer ? buffer + "Load(" + place + ")" : place));
      return;
    }
    std::string value = to_word(access.value());
    if (access.op == Op::write)
      return line(is_buffer ? buffer + "Store(" + place + ", " + value + ");" : place + " = " + value + ";");
    std::optional<const char*> kind =
        access.op == Op::rmw ? mapped(atomics, access.combiner()) : "CompareExchange";
    if (!kind) throw std::logic_error("an atomic has not been expanded");
    if (access.op == Op::rmw_cas) value = to_word(access.expected()) + ", " + value;
    if (access.op == Op::rmw && access.combiner() == Op::sub) value = "0u - (" + value + ")";
    std::string old = declare(access.result(), "0u");
    line(buffer + "Interlocked" + *kind + "(" + place + ", " + value + ", " + old + ");");
  }

  void print_texel_access(const ir::Instruction& access) {
    HlslImage image(shader, ir::Access(access).storage());
    std::vector<std::string> coordinates = texts_of(ir::TexelAccess(access).coordinates());
    if (access.op == Op::write_image)
      return line(image.write(coordinates, texts_of(ir::TexelAccess(access).color())));
    std::string texel = identifiers.make("texel");
    line(speller.type_name(access.results[0]->type) + "4 " + texel + " = " +
         image.read(access.op, coordinates, get(access.level()).text) + ";");
    for (size_t k = 0; k < access.results.size(); ++k) alias(access.results[k], texel + "." + "xyzw"[k]);
  }

  bool print_own(const ir::Instruction& instruction) override {
    switch (instruction.op) {
      case Op::array:
      case Op::field:
      case Op::local:
      case Op::shared: print_storage(instruction); return true;
      case Op::image: return true;
      case Op::read_image:
      case Op::sample_image:
      case Op::write_image: print_texel_access(instruction); return true;
      case Op::group_id: alias(instruction.result(), "group_number"); return true;
      case Op::local_id: alias(instruction.result(), "invocation.x"); return true;
      case Op::read:
      case Op::write:
      case Op::rmw:
      case Op::rmw_cas: print_access(instruction); return true;
      case Op::barrier:
        orders_buffers |= instruction.orders_buffers();
        line(instruction.orders_buffers() ? "AllMemoryBarrierWithGroupSync();"
                                          : "GroupMemoryBarrierWithGroupSync();");
        return true;
      default: return false;
    }
  }

  const Shader& shader;
  std::set<int64_t> contended = contended_fields(function);
  std::vector<std::string> contents;  // of each binding
  std::map<std::pair<Op, int64_t>, std::string> addresses;
  std::set<size_t> coherent;
  std::string shared_memory;
  bool orders_buffers = false;
};

}  // namespace
}  // namespace text

Shader emit_hlsl(const ir::Function& task) {
  return ir::run_activity("the HLSL emitter", [&] {
    Shader shader = interface_of(task);
    text::Speller speller(text::hlsl_dialect);
    shader.code = text::HlslPrinter(task, speller, shader).run();
    shader.entry = "main";
    return shader;
  });
}

}  // namespace tic::codegen

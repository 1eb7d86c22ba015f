// Scalar CPU code as one file of C99, with the entry points that the objects have.
#include "codegen/codegen.h"
#include "codegen/text/c_dialect.h"
#include "codegen/text/printer.h"
#include "ir/activity.h"

namespace tic::codegen {
using ir::Op;
namespace text {
namespace {

struct File {
  const std::string& function_name(const ir::Function& function);
  const std::string& table_name(int64_t id);

  const ir::Module& module;
  Speller speller{c_dialect};
  Identifiers identifiers = {};
  std::map<int64_t, std::string> functions = {}, tables = {};
  std::string code = {};
  bool has_atomics = false;
};

class CPrinter final : public Printer {
 public:
  CPrinter(const ir::Function& function, File& file) : Printer(function, file.speller, {}), file(file) {}

  std::string kernel(const std::string& symbol) {
    print(function.body);
    std::string start = "  const Launch* launch = (const Launch*)given;\n";
    for (const auto& [address, pointer] : pointers)
      start.append("  unsigned char* ").append(pointer).append(" = ").append(address).append(";\n");
    return heading() + "void " + symbol + "(const void* given);\nvoid " + symbol + "(const void* given) {\n" +
           start + "  (void)launch;\n" + prologue + code + "}\n\n";
  }

  // Compilers heed `restrict` only on parameters, so the function that the threads call passes each pointer.
  std::string task(const std::string& own) {
    std::vector<std::string> parameters = declare_parameters(), passed{"launch", "(uint32_t)chunk"};
    std::string members;
    for (size_t k = 1; k < parameters.size(); ++k) {
      members += "  " + parameters[k] + ";\n";
      passed.push_back("captures->" + get(function.body.arguments[k]).text);
    }
    print(function.body);
    for (const auto& [address, pointer] : pointers) {
      parameters.push_back((may_lock ? "unsigned char* " : "unsigned char* TIC_RESTRICT ") + pointer);
      passed.push_back(address);
    }
    std::string captures = "const struct " + own + "_captures*";
    return heading() + "static void " + own + "_body(const Launch* launch, " + comma_list(parameters) +
           ") {\n  (void)launch;\n" + prologue + code + "}\n\nstruct " + own +
           "_captures {\n  const Launch* launch;\n" + members + "};\n\nstatic void " + own +
           "(void* given, int32_t chunk) {\n  " + captures + " captures = (" + captures +
           ")given;\n  const Launch* launch = captures->launch;\n  " + own + "_body(" + comma_list(passed) +
           ");\n}\n\n";
  }

  std::string helper(const std::string& own) {
    std::vector<std::string> parameters = declare_parameters();
    print(function.body);
    for (const ir::Value* result : function.body.yields) {
      std::string pointer = identifiers.make("result");
      parameters.push_back(speller.type_name(result->type) + "* " + pointer);
      line("*" + pointer + " = " + get(result).text + ";");
    }
    return heading() + "static void " + own + "(" + comma_list(parameters) + ") {\n" + prologue + code +
           "}\n\n";
  }

 private:
  std::string heading() const { return "// " + place_name(function.module, function.location) + "\n"; }

  std::vector<std::string> declare_parameters() {
    std::vector<std::string> parameters;
    for (const ir::Value* argument : function.body.arguments) {
      bool is_chunk = function.kind == ir::FunctionKind::task && parameters.empty();
      parameters.push_back(speller.type_name(argument->type) + " " + name(argument, is_chunk ? "chunk" : ""));
      if (!is_used(argument)) prologue += "  (void)" + get(argument).text + ";\n";
    }
    return parameters;
  }

  // The fields of one tree share a pointer.
  void point_at(const ir::Instruction& storage) {
    std::string address = "(unsigned char*)launch->arrays[" + std::to_string(storage.id()) + "]";
    if (storage.op == Op::field) {
      const ir::Placement& placement = function.module.fields[storage.id()].placement;
      address = "(unsigned char*)launch->buffers[" + std::to_string(placement.buffer) + "] + " +
                std::to_string(placement.constant_base());
    }
    auto [entry, is_new] = pointers.try_emplace(address);
    if (is_new) entry->second = identifiers.make(storage_name(function, storage));
    alias(storage.result(), entry->second);
  }

  void print_storage(const ir::Instruction& storage) {
    if (!is_used(storage.result())) return;
    if (storage.op == Op::table) return alias(storage.result(), file.table_name(storage.id()));
    if (storage.op != Op::local) return point_at(storage);
    line("unsigned char " + name(storage.result(), "local") + "[" +
         std::to_string(std::max<int64_t>(storage.bytes(), 1)) + "];");
  }

  // Read on entry, since any store might change the block as far as a compiler knows.
  void read_argument(const ir::Instruction& argument) {
    const ir::Value* value = argument.result();
    if (!is_used(value)) return;
    std::string variable = name(value, parameter_name(function, argument.offset()));
    prologue += "  const " + speller.type_name(value->type) + " " + variable + " = " +
                load_function(speller, value->type) + "((const unsigned char*)launch->arguments, 0, " +
                std::to_string(argument.offset()) + ");\n";
  }

  void give(const ir::Instruction& instruction, const std::string& call) {
    if (instruction.results.empty() || !is_used(instruction.result()))
      line(call + ";");
    else
      declare(instruction.result(), call);
  }

  std::string function_for(const ir::Instruction& access) {
    if (access.op == Op::prefetch) return prefetch_function(speller);
    ir::Type type = ir::Access(access).type();
    if (access.op == Op::read) return load_function(speller, type);
    if (access.op == Op::write) return store_function(speller, type);
    const ir::Instruction* field = access.reference()->made_by(Op::field);
    may_lock |= field == nullptr || function.module.fields[field->id()].role != ir::FieldRole::fault;
    file.has_atomics = true;
    return access.op == Op::rmw_cas ? compare_exchange_function(speller, type)
                                    : atomic_function(speller, access.combiner(), type);
  }

  void print_access(const ir::Instruction& access) {
    std::vector<std::string> arguments = texts_of(access.operands);
    arguments[1] = speller.with_sign(get(access.index())).text + ", " + std::to_string(access.offset());
    give(access, function_for(access) + "(" + comma_list(arguments) + ")");
  }

  void print_call(const ir::Instruction& call) {
    std::vector<std::string> arguments = texts_of(call.operands);
    for (const ir::Value* result : call.results)
      arguments.push_back("&" + declare(result, speller.constant(result->type, 0).text));
    line(file.function_name(*function.module.functions[call.callee()]) + "(" + comma_list(arguments) + ");");
  }

  void print_launch(const ir::Instruction& launch) {
    const std::string& task = file.function_name(*function.module.functions[launch.callee()]);
    std::vector<std::string> captured = texts_of(launch.operands);
    captured[0] = "launch";
    std::string captures = identifiers.make("captures");
    line("struct " + task + "_captures " + captures + " = {" + comma_list(captured) + "};");
    line("launch->run_chunks(launch->pool, " + task + ", &" + captures + ", " +
         speller.with_sign(get(launch.count())).text + ", " + std::to_string(launch.loop_number()) + ");");
  }

  void print_watch(const ir::Instruction& watch) {
    std::vector<std::string> words;
    for (const ir::Value* word : watch.operands) words.push_back(speller.with_sign(get(word)).text);
    std::string list = words.empty() ? "NULL" : identifiers.make("words");
    if (!words.empty()) line("const int32_t " + list + "[] = {" + comma_list(words) + "};");
    give(watch, std::string(is_used(watch.result()) ? "(uint32_t)" : "") + "launch->watch(launch->pool, " +
                    std::to_string(watch.kind()) + ", " + list + ", " + std::to_string(words.size()) + ")");
  }

  // A sum that may be reordered lets a compiler vectorise its loop.
  bool print_total(const ir::Instruction& sum) {
    auto is_carried = [](const ir::Value* value) {
      return value->argument_of != nullptr && value->argument_of->owner != nullptr;
    };
    if (sum.mode != ir::FloatMode::fast || !is_used(sum.result()) ||
        std::ranges::none_of(sum.operands, is_carried))
      return false;
    std::string type = speller.type_name(sum.result()->type);
    std::string add = speller.define(
        type, "add_in_any_order_" + Speller::suffix(sum.result()->type), type + " a, " + type + " b",
        "#ifdef __clang__\n#pragma clang fp reassociate(on)\n#endif\n  return a + b;\n");
    declare(sum.result(), add + "(" + comma_list(texts_of(sum.operands)) + ")");
    return true;
  }

  bool print_own(const ir::Instruction& instruction) override {
    switch (instruction.op) {
      case Op::array:
      case Op::field:
      case Op::local:
      case Op::table: print_storage(instruction); return true;
      case Op::argument: read_argument(instruction); return true;
      case Op::thread_count: alias(instruction.result(), "((uint32_t)launch->threads)"); return true;
      case Op::rarely: return true;
      case Op::prefetch:
      case Op::read:
      case Op::write:
      case Op::rmw:
      case Op::rmw_cas: print_access(instruction); return true;
      case Op::compute: print_call(instruction); return true;
      case Op::launch: print_launch(instruction); return true;
      case Op::fadd: return print_total(instruction);
      case Op::watch: print_watch(instruction); return true;
      default: return false;
    }
  }

  File& file;
  std::map<std::string, std::string> pointers;  // by address
  std::string prologue;
  bool may_lock = false;  // then other threads' writes must become visible
};

// No variable's name ends as these do.
const std::string& File::function_name(const ir::Function& function) {
  if (auto found = functions.find(function.id); found != functions.end()) return found->second;
  bool is_task = function.kind == ir::FunctionKind::task;
  std::string name = identifiers.make(function.name) + (is_task ? "_loop" : "_part");
  CPrinter printer(function, *this);
  std::string definition = is_task ? printer.task(name) : printer.helper(name);
  code += definition;
  return functions[function.id] = name;
}

const std::string& File::table_name(int64_t id) {
  constexpr size_t bytes_per_line = 32;
  auto [entry, is_new] = tables.try_emplace(id, "table" + std::to_string(id));
  if (!is_new) return entry->second;
  code += "static const unsigned char " + entry->second + "[] = {";
  size_t count = 0;
  for (uint8_t byte : module.tables[id])
    code += (count++ % bytes_per_line == 0 ? "\n" : "") + std::to_string(byte) + ",";
  code += "0};\n\n";
  return entry->second;
}

}  // namespace
}  // namespace text

std::string emit_c(const ir::Module& module, const std::map<int, std::string>& symbols) {
  return ir::run_activity("the C emitter", [&] {
    text::File file{module};
    for (const auto& [id, symbol] : symbols) {
      std::string kernel = text::CPrinter(*module.functions[id], file).kernel(symbol);
      file.code += kernel;
    }
    return "// Written by tic: kernels in C99. Link them with the math library.\n" +
           std::string(text::c_preamble) + std::string(file.has_atomics ? text::c_atomics : "") +
           file.speller.definitions() + file.code + std::string(text::c_ending);
  });
}

}  // namespace tic::codegen

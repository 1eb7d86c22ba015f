#include "compiler/driver/parts.h"

#include "compiler/bundle/signatures.h"
#include "ir/clone.h"
#include "ir/rewriter.h"
#include "ir/text/text.h"
#include "passes/optimize/optimize.h"

namespace tic::compiler {
using namespace ir;
namespace {

bool is_choice_of_constants(const Value* value) {
  const Instruction* choice = value->made_by(Op::select);
  return value->is_constant() || (choice != nullptr && is_choice_of_constants(choice->if_true()) &&
                                  is_choice_of_constants(choice->if_false()));
}

}  // namespace

class Parts::Extractor {
 public:
  explicit Extractor(Parts& parts) : parts(parts), program(parts.program) {
    module.properties = program.properties;
    module.options = program.options;
    module.target = program.target;
  }

  Part run(const Function& root) {
    copy_function(root);
    std::vector<Instruction*> failures;
    for (const auto& function : module.functions)
      std::ranges::copy(find_all(function->body, Op::fail), std::back_inserter(failures));
    if (!failures.empty() && std::ranges::all_of(failures, [](const Instruction* each) {
          return is_choice_of_constants(each->index());
        }))
      renumber_messages();
    auto fault = std::ranges::find(program.fields, FieldRole::fault, &Field::role);
    if (fault != program.fields.end()) field_number(fault - program.fields.begin());
    std::string text = to_string(module) + (module.message_table ? "messages" : "");
    for (const Field& field : module.fields)
      for (int64_t number : {int64_t{field.placement.buffer}, field.placement.base.constant(),
                             field.placement.span.constant()})
        text += " " + std::to_string(number);
    part.fingerprint = long_hash_of(text);
    return std::move(part);
  }

 private:
  // The number of a thing in the part, which `add` appends if it is new.
  static int64_t renumbered(std::map<int64_t, int64_t>& numbers, int64_t id,
                            const std::function<void()>& add) {
    auto [entry, is_new] = numbers.emplace(id, numbers.size());
    if (is_new) add();
    return entry->second;
  }

  int64_t field_number(int64_t id) {
    return renumbered(fields, id, [&] {
      const Field& field = program.fields[id];
      // The frame grows with any kernel's needs, and only the fault record's size shows in code.
      module.fields.push_back(
          {.role = field.role,
           .element_size = field.role == FieldRole::fault ? field.element_size : 0,
           .placement = {.buffer = field.placement.buffer,
                         .base = field.placement.constant_base(),
                         .span = field.role == FieldRole::frame ? 0 : field.placement.span.typical()}});
    });
  }

  void copy_function(const Function& original) {
    functions.emplace(original.id, functions.size());
    Function& copy = clone_into(module, original);
    copy.setup = {};
    if (copy.kind == FunctionKind::task) {
      copy.location.line = copy.id;
      part.task_symbols[codegen::task_symbol(copy)] = codegen::task_symbol(original);
    }
    if (copy.kind == FunctionKind::helper) copy.name.erase(copy.name.rfind('.'));
    walk(copy.body, [&](Instruction& each) {
      if (each.op == Op::field) each.id() = field_number(each.id());
      if (each.op == Op::table)
        each.id() =
            renumbered(tables, each.id(), [&] { module.tables.push_back(program.tables[each.id()]); });
      if (each.op != Op::launch && each.op != Op::compute) return;
      const Function& callee = *program.functions[each.callee()];
      if (!functions.contains(callee.id))
        each.op == Op::launch ? copy_function(callee) : import_helper(callee);
      each.callee() = functions.at(callee.id);
    });
  }

  void import_helper(const Function& helper) {
    functions.emplace(helper.id, functions.size());
    Function& stand_in = module.add_function(FunctionKind::helper, parts.name_of(helper));
    stand_in.is_imported = true;
    for (const Value* argument : helper.body.arguments) stand_in.add_argument(stand_in.body, argument->type);
    for (const Value* result : helper.body.yields)
      stand_in.body.yields.push_back(stand_in.constant(result->type, 0));
  }

  void renumber_messages() {
    std::map<int64_t, int64_t> numbers;
    auto own_number = [&](auto& self, Builder& b, Value* message) -> Value* {
      if (message->is_constant())
        return b.word(
            renumbered(numbers, message->signed_bits(), [&] { part.messages.push_back(message->bits); }));
      const Instruction& choice = *message->definition;
      Value* if_true = self(self, b, choice.if_true());
      return b.select(choice.condition(), if_true, self(self, b, choice.if_false()));
    };
    for (const auto& function : module.functions) {
      expand_each(*function, [&](Rewriter& b, Instruction& each) {
        if (each.op == Op::fail) each.index() = own_number(own_number, b, each.index());
        return false;
      });
      passes::remove_dead_code(*function);
    }
    module.message_table = module.tables.size();
    module.tables.emplace_back(part.messages.size() * sizeof(uint32_t));
  }

  Parts& parts;
  const Module& program;
  Part part{.module = std::make_unique<Module>()};
  Module& module = *part.module;
  std::map<int64_t, int64_t> fields, tables, functions;
};

Part Parts::of_kernel(const Function& kernel) { return Extractor(*this).run(kernel); }

const std::string& Parts::name_of(const Function& helper) {
  if (auto found = names.find(helper.id); found != names.end()) return found->second;
  Part part = Extractor(*this).run(helper);
  std::string& name = part.module->functions[0]->name;
  // A linker gives some punctuation a meaning.
  std::ranges::replace_if(name, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '_');
  name = prefix + name + "_" + part.fingerprint;
  const std::string& kept = names[helper.id] = name;
  helpers.emplace(kept, std::move(part));
  return kept;
}

}  // namespace tic::compiler

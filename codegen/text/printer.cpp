#include "codegen/text/printer.h"

#include <stdexcept>
#include <utility>

#include "ir/activity.h"

namespace tic::codegen::text {
using ir::Op;
namespace {

constexpr size_t max_inlined_length = 64;
constexpr int max_indentation = 32;

}  // namespace

Printer::Printer(const ir::Function& function, Speller& speller, Identifiers identifiers)
    : function(function),
      speller(speller),
      identifiers(std::move(identifiers)),
      uses(function.value_count()),
      expressions(function.value_count()) {
  note_function(function);
  count_uses(function.body);
}

void Printer::count_uses(const ir::Region& region) {
  auto add = [&](const ir::Values& values, const ir::Instruction* user) {
    for (const ir::Value* value : values) uses[value->id] = {uses[value->id].count + 1, user, &region};
  };
  for (const ir::Instruction* instruction : region.body) {
    add(instruction->operands, instruction);
    for (const ir::Region& inner : instruction->regions) count_uses(inner);
  }
  add(region.yields, nullptr);
}

void Printer::line(const std::string& text) {
  code += std::string(2 * static_cast<size_t>(std::min(depth, max_indentation)), ' ') + text;
  if (pending && (pending.line != shown.line || pending.file != shown.file))
    code += "  // " + place_name(function.module, shown = pending);
  pending = {};
  code += '\n';
}

Expression Printer::get(const ir::Value* value) {
  return value->is_constant() ? speller.constant(value->type, value->bits) : expressions[value->id];
}

std::vector<std::string> Printer::texts_of(const ir::Values& values) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const ir::Value* value : values) texts.push_back(get(value).text);
  return texts;
}

std::string Printer::name(const ir::Value* value, std::string_view fallback) {
  alias(value, identifiers.make(value->name != 0 ? function.module.variable_names[value->name] : fallback));
  return expressions[value->id].text;
}

std::string Printer::declare(const ir::Value* value, const std::string& initial) {
  const ir::Instruction* source = value->definition;
  bool is_exact =
      source != nullptr && source->has_any(ir::takes_floats) && source->mode != ir::FloatMode::fast;
  std::string variable = name(value);
  line(std::string(is_exact ? speller.dialect.exact_float : "") + speller.type_name(value->type) + " " +
       variable + " = " + initial + ";");
  return variable;
}

// A C compiler may fuse the float arithmetic of one expression, and no other.
bool Printer::may_inline(const ir::Instruction& instruction, const Expression& expression) const {
  const Uses& own = uses[instruction.result()->id];
  auto may_fuse = [](const ir::Instruction* each) {
    return each != nullptr && each->has_any(ir::rounds) && each->mode != ir::FloatMode::precise;
  };
  // GCC turns 0.0f - (float)n into -(float)n, which loses the sign of zero.
  if (own.user != nullptr && (own.user->op == Op::fsub || own.user->op == Op::fadd) &&
      (own.user->left()->is(0) || own.user->right()->is(0)))
    return false;
  bool is_guarded = instruction.has_any(speller.dialect.exact_float.empty() ? ir::rounds : ir::takes_floats);
  return own.count == 1 && own.region == instruction.parent && instruction.result()->name == 0 &&
         expression.text.size() <= max_inlined_length &&
         (!is_guarded ||
          (may_fuse(&instruction) && may_fuse(own.user) && own.user->mode == instruction.mode));
}

Expression Printer::expression_for(const ir::Instruction& instruction) {
  ir::Type type = instruction.result()->type;
  const ir::Value* last = instruction.operands.back();
  if (instruction.op == Op::xor_ && type.is_bool() && last->is(1))
    return Speller::negated(get(instruction.left()));
  if (instruction.op == Op::or_ && last->is(0)) return get(instruction.left());
  if (instruction.op == Op::add && last->is_constant() && last->signed_bits() < 0)
    return speller.apply(Op::sub, type,
                         {get(instruction.left()), speller.constant(type, -last->bits & type.all_ones())});
  std::vector<Expression> operands;
  operands.reserve(instruction.operands.size());
  for (const ir::Value* operand : instruction.operands) operands.push_back(get(operand));
  if ((instruction.op == Op::low_word || instruction.op == Op::high_word) && last->type.is_float())
    operands = {speller.apply(Op::bitcast, ir::i64, operands)};
  return speller.apply(instruction.op, type, operands);
}

void Printer::print_pure(const ir::Instruction& instruction) {
  const ir::Value* result = instruction.result();
  if (!is_used(result)) return;
  Expression expression = expression_for(instruction);
  if (!may_inline(instruction, expression)) {
    declare(result, expression.text);
    return;
  }
  expressions[result->id] = std::move(expression);
  for (const ir::Value* operand : instruction.operands)
    if (auto found = mentions.find(operand->id); found != mentions.end())
      mentions[result->id].insert(found->second.begin(), found->second.end());
}

// All at once, so a value that reads a variable which comes earlier is saved first.
void Printer::assign(const ir::Values& variables, const ir::Values& values) {
  std::vector<std::string> names = texts_of(variables), texts = texts_of(values);
  std::set<std::string> changed;
  for (size_t k = 0; k < names.size(); ++k) {
    if (texts[k] == names[k]) continue;
    if (std::ranges::any_of(mentions[values[k]->id],
                            [&](const std::string& each) { return changed.contains(each); })) {
      std::string saved = identifiers.make("");
      line(speller.type_name(values[k]->type) + " " + saved + " = " + texts[k] + ";");
      texts[k] = saved;
    }
    changed.insert(names[k]);
  }
  for (size_t k = 0; k < names.size(); ++k)
    if (texts[k] != names[k]) line(names[k] + " = " + texts[k] + ";");
}

std::string Printer::nested(const ir::Region& region, const ir::Values& receivers) {
  std::string outer = std::exchange(code, "");
  ++depth;
  print(region);
  assign(receivers, region.yields);
  --depth;
  return std::exchange(code, std::move(outer));
}

void Printer::print_branch(const ir::Instruction& branch) {
  for (const ir::Value* result : branch.results) declare(result, speller.constant(result->type, 0).text);
  const ir::Region &then = ir::Branch(branch).then(), &otherwise = ir::Branch(branch).otherwise();
  bool is_turned = then.body.empty() && then.yields.empty();
  Expression condition = get(branch.condition());
  line("if (" + (is_turned ? Speller::negated(condition) : condition).text + ") {");
  std::string first = nested(is_turned ? otherwise : then, branch.results);
  code += first;
  if (std::string second = nested(is_turned ? then : otherwise, branch.results); !second.empty()) {
    line("} else {");
    code += second;
  }
  line("}");
}

void Printer::print_loop(const ir::Instruction& instruction) {
  ir::Loop loop(instruction);
  for (size_t k = 0; k < loop.carried().size(); ++k)
    mentions[loop.carried()[k]->id] = {declare(loop.carried()[k], get(loop.initial()[k]).text)};
  std::vector<ir::Instruction*> exits = loop.exits();
  for (size_t k = 0; k < instruction.results.size(); ++k) {
    const ir::Value *result = instruction.results[k],
                    *first = exits.empty() ? result : ir::Exit(*exits[0]).result(k);
    auto gives_it = [&](const ir::Instruction* exit) { return ir::Exit(*exit).result(k) == first; };
    if (loop.position_of(first) && std::ranges::all_of(exits, gives_it))
      alias(result, get(first).text);
    else
      declare(result, speller.constant(result->type, 0).text);
  }
  line(std::string(speller.dialect.loop_opening));
  std::string body = nested(loop.body(), loop.carried());
  code += body;
  line("}");
}

void Printer::print_exit(const ir::Instruction& exit) {
  const ir::Values& results = ir::Exit(exit).loop().results;
  std::string test = "if (" + get(exit.condition()).text + ")";
  if (texts_of(results) == texts_of(exit.values())) return line(test + " break;");
  line(test + " {");
  ++depth;
  assign(results, exit.values());
  line("break;");
  --depth;
  line("}");
}

void Printer::print(const ir::Region& region) {
  for (const ir::Instruction* instruction : region.body) {
    if (instruction->location) pending = instruction->location;
    if (print_own(*instruction)) continue;
    if (instruction->op == Op::if_)
      print_branch(*instruction);
    else if (instruction->op == Op::loop)
      print_loop(*instruction);
    else if (instruction->op == Op::break_if)
      print_exit(*instruction);
    else if (instruction->has_any(ir::pure) && !instruction->operands.empty())
      print_pure(*instruction);
    else
      throw std::logic_error("this text cannot express " + std::string(ir::info(instruction->op).name));
  }
}

}  // namespace tic::codegen::text

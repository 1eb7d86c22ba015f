#include "codegen/text/speller.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace tic::codegen::text {
using ir::Op;
namespace {

// Larger numbers are mostly masks.
constexpr uint64_t max_decimal = 1 << 24;

constexpr Spelling shared_spellings[] = {
    {Op::and_, "$0 && $1", Rank::logical, Operands::bools},
    {Op::or_, "$0 || $1", Rank::logical, Operands::bools},
    {Op::xor_, "$0 != $1", Rank::comparison, Operands::bools},
    {Op::add, "$0 + $1", Rank::sum},
    {Op::sub, "$0 - $1", Rank::sum},
    {Op::mul, "$0 * $1", Rank::product},
    {Op::udiv, "$0 / $1", Rank::product},
    {Op::urem, "$0 % $1", Rank::product},
    {.op = Op::sdiv, .pattern = "#0 / #1", .rank = Rank::product, .gives_signed = true},
    {.op = Op::srem, .pattern = "#0 % #1", .rank = Rank::product, .gives_signed = true},
    {Op::and_, "$0 & $1", Rank::bitwise},
    {Op::or_, "$0 | $1", Rank::bitwise},
    {Op::xor_, "$0 ^ $1", Rank::bitwise},
    {Op::shl, "$0 << $1", Rank::bitwise},
    {Op::lshr, "$0 >> $1", Rank::bitwise},
    {.op = Op::ashr, .pattern = "#0 >> #1", .rank = Rank::bitwise, .gives_signed = true},
    {Op::eq, "$0 == $1", Rank::comparison},
    {Op::ne, "$0 != $1", Rank::comparison},
    {Op::slt, "#0 < #1", Rank::comparison},
    {Op::sle, "#0 <= #1", Rank::comparison},
    {Op::ult, "$0 < $1", Rank::comparison},
    {Op::ule, "$0 <= $1", Rank::comparison},
    {Op::feq, "$0 == $1", Rank::comparison},
    {Op::fne, "$0 != $1", Rank::comparison},
    {Op::flt, "$0 < $1", Rank::comparison},
    {Op::fle, "$0 <= $1", Rank::comparison},
    {Op::fadd, "$0 + $1", Rank::sum},
    {Op::fsub, "$0 - $1", Rank::sum},
    {Op::fmul, "$0 * $1", Rank::product},
    {Op::fdiv, "$0 / $1", Rank::product},
    {Op::fneg, "-$0", Rank::unary},
    {Op::trunc, "($T)$0", Rank::unary},
    {Op::zext, "($T)$0", Rank::unary},
    {Op::fconvert, "($T)$0", Rank::unary},
    {Op::utof, "($T)$0", Rank::unary},
    {Op::ftou, "($T)$0", Rank::unary},
    {Op::stof, "($T)#0", Rank::unary},
    {.op = Op::sext, .pattern = "($S)#0", .rank = Rank::unary, .gives_signed = true},
    {.op = Op::ftos, .pattern = "($S)$0", .rank = Rank::unary, .gives_signed = true},
    {Op::select, "$0 ? $1 : $2", Rank::choice}};

bool is_narrow(ir::Type type) { return type.is_integer() && type.bytes() < 4; }

bool fits(Operands wanted, ir::Type type) {
  return wanted == Operands::any || (wanted == Operands::bools && type.is_bool()) ||
         (wanted == Operands::narrow && is_narrow(type)) || (wanted == Operands::floats && type.is_float());
}

// It has more parentheses than the grammar needs, where compilers warn of their lack.
std::string as_operand(const Expression& operand, Rank outer, bool is_first) {
  bool is_chain = is_first && operand.rank == outer && (outer == Rank::sum || outer == Rank::product);
  bool is_clear = outer == Rank::primary || is_chain || operand.rank == Rank::primary ||
                  (operand.rank == Rank::unary && !(outer == Rank::unary && operand.text[0] == '-')) ||
                  (operand.rank < outer && operand.rank != Rank::bitwise && outer != Rank::bitwise);
  return is_clear ? operand.text : "(" + operand.text + ")";
}

std::string digits_of(uint64_t number) {
  char digits[16];
  if (number <= max_decimal) return std::to_string(number);
  return "0x" + std::string(digits, std::to_chars(digits, std::end(digits), number, 16).ptr);
}

}  // namespace

std::string comma_list(const std::vector<std::string>& items) {
  std::string list;
  for (const std::string& item : items) list += (list.empty() ? "" : ", ") + item;
  return list;
}

std::string Speller::suffix(ir::Type type) {
  return (type.is_float() ? "f" : "u") + std::to_string(type.bits());
}

Expression Speller::float_constant(ir::Type type, uint64_t bits) {
  double value = float_value(type, bits);
  bool is_normal = type == ir::f32 ? std::isnormal(static_cast<float>(value)) : std::isnormal(value);
  if (!is_normal && bits != 0 && !(dialect.has_all_literals && std::isfinite(value)))
    return apply(Op::bitcast, type, {constant(ir::integer_of_bytes(type.bytes()), bits)});
  char digits[32];
  std::string text(digits, type == ir::f32
                               ? std::to_chars(digits, std::end(digits), static_cast<float>(value)).ptr
                               : std::to_chars(digits, std::end(digits), value).ptr);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return {text + (type == ir::f32 ? "f" : ""), type, std::signbit(value) ? Rank::unary : Rank::primary};
}

Expression Speller::constant(ir::Type type, uint64_t bits) {
  if (type.is_bool()) return {bits != 0 ? "true" : "false", type};
  if (type.is_float()) return float_constant(type, bits);
  std::string width = type == ir::i64 ? "ll" : "";
  Expression number{digits_of(bits) + "u" + width, type};
  if (int64_t value = sign_extend(type, bits); bits != type.sign_bit()) {
    number.signed_text = std::to_string(value) + width;
    number.signed_rank = value < 0 ? Rank::unary : Rank::primary;
  }
  return number;
}

Expression Speller::with_sign(const Expression& value) const {
  if (!value.signed_text.empty()) return {value.signed_text, value.type, value.signed_rank};
  return {"(" + std::string(names_of(value.type).with_sign) + ")" + as_operand(value, Rank::unary, false),
          value.type, Rank::unary};
}

Expression Speller::negated(const Expression& truth) {
  return {"!" + as_operand(truth, Rank::unary, false), truth.type, Rank::comparison};
}

const Spelling& Speller::spelling_of(Op op, ir::Type operand) const {
  for (std::span<const Spelling> table : {dialect.spellings, std::span<const Spelling>(shared_spellings)})
    for (const Spelling& each : table)
      if (each.op == op && fits(each.only, operand)) return each;
  throw std::logic_error("this text cannot express " + std::string(ir::info(op).name));
}

std::string Speller::fill(const Spelling& spelling, ir::Type result,
                          const std::vector<Expression>& operands) const {
  std::string text;
  for (size_t k = 0; k < spelling.pattern.size(); ++k) {
    char mark = spelling.pattern[k];
    if (mark != '$' && mark != '#') {
      text += mark;
      continue;
    }
    char name = spelling.pattern[++k];
    if (name == 'T' || name == 'S') {
      text += name == 'T' ? names_of(result).plain : names_of(result).with_sign;
    } else if (name == 'f') {
      text += result == ir::f32 ? "f" : "";
    } else {
      const Expression& operand = operands.at(name - '0');
      text += as_operand(mark == '#' ? with_sign(operand) : operand, spelling.rank, k == 1);
    }
  }
  return text;
}

Expression Speller::call(const Spelling& spelling, ir::Type result, const std::vector<Expression>& operands) {
  std::vector<Expression> own;
  std::vector<std::string> parameters, arguments;
  for (const Expression& operand : operands) {
    own.push_back({std::string(1, static_cast<char>('a' + own.size())), operand.type});
    parameters.push_back(type_name(operand.type) + " " + own.back().text);
    arguments.push_back(operand.text);
  }
  std::string name = std::string(spelling.function) + "_" + suffix(operands[0].type);
  define(type_name(result), name, comma_list(parameters), "  " + fill(spelling, result, own) + "\n");
  return {name + "(" + comma_list(arguments) + ")", result};
}

Expression Speller::apply(Op op, ir::Type result, const std::vector<Expression>& operands) {
  if (op == Op::second || op == Op::any_lane) return operands.back();
  const Spelling& spelling = spelling_of(op, operands.back().type);
  if (!spelling.function.empty()) return call(spelling, result, operands);
  Expression plain{fill(spelling, result, operands), result, spelling.rank};
  // C computes narrow integers as ints.
  bool is_widened = is_narrow(result) && spelling.rank != Rank::unary;
  if (!spelling.gives_signed && !is_widened) return plain;
  Expression cast{"(" + type_name(result) + ")" + as_operand(plain, Rank::unary, false), result, Rank::unary};
  if (!is_widened) {
    cast.signed_text = plain.text;
    cast.signed_rank = plain.rank;
  }
  return cast;
}

std::string Speller::define(const std::string& result, const std::string& name, const std::string& parameters,
                            const std::string& body) {
  if (defined.insert(name).second)
    functions += std::string(dialect.function_prefix) + result + " " + name + "(" + parameters + ") {\n" +
                 body + "}\n\n";
  return name;
}

}  // namespace tic::codegen::text

// `check`, `assert` and `print`. The format is split at compile time, so a kernel only reports numbers.
#include "compiler/frontend/function.h"

namespace tic::compiler {
using namespace clang;
namespace {

constexpr size_t max_shown_scalars = 256;

const StringLiteral* as_string(const Expr* expression) {
  const auto* literal = dyn_cast<StringLiteral>(expression->IgnoreParenImpCasts());
  return literal != nullptr && literal->getCharByteWidth() == 1 ? literal : nullptr;
}

}  // namespace

void FunctionLowering::lower_message(const CallExpr& source, Message::Kind kind) {
  bool is_check = kind != Message::Kind::print;
  Message message{
      .kind = kind, .location = b.location ? b.location : unit.location_of(unit.user_line()), .text = {""}};
  ir::Values operands;
  unsigned next = 0;
  if (kind == Message::Kind::bounds) {
    operands.push_back(b.truth(false));
  } else if (is_check) {
    message.condition = unit.text_of(*source.getArg(next));
    operands.push_back(scalar(source.getArg(next++)));
  }
  llvm::StringRef format;
  if (next < source.getNumArgs()) {
    const StringLiteral* literal = as_string(source.getArg(next++));
    if (literal == nullptr) refuse("the format must be a string literal");
    format = literal->getString();
  }
  // All arguments are evaluated before any is read, as for a function that takes references.
  ir::Values objects(source.getNumArgs());
  for (unsigned k = next; k < source.getNumArgs(); ++k)
    if (as_string(source.getArg(k)) == nullptr) objects[k] = place(source.getArg(k));
  while (!format.empty()) {
    if (format.consume_front("{}")) {
      if (next == source.getNumArgs()) refuse("the format has more '{}' than there are values");
      const Expr* value = source.getArg(next);
      if (const StringLiteral* literal = as_string(value))
        message.text.back() += literal->getString();
      else
        show(message, operands, objects[next],
             unit.types.describe(value->getType(), value->getExprLoc(), "a value to show"));
      ++next;
      continue;
    }
    bool is_brace = format[0] == '{' || format[0] == '}';
    if (is_brace && !format.starts_with("{{") && !format.starts_with("}}"))
      refuse("a format has only '{}' for a value, and '{{' and '}}' for braces");
    message.text.back() += format[0];
    format = format.drop_front(is_brace ? 2 : 1);
  }
  if (next != source.getNumArgs()) refuse("the format has fewer '{}' than there are values");
  b.emit(is_check ? ir::Op::check : ir::Op::print, operands, {unit.message_id(source, std::move(message))});
}

void FunctionLowering::lower_c_assertion_failure(const CallExpr& source) {
  const StringLiteral* condition = as_string(source.getArg(0));
  Message message{.kind = Message::Kind::assertion,
                  .location = b.location ? b.location : unit.location_of(unit.user_line()),
                  .condition = condition != nullptr ? condition->getString().str() : "",
                  .text = {""}};
  b.emit(ir::Op::check, {b.truth(false)}, {unit.message_id(source, std::move(message))});
}

void FunctionLowering::show(Message& message, ir::Values& values, Value* object, const DataType& type) {
  using Kind = DataType::Kind;
  if (type.kind == Kind::scalar) {
    if (message.values.size() == max_shown_scalars)
      refuse("one message can show at most " + std::to_string(max_shown_scalars) +
             " scalars; print in a loop");
    ir::Type scalar = ir::parse_type(type.scalar).value_or(ir::integer_of_bytes(static_cast<int>(type.size)));
    values.push_back(b.load(scalar, object));
    message.values.push_back(type.scalar);
    message.text.emplace_back();
    return;
  }
  if (type.kind == Kind::matrix) {
    DataType row{
        .kind = Kind::vector, .size = type.size / type.rows, .count = type.count, .parts = type.parts};
    return show(message, values, object, {.kind = Kind::vector, .count = type.rows, .parts = {row}});
  }
  bool is_struct = type.kind == Kind::structure;
  llvm::StringRef brackets = type.kind == Kind::vector ? "()" : "[]";
  if (is_struct) brackets = "{}";
  message.text.back() += brackets[0];
  for (int64_t k = 0; k < (is_struct ? std::ssize(type.parts) : type.count); ++k) {
    const DataType& part = type.parts[is_struct ? k : 0];
    if (k > 0) message.text.back() += ", ";
    show(message, values, b.member(object, is_struct ? part.member_offset : k * part.size), part);
  }
  message.text.back() += brackets[1];
}

}  // namespace tic::compiler

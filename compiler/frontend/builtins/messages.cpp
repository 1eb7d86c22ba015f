#include "compiler/frontend/builtins/messages.h"

#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/scalars.h"
#include "compiler/frontend/builtins/table.h"

namespace tic::compiler {
using namespace clang;
using ir::Value;
namespace {

constexpr size_t max_shown_scalars = 256;

const StringLiteral* as_string(const Expr* expression) {
  const auto* literal = dyn_cast<StringLiteral>(expression->IgnoreParenImpCasts());
  return literal != nullptr && literal->getCharByteWidth() == 1 ? literal : nullptr;
}

// A message from library code is reported at the user's line that led there.
ir::Location location_for(const Body& body) {
  return body.b.location ? body.b.location : body.unit.location_of(body.unit.user_line());
}

void show(Body& body, Message& message, ir::Values& values, Value* object, const DataType& type) {
  using Kind = DataType::Kind;
  if (type.kind == Kind::scalar) {
    if (message.values.size() == max_shown_scalars)
      body.refuse("one message can show at most " + std::to_string(max_shown_scalars) +
                  " scalars; print in a loop");
    ir::Type scalar = ir::parse_type(type.scalar).value_or(ir::integer_of_bytes(static_cast<int>(type.size)));
    values.push_back(body.b.load(scalar, object));
    message.values.push_back(type.scalar);
    message.text.emplace_back();
    return;
  }
  if (type.kind == Kind::matrix) {
    DataType row{
        .kind = Kind::vector, .size = type.size / type.rows, .count = type.count, .parts = type.parts};
    return show(body, message, values, object, {.kind = Kind::vector, .count = type.rows, .parts = {row}});
  }
  bool is_struct = type.kind == Kind::structure;
  llvm::StringRef brackets = type.kind == Kind::vector ? "()" : "[]";
  if (is_struct) brackets = "{}";
  message.text.back() += brackets[0];
  for (int64_t k = 0; k < (is_struct ? std::ssize(type.parts) : type.count); ++k) {
    const DataType& part = type.parts[is_struct ? k : 0];
    if (k > 0) message.text.back() += ", ";
    show(body, message, values, body.b.member(object, is_struct ? part.member_offset : k * part.size), part);
  }
  message.text.back() += brackets[1];
}

void lower_message(Body& body, const CallExpr& source, Message::Kind kind) {
  Unit& unit = body.unit;
  bool is_check = kind != Message::Kind::print;
  Message message{.kind = kind, .location = location_for(body), .text = {""}};
  ir::Values operands;
  unsigned next = 0;
  if (kind == Message::Kind::bounds) {
    operands.push_back(body.b.truth(false));
  } else if (is_check) {
    message.condition = unit.text_of(*source.getArg(next));
    operands.push_back(scalar(body, source.getArg(next++)));
  }
  llvm::StringRef format;
  if (next < source.getNumArgs()) {
    const StringLiteral* literal = as_string(source.getArg(next++));
    if (literal == nullptr) body.refuse("the format must be a string literal");
    format = literal->getString();
  }
  // All arguments are evaluated before any is read, as for a function that takes references.
  ir::Values objects(source.getNumArgs());
  for (unsigned k = next; k < source.getNumArgs(); ++k)
    if (as_string(source.getArg(k)) == nullptr) objects[k] = place(body, source.getArg(k));
  while (!format.empty()) {
    if (format.consume_front("{}")) {
      if (next == source.getNumArgs()) body.refuse("the format has more '{}' than there are values");
      const Expr* value = source.getArg(next);
      if (const StringLiteral* literal = as_string(value))
        message.text.back() += literal->getString();
      else
        show(body, message, operands, objects[next],
             unit.types.describe(value->getType(), value->getExprLoc(), "a value to show"));
      ++next;
      continue;
    }
    bool is_brace = format[0] == '{' || format[0] == '}';
    if (is_brace && !format.starts_with("{{") && !format.starts_with("}}"))
      body.refuse("a format has only '{}' for a value, and '{{' and '}}' for braces");
    message.text.back() += format[0];
    format = format.drop_front(is_brace ? 2 : 1);
  }
  if (next != source.getNumArgs()) body.refuse("the format has fewer '{}' than there are values");
  body.b.emit(is_check ? ir::Op::check : ir::Op::print, operands,
              {unit.message_id(source, std::move(message))});
}

template <Message::Kind kind>
Value* report(const BuiltinCall& call) {
  lower_message(call.body, call.source, kind);
  return nullptr;
}

constexpr LibraryBuiltin rows[] = {
    {"print", report<Message::Kind::print>},
    {"check", report<Message::Kind::check>},
    {"assert", report<Message::Kind::assertion>},
    {"fail", report<Message::Kind::bounds>},
};

}  // namespace

BuiltinRows message_builtins() { return rows; }

void fail_unless(Body& body, const Expr& source, Value* holds, const std::string& text) {
  Message message{.kind = Message::Kind::bounds, .location = location_for(body), .text = {text}};
  body.b.emit(ir::Op::check, {holds}, {body.unit.message_id(source, std::move(message))});
}

void lower_c_assertion_failure(Body& body, const CallExpr& source) {
  const StringLiteral* condition = as_string(source.getArg(0));
  Message message{.kind = Message::Kind::assertion,
                  .location = location_for(body),
                  .condition = condition != nullptr ? condition->getString().str() : "",
                  .text = {""}};
  body.b.emit(ir::Op::check, {body.b.truth(false)}, {body.unit.message_id(source, std::move(message))});
}

}  // namespace tic::compiler

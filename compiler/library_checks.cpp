#include "compiler/library_checks.h"

#include "ir/activity.h"
#include "ir/rewriter.h"
#include "passes/analysis/place.h"

namespace tic::compiler {
using ir::Op;
namespace {

Message full_list_message(ir::Location location, const ir::Field& field) {
  return {.kind = Message::Kind::pool,
          .location = location,
          .text = {"a list of '" + field.name + "' is full at " + std::to_string(field.shape.back()) +
                   " items, so an item was lost; give its 'dynamic' node more room, or test whether 'append' "
                   "gives -1"}};
}

}  // namespace

bool lower_library_checks(Program& program) {
  std::map<std::tuple<ir::Location, std::vector<std::string>, std::vector<std::string>>, int64_t> ids;
  auto id_of = [&](Message message) {
    auto [entry, is_new] =
        ids.emplace(std::tuple(message.location, message.text, message.values), program.messages.size());
    if (is_new) program.messages.push_back(std::move(message));
    return entry->second;
  };
  auto lower = [&](ir::Rewriter& b, ir::Instruction& check) {
    if (check.op == Op::check_room) {
      const ir::Field& field = *passes::field_of(passes::place_of(check.operands[0]), *program.module);
      ir::Value* slot = check.operands[1];
      b.emit(Op::check, {b.apply(Op::sle, b.word(0), slot)},
             {id_of(full_list_message(check.location, field))});
      b.replace(check, {slot});
      return true;
    }
    if (check.op != Op::check) return false;
    Message message = program.messages[check.immediates[0]];
    if (message.kind != Message::Kind::bounds || !check.location || message.location == check.location)
      return false;
    message.location = check.location;
    b.emit(Op::check, check.operands, {id_of(message)});
    return true;
  };
  bool changed = false;
  for (ir::Function* kernel : program.module->functions_of(ir::FunctionKind::kernel)) {
    note_function(*kernel);
    changed |= expand_each(*kernel, lower);
  }
  return changed;
}

}  // namespace tic::compiler

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/analysis/place.h"
#include "passes/lower/lower.h"

namespace tic::passes {
using namespace ir;
namespace {

Message full_list_message(Location location, const Field& field) {
  const Size& room = field.shape.back();
  std::string items = room.is_constant() ? " at " + std::to_string(room.constant()) + " items" : "";
  return {.kind = Message::Kind::pool,
          .location = location,
          .text = {
              "a list of '" + field.name + "' is full" + items +
              ", so an item was lost; give its 'dynamic' node more room, or test whether 'append' gives -1"}};
}

}  // namespace

bool lower_library_checks(Function& function) {
  Module& module = function.module;
  return expand_each(function, [&](Rewriter& b, Instruction& check) {
    if (check.op == Op::check_room) {
      const Field& field = *field_of(place_of(check.reference()), module);
      b.emit(Op::check, {Int(b, check.index()) >= 0},
             {module.message_id(full_list_message(check.location, field))});
      b.replace(check, {check.index()});
      return true;
    }
    if (check.op != Op::check) return false;
    Message message = module.messages.at(check.message());
    if (message.kind != Message::Kind::bounds || !check.location || message.location == check.location)
      return false;
    message.location = check.location;
    b.emit(Op::check, check.operands, {module.message_id(message)});
    return true;
  });
}

}  // namespace tic::passes

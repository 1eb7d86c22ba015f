// The key and the counter of a draw, from which <tic/lang/random.h> makes a number.
#include "compiler/frontend/builtins/table.h"

namespace tic::compiler {
namespace {

ir::Value* next_draw(const BuiltinCall& call) {
  ir::Builder& b = call.b;
  ir::Value* words = call.argument(0);
  ir::Instruction& draw = b.emit(ir::Op::draw, {});
  for (int k = 0; k < std::ssize(ir::info(ir::Op::draw).results); ++k)
    b.store(b.member(words, k * ir::i32.bytes()), b.function.add_result(draw, ir::i32));
  return nullptr;
}

constexpr LibraryBuiltin rows[] = {{"draw", next_draw}};

}  // namespace

BuiltinRows random_builtins() { return rows; }

}  // namespace tic::compiler

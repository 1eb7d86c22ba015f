// What <tic/lang/textures.h> tells the compiler. Its texels are reached as a field's elements are.
#include "compiler/frontend/builtins/table.h"

namespace tic::compiler {
namespace {

template <bool is_store>
ir::Value* note_use(const BuiltinCall& call) {
  call.b.emit(ir::Op::texture_use, {call.storage(0)}, {is_store ? 1 : 0});
  return nullptr;
}

constexpr LibraryBuiltin rows[] = {{"samples", note_use<false>}, {"stores", note_use<true>}};

}  // namespace

BuiltinRows texture_builtins() { return rows; }

}  // namespace tic::compiler

// What <tic/math/estimates.h> tells the compiler.
#include "compiler/frontend/builtins/table.h"

namespace tic::compiler {
namespace {

ir::Value* estimate(const BuiltinCall& call) {
  return call.b.make(ir::Op::estimate, ir::f32, call.arguments(0), {call.first_template_argument()});
}

constexpr LibraryBuiltin rows[] = {{"estimate", estimate}};

}  // namespace

BuiltinRows estimate_builtins() { return rows; }

}  // namespace tic::compiler

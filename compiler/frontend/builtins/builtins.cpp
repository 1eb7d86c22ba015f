#include "compiler/frontend/builtins/builtins.h"

#include "compiler/frontend/bodies/calls.h"
#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/builtins/standard.h"
#include "compiler/frontend/builtins/table.h"

namespace tic::compiler {
using namespace clang;
using ir::Value;
namespace {

using Table = llvm::StringMap<const LibraryBuiltin*>;

Table make_table() {
  Table table;
  for (BuiltinRows rows : {algorithm_builtins(), atomic_builtins(), estimate_builtins(), gradient_builtins(),
                           message_builtins(), random_builtins(), storage_builtins(), texture_builtins()})
    for (const LibraryBuiltin& row : rows) table[row.key] = &row;
  return table;
}

}  // namespace

Value* BuiltinCall::argument(unsigned position) const {
  return compiler::argument(body, source.getArg(position));
}

ir::Values BuiltinCall::arguments(unsigned first) const {
  ir::Values values;
  for (unsigned k = first; k < source.getNumArgs(); ++k) values.push_back(argument(k));
  return values;
}

Value* BuiltinCall::storage(unsigned position) const {
  return b.load(ir::ref, place(body, source.getArg(position)));
}

int64_t BuiltinCall::first_template_argument() const {
  return callee.getTemplateSpecializationArgs()->get(0).getAsIntegral().getExtValue();
}

std::optional<Value*> try_builtin(Body& body, const CallExpr& source, const FunctionDecl& callee) {
  if (std::optional<Value*> result = try_standard_function(body, source, callee)) return result;
  llvm::StringRef name = annotation_of(&callee);
  if (name.empty()) return std::nullopt;
  static const Table table = make_table();
  const LibraryBuiltin* row = table.lookup(name.str() + "." + callee.getNameAsString());
  if (row == nullptr) row = table.lookup(name);
  if (row == nullptr) return std::nullopt;
  return row->lower({body, body.b, source, callee});
}

}  // namespace tic::compiler

// The table of the library's builtins. Each file of this folder has the rows of one subject.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

struct BuiltinCall {
  // What the call passes for an argument: its place, or its value if that is a scalar.
  ir::Value* argument(unsigned position) const;
  // Those from `first` on.
  ir::Values arguments(unsigned first) const;
  // The field, array or node that a Handle names, or an object that starts with one.
  ir::Value* storage(unsigned position) const;
  clang::QualType type_of(unsigned position) const { return source.getArg(position)->getType(); }
  int64_t first_template_argument() const;

  Body& body;
  ir::Builder& b;
  const clang::CallExpr& source;
  const clang::FunctionDecl& callee;
};

struct LibraryBuiltin {
  // What TIC_BUILTIN is given. "name.function" picks one of the functions that share a name.
  llvm::StringLiteral key;
  // Gives the call's value, or null.
  ir::Value* (*lower)(const BuiltinCall&);
};
using BuiltinRows = llvm::ArrayRef<LibraryBuiltin>;

BuiltinRows algorithm_builtins();
BuiltinRows atomic_builtins();
BuiltinRows estimate_builtins();
BuiltinRows gradient_builtins();
BuiltinRows message_builtins();
BuiltinRows random_builtins();
BuiltinRows storage_builtins();
BuiltinRows texture_builtins();

}  // namespace tic::compiler

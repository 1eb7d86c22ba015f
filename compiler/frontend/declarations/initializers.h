// Finds what initialises each field and setting in a global whose value Clang cannot compute, since it
// follows from settings.
#pragma once

#include "compiler/frontend/clang/ast.h"

namespace tic::compiler {

class Unit;

// An expression in a global's initialiser, or in a constructor that it calls, with what its names mean there.
struct Initializer {
  // Each `self` is the offset in the global of the object that `this` names, where it names one.
  struct Call {
    const clang::CXXConstructExpr* expression;
    std::optional<int64_t> self;
  };

  Initializer with(const clang::Expr* inner) const { return {global, inner, self, calls}; }
  std::optional<clang::APValue> constant() const;

  const clang::VarDecl* global;
  const clang::Expr* expression;
  std::optional<int64_t> self;
  std::vector<Call> calls;  // those that lead to the expression, outermost first
};

// A setting, a field or a texture.
struct GlobalPart {
  clang::QualType type;
  int64_t offset = 0;
  std::string name;
  clang::SourceLocation declared;
  Initializer initializer;  // of a field or a texture, the call of its constructor
};

void for_each_part(Unit& unit, const clang::VarDecl& global,
                   llvm::function_ref<void(const GlobalPart&)> visit);

}  // namespace tic::compiler

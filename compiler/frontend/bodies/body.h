// The state of one IR helper while C++ is lowered into it. Every variable is a `local` and every lvalue a
// reference; the passes inline and promote them. The other headers of this folder add code to a Body.
#pragma once

#include "compiler/frontend/bodies/cleanups.h"
#include "compiler/frontend/bodies/jumps.h"
#include "compiler/frontend/bodies/memory.h"
#include "ir/arithmetic.h"

namespace tic::compiler {

// What the names in the code stand for.
struct Names {
  ir::Value* self = nullptr;
  ir::Values passed;  // the parameters as the caller gave them
  // A variable's place; for a reference, that of what it names. Null if its declaration was refused.
  llvm::DenseMap<const clang::ValueDecl*, ir::Value*> variables;
  llvm::DenseMap<const clang::ValueDecl*, clang::FieldDecl*> captures;
  clang::FieldDecl* captured_this = nullptr;
  llvm::DenseMap<const clang::ValueDecl*, ir::Value*> array_cursors;  // of range loops over fixed arrays
  llvm::DenseMap<const clang::OpaqueValueExpr*, ir::Value*> opaque_values;
  ir::Value* array_init_index = nullptr;
  // The aggregate whose braces are open, and the one that `this` means in a default member initialiser.
  ir::Value *open_aggregate = nullptr, *default_this = nullptr;
};

struct Body {
  Body(Unit& unit, ir::Function& function, const clang::ValueDecl& owner, Nesting nesting);
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;

  [[noreturn]] void refuse(const std::string& text) const { unit.refuse(here, text); }
  [[noreturn]] void refuse_unsupported(const clang::Stmt& construct) const;
  [[noreturn]] void refuse_opaque(const clang::FieldDecl& pointer) const;
  void validate(clang::QualType type) const { unit.types.validate(type, here); }
  ir::Type scalar_type(clang::QualType type) const { return unit.types.scalar(type, here); }

  Unit& unit;
  const clang::ValueDecl& owner;  // the function, or the global whose initialiser this is
  ir::Builder b;
  Nesting nesting;
  clang::SourceLocation here;
  ir::Value* result_place = nullptr;
  llvm::DenseSet<const clang::Stmt*> racy_loops;

  Names names;
  Memory memory{unit, b, &nesting};
  Jumps jumps{*this};
  Cleanups cleanups{*this};
};

// Points diagnostics and new instructions at a piece of source while it lives.
class At {
 public:
  At(Body& body, clang::SourceLocation where);
  ~At();

 private:
  Body& body;
  clang::SourceLocation outer;
  ir::Location outer_location;
};

}  // namespace tic::compiler

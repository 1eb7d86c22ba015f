// Lvalues that have no place: bit-fields, a union's members of other types than it stores, and what a cast
// reinterprets. They can be read and assigned, but nothing can refer to them.
#pragma once

#include "compiler/frontend/bodies/bits.h"

namespace tic::compiler {

bool is_view(Body& body, const clang::Expr* expression);
Bits view(Body& body, const clang::Expr* expression);
// For a member that RecordStorage calls a view.
Bits view_of_member(Body& body, ir::Value* object, const clang::FieldDecl& member);
void enter_member(Body& body, Bits& bits, const clang::FieldDecl& member);
// The bytes from where a pointer points, after `skipped` items of that many bytes if given.
Bits view_through(Body& body, const clang::Expr* pointer_to_data, Pointer start, int64_t bytes,
                  ir::Value* skipped = nullptr);

// False unless the expression copies a whole struct into a view.
bool try_assign_to_view(Body& body, const clang::Expr& expression);
// An expression's place, or for a view that of a copy.
ir::Value* readable_place(Body& body, const clang::Expr* expression);
// Whether nothing can change the view while the callee has it, or keep it afterwards.
bool may_take_a_copy(Body& body, const clang::FunctionDecl& callee,
                     llvm::ArrayRef<const clang::Expr*> operands, const clang::Expr& own);
// For a reference that outlasts its expression, and so must not name such a copy.
ir::Value* lasting_place(Body& body, const clang::Expr* expression);
[[noreturn]] void refuse_reference_to_view(const Body& body, const clang::Expr& expression);

}  // namespace tic::compiler

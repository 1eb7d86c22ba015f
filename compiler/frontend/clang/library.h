// Finds the library's own declarations, by annotation and by name.
#pragma once

#include "compiler/frontend/clang/ast.h"

namespace tic::compiler {

// The name in a declaration's "tic." annotation, if it has one.
llvm::StringRef annotation_of(const clang::Decl* declaration);

// The classes that are marked with TIC_BUILTIN.
enum class LibraryKind : uint8_t {
  none,
  handle,
  field,
  array,
  texture,
  root,
  node,
  cursor,
  cells,
  groups,
  temporary
};
LibraryKind kind_of(clang::QualType type);

// Whether the type is, say, tic::vec or std::array.
bool is_library_template(clang::QualType type, llvm::StringRef name);
bool is_std_class(clang::QualType type, llvm::StringRef name);

// A class template's arguments, by the names of its parameters.
const clang::ClassTemplateSpecializationDecl& specialization_of(clang::QualType type);
const clang::TemplateArgument& template_argument(clang::QualType type, llvm::StringRef parameter);
int64_t integer_argument(clang::QualType type, llvm::StringRef parameter);
clang::QualType type_argument(clang::QualType type, llvm::StringRef parameter);

// Follows a path such as {"tic", "detail", "differentiate"}. Gives null if nothing has that name.
template <class Kind>
Kind* find_declaration(clang::ASTContext& ast, llvm::ArrayRef<llvm::StringRef> path) {
  clang::DeclContext* scope = ast.getTranslationUnitDecl();
  if (path.size() > 1) scope = find_declaration<clang::NamespaceDecl>(ast, path.drop_back());
  return scope != nullptr ? scope->lookup(&ast.Idents.get(path.back())).find_first<Kind>() : nullptr;
}

}  // namespace tic::compiler

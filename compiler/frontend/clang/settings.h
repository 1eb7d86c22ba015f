// Settings as Clang sees them. `Setting<T>` is an alias of `const T`, which shows only in how a declaration
// spells its type.
#pragma once

#include "compiler/frontend/clang/ast.h"

namespace clang {
class Sema;
}

namespace tic::compiler {

// Not for a type that was deduced from a setting, as in `auto half = width / 2`.
bool is_setting(clang::QualType type);
// Whether it is one, or has one among its elements or members.
bool holds_settings(clang::QualType type);

// A global that holds settings and that the code names, maybe through functions and other globals; or null.
const clang::VarDecl* find_setting(const clang::Stmt* code);
// The variable itself, if it holds settings.
const clang::VarDecl* find_setting(const clang::VarDecl& variable);
// Such as "'width' is a setting, whose value is not known at compile time".
std::string why_unknown(const clang::VarDecl& setting);

// Keeps Clang from folding a setting into its default, by making the variable weak as soon as it is declared.
// No callback tells of each declaration, so this looks for new ones after every token.
class SettingMarker {
 public:
  explicit SettingMarker(clang::Sema& sema) : sema(sema) {}

  void mark_new_declarations();

 private:
  void mark_in(const clang::DeclContext* scope);

  clang::Sema& sema;
  const clang::DeclContext* previous_scope = nullptr;
  llvm::DenseMap<const clang::DeclContext*, clang::Decl*> last_seen;
};

}  // namespace tic::compiler

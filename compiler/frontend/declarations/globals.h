// Variables with static storage: what each declares, and what a use of it refers to.
#pragma once

#include "compiler/frontend/clang/ast.h"
#include "ir/builder.h"

namespace tic::compiler {

class Unit;

class Globals {
 public:
  explicit Globals(Unit& unit) : unit(unit) {}

  // Registers the fields, nodes and settings in a variable, or refuses it if it is mutable data.
  void declare(const clang::VarDecl& variable);

  // The field that a constant expression refers to.
  std::optional<int> field_named_by(const clang::Expr& expression);

  // For a global, or for a local whose value is constant.
  ir::Value* address_of(ir::Builder& builder, const clang::ValueDecl& declaration, clang::SourceLocation use);

 private:
  struct Global {
    bool is_accepted = false;
    // Ids by offset. A node counts as a field.
    std::map<int64_t, int> fields, settings;
    std::optional<int> derivation;  // the helper that computes a value from settings
  };

  void declare_constant_fields(const clang::VarDecl& variable, Global& global);
  void declare_with_settings(const clang::VarDecl& variable, Global& global);
  void declare_data(const clang::VarDecl& variable, Global& global);
  ir::Value* copy_of(ir::Builder& builder, const Global& global, clang::QualType type);

  Unit& unit;
  std::map<const clang::VarDecl*, Global> globals;
};

}  // namespace tic::compiler

// Globals: fields and layout nodes, which become the module's, and constants, which become tables.
#pragma once

#include <set>

#include "compiler/frontend/clang.h"
#include "compiler/frontend/layout_trees.h"
#include "ir/builder.h"

namespace tic::compiler {

class Unit;

class Globals {
 public:
  explicit Globals(Unit& unit) : unit(unit), trees(unit) {}

  // Registers the fields and nodes in a variable with static storage, or refuses it if it is mutable data.
  void declare(const clang::VarDecl& variable);
  // Checks what only the whole file shows.
  void finish();

  // The field that a constant expression refers to.
  std::optional<int> field_named_by(const clang::Expr& expression);

  // For a global, or for a local whose value is constant.
  ir::Value* address_of(ir::Builder& builder, const clang::ValueDecl& declaration, clang::SourceLocation use);
  ir::Value* address_of_constant(ir::Builder& builder, const clang::APValue& value, clang::QualType type,
                                 clang::SourceLocation use);
  ir::Value* address_of_string(ir::Builder& builder, const clang::StringLiteral& text);
  ir::Value* scalar_constant(ir::Builder& builder, const clang::APValue& value, clang::QualType type,
                             clang::SourceLocation use);

 private:
  // The fields and nodes in one variable, by offset.
  using Handles = std::map<int64_t, int>;
  using LeafVisitor =
      llvm::function_ref<void(const clang::APValue&, clang::QualType, int64_t, const std::string&)>;

  const clang::APValue& value_of(const clang::VarDecl& variable, clang::SourceLocation use);
  void for_each_leaf(const clang::APValue& value, clang::QualType type, int64_t offset,
                     const std::string& name, LeafVisitor visit);
  int add_field(const clang::APValue& value, clang::QualType type, const std::string& name,
                clang::SourceLocation where);

  Unit& unit;
  LayoutTrees trees;
  std::map<const clang::VarDecl*, Handles> handles;
  std::map<const clang::VarDecl*, bool> accepted;
  std::set<std::string> field_names;
  std::map<const clang::APValue*, int> table_ids;
  std::vector<const clang::APValue*> open_constants;  // those being turned into IR
  std::map<int, clang::SourceLocation> unshaped;      // fields that a tree must place
};

}  // namespace tic::compiler

// Reads layout trees from the initialisers of globals such as `auto cells = root.dense(8).place(f);`.
#pragma once

#include <map>

#include "compiler/frontend/clang/ast.h"
#include "ir/ir.h"
#include "ir/module/layout.h"

namespace tic::compiler {

class Unit;

class LayoutTrees {
 public:
  explicit LayoutTrees(Unit& unit) : unit(unit) {}

  // Returns the field, with indices and no data, that a loop over the variable visits.
  int declare(const clang::VarDecl& variable);
  // Returns the function that deactivates every sparse node.
  int deactivator();
  // Adds the messages of full pools and that function's body, once all nodes are known and have their names.
  void finish();

 private:
  int add_visited_field(int node, const std::string& name, clang::SourceLocation where);
  int node_of(const clang::Expr& expression);
  int add_node(int parent, const clang::CallExpr& call, ir::NodeKind kind);
  void set_capacity(int node, const clang::CallExpr& call);
  void name_path(int node, const std::string& name);
  void place(int node, const clang::CallExpr& call, llvm::StringRef method);
  // Gives 1 for one that follows from settings, which a pass puts in its place.
  int64_t size_in(const clang::Expr& expression, const ir::PendingSize& home);
  std::vector<int64_t> constants_in(const clang::Expr& expression) const;
  std::vector<int64_t> shape_of(int node, clang::SourceLocation where) const;

  Unit& unit;
  std::map<const clang::VarDecl*, int> nodes;
  const clang::VarDecl* declaring = nullptr;
  ir::Function* deactivating = nullptr;
};

}  // namespace tic::compiler

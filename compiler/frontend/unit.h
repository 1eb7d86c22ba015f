// What the lowering of all of a file's functions shares: diagnostics, locations and the list of work.
#pragma once

#include <deque>
#include <set>

#include "compiler/compiler.h"
#include "compiler/frontend/call_chain.h"
#include "compiler/frontend/clang/ast.h"
#include "compiler/frontend/declarations/constants.h"
#include "compiler/frontend/declarations/engine_types.h"
#include "compiler/frontend/declarations/fields.h"
#include "compiler/frontend/declarations/globals.h"
#include "compiler/frontend/declarations/layout_trees.h"
#include "compiler/frontend/declarations/settings.h"
#include "compiler/frontend/declarations/types.h"
#include "compiler/interface.h"

namespace tic::compiler {

// Abandons a statement or declaration whose error has been reported.
struct Refused {};

// Where code stands. In a parallel loop, compound assignments are atomic and range loops serial. Directly in
// a group they are atomic too, but range loops are spread over it.
enum class Nesting : uint8_t { serial, group, parallel };

class Unit {
 public:
  Unit(clang::Sema& sema, clang::ASTContext& ast, const Options& options, ir::Module& module)
      : sema(sema), ast(ast), options(options), module(module) {}

  void lower();

  // A function is lowered once for each nesting from which it is called.
  int function_id(const clang::FunctionDecl* declaration, Nesting nesting, clang::SourceLocation use);
  // `lower` runs later, once all globals are declared.
  int add_helper(const clang::NamedDecl& source, clang::SourceLocation use,
                 std::function<void(ir::Function&)> lower);

  void report(clang::DiagnosticsEngine::Level level, clang::SourceLocation where, const std::string& text);
  [[noreturn]] void refuse(clang::SourceLocation where, const std::string& text);
  // Runs `work` and returns whether it got through without a refusal.
  static bool attempt(llvm::function_ref<void()> work);

  // The number of the message that an expression reports; a function may be lowered several times.
  int message_id(const clang::Expr& source, Message message);
  // On one line, whatever line ends the file has.
  std::string text_of(const clang::Expr& expression) const;

  // Where user code entered the library function being lowered.
  clang::SourceLocation user_line() const { return user_call; }
  bool is_library(clang::SourceLocation where) const;
  ir::Location location_of(clang::SourceLocation where);
  std::string name_of(const clang::NamedDecl* declaration) const;

  clang::Sema& sema;
  clang::ASTContext& ast;
  const Options& options;
  ir::Module& module;
  Types types{*this};
  EngineTypes engine_types{*this};
  Constants constants{*this};
  Globals globals{*this};
  Settings settings{*this};
  Fields fields{*this};
  LayoutTrees trees{*this};

 private:
  struct Job {
    std::function<void(ir::Function&)> lower;
    int id;
    clang::SourceLocation user_call;
    const CallChain* chain;
  };

  void collect(const clang::DeclContext* context, std::vector<const clang::NamedDecl*>& kernels);

  std::map<std::pair<const clang::FunctionDecl*, Nesting>, int> function_ids;
  std::deque<Job> jobs;
  clang::SourceLocation user_call;
  std::deque<CallChain> chains;
  const CallChain* chain = nullptr;  // to the function being lowered
  std::map<std::string, uint32_t> file_ids;
  std::map<const clang::Expr*, int> message_ids;
  std::set<std::pair<unsigned, std::string>> reported;
};

}  // namespace tic::compiler

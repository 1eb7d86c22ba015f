// Destroys variables at the end of their scope, and temporaries at the end of their full expression.
#pragma once

#include "compiler/frontend/bodies/jumps.h"
#include "compiler/frontend/clang/ast.h"

namespace tic::compiler {

class Cleanups {
 public:
  explicit Cleanups(Body& body) : body(body) {}

  // Jumps only set flags, so control always reaches the end of a scope, and destructors run there.
  Exits scope(llvm::function_ref<Exits()> lower);
  void full_expression(llvm::function_ref<void()> lower);

  void add_variable(ir::Value* place, clang::QualType type);
  // Makes room for an object, which `initialize` then fills.
  ir::Value* add_temporary(clang::QualType type, bool outlives_expression,
                           llvm::function_ref<void(ir::Value*)> initialize);
  // Forgets what a refusal left open.
  void drop_temporaries() { temporaries.clear(); }

  // For a loop's exit, which skips the ends of the scopes inside it.
  size_t scope_depth() const { return variables.size(); }
  void run_down_to(size_t depth) { run(variables, depth); }

  void destroy_subobjects(ir::Value* object, clang::QualType type);

 private:
  struct Cleanup {
    ir::Value* place = nullptr;
    clang::QualType type;
    ir::Value* constructed = nullptr;  // a flag, for a temporary made under a condition
  };

  void run(const std::vector<Cleanup>& stack, size_t depth);
  void destroy(ir::Value* object, clang::QualType type);

  Body& body;
  std::vector<Cleanup> variables, temporaries;
  ir::Region* expression_region = nullptr;  // where the current full expression began
};

}  // namespace tic::compiler

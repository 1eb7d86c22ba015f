// Lowers one C++ function to one IR helper. Every variable is a `local` and every lvalue a reference; the
// passes inline and promote them. Aggregates are passed by reference, after a reference to the result (if
// that is an aggregate) and `this`.
//
// The methods are in the file named above each group.
#pragma once

#include "compiler/frontend/memory.h"
#include "compiler/frontend/unit.h"

namespace tic::compiler {

class FunctionLowering {
 public:
  FunctionLowering(Unit& unit, ir::Function& function, const clang::FunctionDecl& definition,
                   bool in_parallel);
  void lower();

 private:
  using Value = ir::Value;
  using Expr = clang::Expr;
  using QualType = clang::QualType;
  using Action = llvm::function_ref<void()>;

  // The IR has no jumps: a jump sets a flag, and the statements after it test the flag.
  enum Exit : unsigned { breaks = 1, continues = 2, returns = 4 };
  using Exits = unsigned;

  // A loop or a switch.
  struct JumpTarget {
    Value *broke = nullptr, *continued = nullptr;
    const ir::Region* loop_body = nullptr;  // of a serial loop
    size_t cleanup_depth = 0;
    bool is_parallel = false, may_return = false;
  };

  struct Cleanup {
    Value* place;
    QualType type;
    Value* constructed = nullptr;  // a flag, for a temporary made under a condition
  };

  // What an assignment, `++` or `--` did.
  struct Update {
    Value *place, *before, *after;
  };

  // Points diagnostics and new instructions at a piece of source while it lives.
  class At {
   public:
    At(FunctionLowering& lowering, clang::SourceLocation where);
    ~At();

   private:
    FunctionLowering& lowering;
    clang::SourceLocation outer;
    ir::Location outer_location;
  };

  // function.cpp
  void bind_parameters();
  void initialize_members(const clang::CXXConstructorDecl& constructor);
  void forward_to_lambda(const clang::CXXMethodDecl& invoker);
  [[noreturn]] void refuse(const std::string& text) { unit.refuse(here, text); }
  [[noreturn]] void refuse_unsupported(const clang::Stmt& construct);
  ir::Type scalar_type(QualType type) { return unit.types.scalar(type, here); }

  // statements.cpp
  Exits statement(const clang::Stmt* source);
  Exits lower_statement(const clang::Stmt& source);
  Exits scoped(llvm::function_ref<Exits()> body);
  Exits sequence(llvm::ArrayRef<const clang::Stmt*> statements);
  void declare(const clang::VarDecl& variable);
  Value* condition(const Expr& expression, const clang::Stmt* variable);
  Exits lower_if(const clang::IfStmt& source);
  Exits lower_switch(const clang::SwitchStmt& source);
  Exits lower_return(const clang::ReturnStmt& source);
  Exits lower_jump(Exit kind);
  Value* new_flag();
  Value* any_taken(Exits exits);
  JumpTarget* innermost_loop();

  // loops.cpp
  Exits serial_loop(llvm::function_ref<Value*()> test_first, llvm::function_ref<Exits()> body, Action step,
                    llvm::function_ref<Value*()> test_last = nullptr);
  void leave_loop_if(Value* leaving);
  Exits take_loop_exits(Exits exits);
  Exits range_loop(const clang::CXXForRangeStmt& source);
  Exits range_body(const clang::CXXForRangeStmt& source);
  Exits array_loop(const clang::CXXForRangeStmt& source);
  Exits visit_cell(const clang::CXXForRangeStmt& source, const clang::VarDecl& cursor, bool is_parallel);
  void parallel_loop(const clang::CXXForRangeStmt& source, const clang::VarDecl& cursor);

  // scalars.cpp
  Value* scalar(const Expr* expression);
  Value* read(const Expr* lvalue);
  Value* lower_cast(const clang::CastExpr& cast);
  Value* convert(Value* value, QualType from, QualType to);
  Value* lower_unary(const clang::UnaryOperator& source);
  Value* lower_binary(const clang::BinaryOperator& source);
  Value* choose(const clang::AbstractConditionalOperator& source,
                llvm::function_ref<Value*(const Expr*)> lower_arm);
  Value* either(Value* condition, llvm::function_ref<Value*()> yes, llvm::function_ref<Value*()> no);
  Value* arithmetic(clang::BinaryOperatorKind kind, Value* left, Value* right, QualType type);
  ir::Op op_for(clang::BinaryOperatorKind kind, QualType type);

  // assignments.cpp
  std::optional<Update> try_update(const Expr& expression);
  Update compound_update(const Expr& target, clang::BinaryOperatorKind kind, Value* operand,
                         QualType computed);

  // places.cpp
  const Expr* unwrap(const Expr* expression);
  Value* place(const Expr* expression);
  Value* named_place(const clang::ValueDecl& declaration);
  Value* member_place(Value* object, const clang::FieldDecl& member);
  Value* base_place(Value* object, const clang::CastExpr& cast);
  Value* this_object();

  // subscripts.cpp
  struct Subscripts;
  bool is_checked_subscript(const Expr& expression) const;
  Value* subscript(const Expr& source);
  Value* apply_subscripts(const Expr& expression, Subscripts& subscripts);
  Value* array_subscript(const clang::ArraySubscriptExpr& source, Subscripts& subscripts);
  Value* class_subscript(const clang::CXXOperatorCallExpr& source, Subscripts& subscripts);

  // objects.cpp
  void initialize(Value* target, QualType type, const Expr* value);
  void construct(Value* target, const Expr* expression);
  void construct_from_list(Value* target, QualType type, llvm::ArrayRef<Expr*> values, const Expr* filler);
  void call_constructor(Value* target, QualType type, const clang::CXXConstructExpr& source);
  void compare_three_way(Value* target, const clang::BinaryOperator& source);
  void reinterpret(Value* target, const clang::BuiltinBitCastExpr& source);
  Value* temporary(const Expr* value, bool outlives_expression = false);
  void discard(const Expr* expression);
  void full_expression(Action body);
  void destroy(Value* object, QualType type);
  void destroy_subobjects(Value* object, QualType type);
  void run_cleanups(const std::vector<Cleanup>& stack, size_t depth);

  // calls.cpp
  Value* call(const clang::CallExpr& source, Value* result_place = nullptr);
  Value* emit_call(const clang::FunctionDecl* callee, Value* pointer, const ir::Values& arguments,
                   QualType result);
  Value* argument(const Expr* expression);
  Value* from_constant(clang::APValue value, QualType type, Value* result_place);

  // intrinsics.cpp
  std::optional<Value*> try_builtin(const clang::CallExpr& source, unsigned builtin);
  std::optional<Value*> try_intrinsic(const clang::CallExpr& source, const clang::FunctionDecl& callee);
  Value* count_bits(ir::Op op, Value* value);
  Value* lower_structure(const clang::CallExpr& source, llvm::StringRef name);
  Value* lower_atomic(const clang::CallExpr& source, llvm::StringRef name);

  // gradients.cpp
  Value* lower_gradient_builtin(const clang::CallExpr& source, const clang::FunctionDecl& callee);
  Value* try_read_extreme(const Expr& lvalue);
  void call_closure(const Expr* closure);

  // messages.cpp
  void lower_message(const clang::CallExpr& source, Message::Kind kind);
  void lower_c_assertion_failure(const clang::CallExpr& source);
  void show(Message& message, ir::Values& values, Value* object, const DataType& type);

  Unit& unit;
  const clang::FunctionDecl& definition;
  ir::Builder b;
  Memory memory;
  bool in_parallel;
  clang::SourceLocation here;

  Value *self = nullptr, *result_place = nullptr, *returned = nullptr;
  ir::Values passed;  // the parameters as the caller gave them
  // A variable's place; for a reference, that of what it names. Null if its declaration was refused.
  llvm::DenseMap<const clang::ValueDecl*, Value*> variables;
  llvm::DenseMap<const clang::ValueDecl*, clang::FieldDecl*> captures;
  clang::FieldDecl* captured_this = nullptr;
  llvm::DenseMap<const clang::ValueDecl*, Value*> array_cursors;  // of range loops over fixed arrays
  llvm::DenseMap<const clang::OpaqueValueExpr*, Value*> opaque_values;
  Value* array_init_index = nullptr;
  // The aggregate whose braces are open, and the one that `this` means in a default member initialiser.
  Value *open_aggregate = nullptr, *default_this = nullptr;

  std::deque<JumpTarget> targets;
  std::vector<Cleanup> scope_cleanups, temporaries;
  ir::Region* expression_region = nullptr;  // where the current full expression began
};

}  // namespace tic::compiler

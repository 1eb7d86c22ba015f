#include "compiler/frontend/bodies/statements.h"

#include "compiler/frontend/bodies/loops.h"
#include "compiler/frontend/bodies/objects.h"
#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/scalars.h"
#include "compiler/frontend/bodies/switches.h"
#include "compiler/frontend/clang/attributes.h"
#include "compiler/frontend/clang/settings.h"
#include "compiler/frontend/clang/unwrap.h"

namespace tic::compiler {
using namespace clang;
using ir::Value;
namespace {

Exits lower_if(Body& body, const IfStmt& source) {
  ir::Builder& b = body.b;
  auto run = [&](bool holds) { return substatement(body, holds ? source.getThen() : source.getElse()); };
  if (source.isConsteval()) return run(source.isNegatedConsteval());
  statement(body, source.getInit());
  Value* holds = condition(body, *source.getCond(), source.getConditionVariableDeclStmt());
  if (source.isConstexpr()) return run(source.getCond()->EvaluateKnownConstInt(body.unit.ast).getBoolValue());
  if (holds->is_constant()) return run(holds->is(1));
  ir::Branch branch(b.emit(ir::Op::if_, {holds}));
  Exits exits = b.inside(branch.then(), [&] { return run(true); });
  return exits | b.inside(branch.otherwise(), [&] { return run(false); });
}

Exits lower_return(Body& body, const ReturnStmt& source) {
  if (const Expr* value = source.getRetValue(); value != nullptr && !body.jumps.is_illegal(returns)) {
    QualType type = cast<FunctionDecl>(body.owner).getReturnType();
    body.cleanups.full_expression([&] {
      type->isVoidType() ? discard(body, value) : initialize(body, body.result_place, type, value);
    });
  }
  return body.jumps.jump(returns);
}

Exits lower_statement(Body& body, const Stmt& source) {
  Cleanups& cleanups = body.cleanups;
  if (const auto* expression = dyn_cast<Expr>(&source)) {
    cleanups.full_expression([&] { discard(body, expression); });
    return 0;
  }
  switch (source.getStmtClass()) {
    case Stmt::NullStmtClass: return 0;
    case Stmt::CompoundStmtClass: {
      std::vector<const Stmt*> statements(source.child_begin(), source.child_end());
      return cleanups.scope([&] { return sequence(body, statements); });
    }
    case Stmt::DeclStmtClass:
      for (const Decl* declaration : cast<DeclStmt>(source).decls())
        if (const auto* variable = dyn_cast<VarDecl>(declaration)) declare(body, *variable);
      return 0;
    case Stmt::AttributedStmtClass: {
      const auto& attributed = cast<AttributedStmt>(source);
      if (is_marked_racy(attributed)) body.racy_loops.insert(attributed.getSubStmt());
      return statement(body, attributed.getSubStmt());
    }
    case Stmt::LabelStmtClass: return statement(body, cast<LabelStmt>(source).getSubStmt());
    case Stmt::ReturnStmtClass: return lower_return(body, cast<ReturnStmt>(source));
    case Stmt::BreakStmtClass: return body.jumps.jump(breaks);
    case Stmt::ContinueStmtClass: return body.jumps.jump(continues);
    case Stmt::IfStmtClass: return cleanups.scope([&] { return lower_if(body, cast<IfStmt>(source)); });
    case Stmt::SwitchStmtClass:
      return cleanups.scope([&] { return lower_switch(body, cast<SwitchStmt>(source)); });
    case Stmt::WhileStmtClass: return lower_loop(body, cast<WhileStmt>(source));
    case Stmt::DoStmtClass: return lower_loop(body, cast<DoStmt>(source));
    case Stmt::ForStmtClass: return cleanups.scope([&] { return lower_loop(body, cast<ForStmt>(source)); });
    case Stmt::CXXForRangeStmtClass:
      return cleanups.scope([&] { return lower_loop(body, cast<CXXForRangeStmt>(source)); });
    default: body.refuse_unsupported(source);
  }
}

bool is_copy(const VarDecl& variable) {
  const auto* call = variable.hasInit() ? dyn_cast<CXXConstructExpr>(unwrap(variable.getInit())) : nullptr;
  return call != nullptr && call->getConstructor()->isCopyOrMoveConstructor();
}

// A constant needs no local: its uses find it as they find a global.
bool needs_no_local(const ASTContext& ast, const VarDecl& variable) {
  QualType type = variable.getType();
  const Expr* value = variable.getInit();
  bool is_known =
      variable.isConstexpr() || (type->isArrayType() && value != nullptr && value->isCXX11ConstantExpr(ast));
  return is_known && (type->isReferenceType() || is_constant(ast, type)) && !type.isDestructedType() &&
         !isa<DecompositionDecl>(variable);
}

void name_variable(Body& body, Value& home, const VarDecl& variable) {
  std::vector<std::string>& names = body.unit.module.variable_names;
  if (variable.isImplicit() || variable.getIdentifier() == nullptr ||
      body.unit.is_library(variable.getLocation()) || names.size() > UINT16_MAX)
    return;
  home.name = names.size();
  names.push_back(variable.getNameAsString());
}

void name_temporary(Body& body, Value* place, const VarDecl& variable) {
  std::vector<std::string>& names = body.unit.module.indexed_names;
  body.b.emit(ir::Op::name_temporary, {body.b.load(ir::ref, place)}, {std::ssize(names)});
  names.push_back(variable.getNameAsString());
}

}  // namespace

Exits statement(Body& body, const Stmt* source) {
  if (source == nullptr) return 0;
  At at(body, source->getBeginLoc());
  size_t depth = body.jumps.depth();
  Exits exits = 0;
  // Going on after a refusal finds the later ones; the IR is then thrown away.
  if (!Unit::attempt([&] { exits = lower_statement(body, *source); })) {
    body.jumps.unwind_to(depth);
    body.cleanups.drop_temporaries();
  }
  return exits;
}

Exits substatement(Body& body, const Stmt* source) {
  return body.cleanups.scope([&] { return statement(body, source); });
}

Exits sequence(Body& body, llvm::ArrayRef<const Stmt*> statements) {
  Jumps& jumps = body.jumps;
  Exits pending = 0;
  while (pending == 0 && !statements.empty())
    pending = jumps.take_loop_exits(statement(body, statements.consume_front()));
  // Guards follow one another, so that many early exits do not nest, until a declaration's scope needs it.
  while (!statements.empty()) {
    Exits own = 0;
    body.b.when(body.b.invert(jumps.any_taken(pending)), [&] {
      while (own == 0 && !statements.empty()) {
        if (isa<DeclStmt, LabelStmt, AttributedStmt>(statements.front()))
          own = body.cleanups.scope([&] { return sequence(body, std::exchange(statements, {})); });
        else
          own = statement(body, statements.consume_front());
      }
    });
    pending = jumps.take_loop_exits(pending | own);
  }
  return pending;
}

void declare(Body& body, const VarDecl& variable) {
  At at(body, variable.getLocation());
  if (variable.hasGlobalStorage()) return body.unit.globals.declare(variable);
  auto& variables = body.names.variables;
  QualType type = variable.getType();
  Value* home = std::exchange(variables[&variable], nullptr);
  body.validate(type);
  if (holds_settings(type) && !is_copy(variable)) body.refuse(misplaced_setting);
  if (needs_no_local(body.unit.ast, variable)) {
    variables.erase(&variable);
    return;
  }
  const Expr* value = variable.getInit();
  if (type->isReferenceType()) {
    body.cleanups.full_expression([&] { home = place(body, value); });
  } else {
    if (home == nullptr) home = body.memory.allocate(type, body.here);
    variables[&variable] = home;
    name_variable(body, *home, variable);
    if (value == nullptr)
      body.memory.zero(home, type);
    else
      body.cleanups.full_expression([&] { initialize(body, home, type, value); });
    body.cleanups.add_variable(home, type);
    if (kind_of(type) == LibraryKind::temporary) name_temporary(body, home, variable);
  }
  variables[&variable] = home;
  if (const auto* decomposed = dyn_cast<DecompositionDecl>(&variable))
    for (const BindingDecl* binding : decomposed->flat_bindings())
      if (const VarDecl* holder = binding->getHoldingVar()) declare(body, *holder);
}

Value* condition(Body& body, const Expr& expression, const Stmt* variable) {
  statement(body, variable);
  Value* value = nullptr;
  body.cleanups.full_expression([&] { value = scalar(body, &expression); });
  return value;
}

}  // namespace tic::compiler

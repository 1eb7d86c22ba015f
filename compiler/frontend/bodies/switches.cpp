#include "compiler/frontend/bodies/switches.h"

#include "compiler/frontend/bodies/statements.h"

namespace tic::compiler {
using namespace clang;
using ir::Truth;
using ir::Value;
namespace {

// The statements from one label to the next. They run if the switch enters there, or if the arm before ran
// and did not jump.
struct Arm {
  Truth entered;
  bool is_default = false;
  std::vector<const Stmt*> statements;
};

// Those of a label. Other statements keep theirs.
const Stmt* without_attributes(const Stmt* source) {
  const Stmt* bare = source;
  while (const auto* attributed = dyn_cast<AttributedStmt>(bare)) bare = attributed->getSubStmt();
  return isa<SwitchCase>(bare) ? bare : source;
}

Truth matches(Body& body, ir::Word subject, const CaseStmt& label) {
  ir::Builder& b = body.b;
  auto constant = [&](const Expr* bound) {
    return b.constant(subject->type, bound->EvaluateKnownConstInt(body.unit.ast).getExtValue());
  };
  Value* low = constant(label.getLHS());
  if (label.getRHS() == nullptr) return subject == low;
  return subject - low <= constant(label.getRHS())->bits - low->bits;
}

// A variable without an initialiser stays in scope in later arms, which skip its declaration.
void allocate_ahead(Body& body, const DeclStmt& declarations) {
  for (const Decl* declaration : declarations.decls()) {
    const auto* variable = dyn_cast<VarDecl>(declaration);
    if (variable == nullptr || !variable->hasLocalStorage() || variable->getType()->isReferenceType())
      continue;
    Value* home = body.memory.allocate(variable->getType(), variable->getLocation());
    body.names.variables[variable] = home;
    body.memory.zero(home, variable->getType());
  }
}

}  // namespace

Exits lower_switch(Body& body, const SwitchStmt& source) {
  ir::Builder& b = body.b;
  statement(body, source.getInit());
  ir::Word subject(b, condition(body, *source.getCond(), source.getConditionVariableDeclStmt()));
  std::vector<const Stmt*> statements{source.getBody()};
  if (isa<CompoundStmt>(source.getBody()))
    statements.assign(source.getBody()->child_begin(), source.getBody()->child_end());

  const Truth never(b, b.truth(false));
  std::vector<Arm> arms{{never}};
  Truth any_case = never;
  for (const Stmt* each : statements) {
    each = without_attributes(each);
    if (isa<SwitchCase>(each)) arms.push_back({never});
    Arm& arm = arms.back();
    for (; isa<SwitchCase>(each); each = without_attributes(cast<SwitchCase>(each)->getSubStmt())) {
      const auto* label = dyn_cast<CaseStmt>(each);
      arm.is_default |= label == nullptr;
      if (label == nullptr) continue;
      Truth is_match = matches(body, subject, *label);
      arm.entered = arm.entered | is_match;
      any_case = any_case | is_match;
    }
    arm.statements.push_back(each);
    if (const auto* declarations = dyn_cast<DeclStmt>(each)) allocate_ahead(body, *declarations);
  }

  body.jumps.enter_switch();
  Exits exits = 0;
  Value* falls_through = never;
  for (const Arm& arm : arms) {
    Truth runs = falls_through | arm.entered;
    if (arm.is_default) runs = runs | !any_case;
    auto run_arm = [&] {
      Exits own = body.cleanups.scope([&] { return sequence(body, arm.statements); });
      exits |= own;
      return ir::Values{b.invert(body.jumps.any_taken(own))};
    };
    falls_through = b.branch(runs, run_arm, [&] { return ir::Values{b.truth(false)}; })[0];
  }
  body.jumps.leave();
  return exits & ~breaks;
}

}  // namespace tic::compiler

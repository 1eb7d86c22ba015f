#include "compiler/frontend/clang/unwrap.h"

namespace tic::compiler {
using namespace clang;

const Expr* unwrap(const Expr* expression) {
  const Expr* inner = expression->IgnoreParens();
  if (const auto* known = dyn_cast<ConstantExpr>(inner);
      known != nullptr && known->hasAPValueResult() && known->isPRValue())
    return known;
  if (const auto* full = dyn_cast<FullExpr>(inner)) return unwrap(full->getSubExpr());
  if (const auto* bound = dyn_cast<CXXBindTemporaryExpr>(inner)) return unwrap(bound->getSubExpr());
  if (const auto* substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(inner))
    return unwrap(substituted->getReplacement());
  if (const auto* indexed = dyn_cast<PackIndexingExpr>(inner)) return unwrap(indexed->getSelectedExpr());
  if (const auto* literal = dyn_cast<CompoundLiteralExpr>(inner); literal != nullptr && literal->isPRValue())
    return unwrap(literal->getInitializer());
  if (const auto* defaulted = dyn_cast<CXXDefaultArgExpr>(inner)) return unwrap(defaulted->getExpr());
  if (const auto* rewritten = dyn_cast<CXXRewrittenBinaryOperator>(inner))
    return unwrap(rewritten->getSemanticForm());
  if (const auto* list = dyn_cast<InitListExpr>(inner);
      list != nullptr && list->isSemanticForm() && list->isTransparent())
    return unwrap(list->getInit(0));
  return inner;
}

}  // namespace tic::compiler

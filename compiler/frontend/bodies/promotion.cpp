#include "compiler/frontend/bodies/promotion.h"

namespace tic::compiler {
using namespace clang;
namespace {

QualType element_of(QualType type) {
  return is_library_template(type, "vec") || is_library_template(type, "mat") ? type_argument(type, "T")
                                                                              : type;
}

bool holds_double(QualType type) { return element_of(type)->isSpecificBuiltinType(BuiltinType::Double); }

bool is_known(const Unit& unit, const Expr& expression) {
  Expr::EvalResult ignored;
  return expression.EvaluateAsRValue(ignored, unit.ast);
}

}  // namespace

void warn_of_promotion(Unit& unit, const Expr& operand, QualType to) {
  if (!holds_double(to) || holds_double(operand.getType()) || unit.is_library(operand.getExprLoc()) ||
      is_known(unit, operand))
    return;
  unit.report(DiagnosticsEngine::Warning, operand.getExprLoc(),
              "implicit promotion from '" + unit.types.spelling(operand.getType()) +
                  "' to 'double', which is slow on most GPUs and missing on some; write float constants as "
                  "'0.5f', or convert with 'double(...)'");
}

void warn_of_double_constant(Unit& unit, llvm::ArrayRef<const Expr*> operands, QualType result) {
  if (!holds_double(result)) return;
  const Expr* promoted = nullptr;
  bool has_double_constant = false;
  for (const Expr* operand : operands) {
    const Expr* written = operand->IgnoreUnlessSpelledInSource();
    if (!element_of(written->getType())->isScalarType()) continue;
    bool is_constant = is_known(unit, *written);
    if (holds_double(written->getType())) {
      if (!is_constant) return;
      has_double_constant = true;
    } else if (!is_constant && promoted == nullptr) {
      promoted = written;
    }
  }
  if (has_double_constant && promoted != nullptr) warn_of_promotion(unit, *promoted, result);
}

}  // namespace tic::compiler

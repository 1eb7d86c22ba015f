#include "compiler/frontend/bodies/subscripts.h"

#include <algorithm>

#include "compiler/frontend/bodies/arithmetic.h"
#include "compiler/frontend/bodies/places.h"
#include "compiler/frontend/bodies/scalars.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;
using ir::Value;
namespace {

struct Subscripts {
  const Expr* indexed = nullptr;
  ir::Values indices, extents;
};

// The lengths of a library class's axes, if it holds its elements packed and row-major.
std::vector<int64_t> packed_shape(QualType type) {
  if (is_library_template(type, "mat")) return {integer_argument(type, "R"), integer_argument(type, "C")};
  if (is_library_template(type, "vec")) return {integer_argument(type, "N")};
  // The standard fixes the order of the parameters, but not their names.
  if (is_std_class(type, "array"))
    return {specialization_of(type).getTemplateArgs()[1].getAsIntegral().getExtValue()};
  return {};
}

// The library's own indices are right, but for those that it takes from its caller.
bool is_users(const Body& body, const Expr& expression) {
  return !body.unit.is_library(expression.getExprLoc()) || annotation_of(&body.owner) == "indexes";
}

bool is_checked_subscript(const Body& body, const Expr& expression) {
  const auto* call = dyn_cast<CXXOperatorCallExpr>(&expression);
  return call != nullptr && is_users(body, *call) &&
         (call->getOperator() == OO_Subscript || call->getOperator() == OO_Call) &&
         !packed_shape(call->getArg(0)->getType()).empty();
}

Value* apply_subscripts(Body& body, const Expr& expression, Subscripts& subscripts);

Value* array_subscript(Body& body, const ArraySubscriptExpr& source, Subscripts& subscripts) {
  const Expr* array = source.getBase()->IgnoreParens();
  const auto* decay = dyn_cast<ImplicitCastExpr>(array);
  if (decay == nullptr || decay->getCastKind() != CK_ArrayToPointerDecay) {
    scalar(body, array);
    body.refuse("only a fixed array, a Field or an Array can be indexed in kernels");
  }
  array = decay->getSubExpr();
  body.validate(array->getType());
  const Expr* index = source.getIdx();
  Value* whole = source.getLHS() != index ? apply_subscripts(body, *array, subscripts) : nullptr;
  Value* position = convert(body, scalar(body, index), index->getType(), body.unit.ast.IntTy);
  if (whole == nullptr) whole = apply_subscripts(body, *array, subscripts);
  subscripts.indices.push_back(position);
  subscripts.extents.push_back(body.b.word(body.unit.types.elements(array->getType()).second));
  return body.memory.element(whole, array->getType(), position);
}

Value* class_subscript(Body& body, const CXXOperatorCallExpr& source, Subscripts& subscripts) {
  const Expr& object = *source.getArg(0);
  Value* element = apply_subscripts(body, object, subscripts);
  int64_t stride = body.unit.types.size_of(object.getType());
  for (auto [index, count] :
       llvm::zip(llvm::drop_begin(source.arguments()), packed_shape(object.getType()))) {
    stride /= std::max<int64_t>(count, 1);
    subscripts.indices.push_back(convert(body, scalar(body, index), index->getType(), body.unit.ast.IntTy));
    subscripts.extents.push_back(body.b.word(count));
    element = body.b.make(Op::index, ir::ref, {element, subscripts.indices.back()}, {stride, count});
  }
  return element;
}

Value* apply_subscripts(Body& body, const Expr& expression, Subscripts& subscripts) {
  const Expr* bare = expression.IgnoreParens();
  if (const auto* indexed = dyn_cast<ArraySubscriptExpr>(bare))
    return array_subscript(body, *indexed, subscripts);
  if (is_checked_subscript(body, *bare))
    return class_subscript(body, *cast<CXXOperatorCallExpr>(bare), subscripts);
  subscripts.indexed = bare;
  return place(body, bare);
}

}  // namespace

Value* try_subscript(Body& body, const Expr& expression) {
  if (!isa<ArraySubscriptExpr>(expression) && !is_checked_subscript(body, expression)) return nullptr;
  Unit& unit = body.unit;
  Subscripts subscripts;
  Value* element = apply_subscripts(body, expression, subscripts);
  auto is_inside = [](const Value* index, const Value* extent) {
    return index->is_constant() && index->bits < extent->bits;
  };
  if (unit.options.unchecked || !is_users(body, expression) ||
      std::ranges::equal(subscripts.indices, subscripts.extents, is_inside))
    return element;
  std::vector<std::string>& names = unit.module.indexed_names;
  names.push_back(unit.is_library(expression.getExprLoc()) ? body.owner.getNameAsString()
                                                           : unit.text_of(*subscripts.indexed));
  body.b.emit(Op::check_fixed, ir::joined(subscripts.indices, subscripts.extents), {std::ssize(names) - 1});
  return element;
}

}  // namespace tic::compiler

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
  return indexed_object(expression) != nullptr &&
         (isa<ArraySubscriptExpr>(expression) || is_users(body, expression));
}

Value* apply_subscripts(Body& body, const Expr& expression, Subscripts& subscripts) {
  const Expr* bare = expression.IgnoreParens();
  if (!is_checked_subscript(body, *bare)) {
    subscripts.indexed = bare;
    return place(body, bare);
  }
  const Expr& object = *indexed_object(*bare);
  QualType type = Types::array_type_of(object);
  body.validate(type);
  const auto* plain = dyn_cast<ArraySubscriptExpr>(bare);
  bool index_is_first = plain != nullptr && plain->getLHS() == plain->getIdx();
  Value* element = index_is_first ? nullptr : apply_subscripts(body, object, subscripts);
  std::vector<Index> indices = indices_of(body, *bare);
  if (index_is_first) element = apply_subscripts(body, object, subscripts);
  int64_t stride = body.unit.types.size_of(type);
  for (auto [index, length] : indices) {
    stride /= std::max<int64_t>(length, 1);
    subscripts.indices.push_back(index);
    subscripts.extents.push_back(body.b.word(length));
    element = plain != nullptr ? body.memory.element(element, type, index)
                               : body.b.make(Op::index, ir::ref, {element, index}, {stride, length});
  }
  return element;
}

}  // namespace

const Expr* indexed_object(const Expr& expression) {
  if (const auto* plain = dyn_cast<ArraySubscriptExpr>(&expression)) {
    const auto* decay = dyn_cast<ImplicitCastExpr>(plain->getBase()->IgnoreParens());
    return decay != nullptr && decay->getCastKind() == CK_ArrayToPointerDecay ? decay->getSubExpr() : nullptr;
  }
  const auto* call = dyn_cast<CXXOperatorCallExpr>(&expression);
  bool is_packed = call != nullptr &&
                   (call->getOperator() == OO_Subscript || call->getOperator() == OO_Call) &&
                   !packed_shape(call->getArg(0)->getType()).empty();
  return is_packed ? call->getArg(0) : nullptr;
}

Value* index_of(Body& body, const Expr* index) {
  return convert(body, scalar(body, index), index->getType(), body.unit.ast.IntTy);
}

std::vector<Index> indices_of(Body& body, const Expr& expression) {
  QualType type = Types::array_type_of(*indexed_object(expression));
  body.validate(type);
  if (const auto* plain = dyn_cast<ArraySubscriptExpr>(&expression))
    return {{index_of(body, plain->getIdx()), body.unit.types.elements(type).second}};
  std::vector<Index> indices;
  for (auto [index, length] :
       llvm::zip(llvm::drop_begin(cast<CallExpr>(expression).arguments()), packed_shape(type)))
    indices.push_back({index_of(body, index), length});
  return indices;
}

void check_indices(Body& body, const Expr& source, const Expr* indexed, const ir::Values& indices,
                   const ir::Values& extents) {
  Unit& unit = body.unit;
  auto is_inside = [](const Value* index, const Value* extent) {
    return index->is_constant() && extent->is_constant() && index->bits < extent->bits;
  };
  if (unit.options.unchecked || std::ranges::equal(indices, extents, is_inside)) return;
  std::vector<std::string>& names = unit.module.indexed_names;
  names.push_back(unit.is_library(source.getExprLoc()) ? body.owner.getNameAsString()
                                                       : unit.text_of(*indexed));
  body.b.emit(Op::check_fixed, ir::joined(indices, extents), {std::ssize(names) - 1});
}

Value* try_subscript(Body& body, const Expr& expression) {
  if (!is_checked_subscript(body, expression)) return nullptr;
  Subscripts subscripts;
  Value* element = apply_subscripts(body, expression, subscripts);
  if (is_users(body, expression))
    check_indices(body, expression, subscripts.indexed, subscripts.indices, subscripts.extents);
  return element;
}

}  // namespace tic::compiler

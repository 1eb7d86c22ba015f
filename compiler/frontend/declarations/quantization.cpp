#include "compiler/frontend/declarations/quantization.h"

#include "compiler/frontend/unit.h"
#include "ir/text/text.h"

namespace tic::compiler {
using namespace clang;
using Kind = ir::Quantization::Kind;
namespace {

constexpr int word_bits = 32;
constexpr size_t max_scalars = 64;
// Within these, each step and its reciprocal are normal floats.
constexpr float least_range = 1e-20F, most_range = 1e20F;

// Empty if there is none.
std::string fault_of(const ir::Quantization& code, const ir::Field& field) {
  const std::string name = "'" + field.name + "'", bits = std::to_string(code.bits);
  if (field.scalars.empty() || field.scalars.size() > max_scalars)
    return "a quantised element has from 1 to " + std::to_string(max_scalars) + " scalars; split " + name;
  const ir::Type type = field.scalars[0].second;
  bool is_for_floats = code.kind == Kind::fixed || code.kind == Kind::real;
  if (type == ir::f16)
    return name + " has f16s, which take no code; make them floats, and use 'fixed' or 'real'";
  if (is_for_floats && type != ir::f32 && type != ir::f64)
    return "'fixed' and 'real' store floats and doubles, which " + name +
           " lacks; integers take 'natural' or 'integer'";
  if (!is_for_floats && type.is_float())
    return "'natural' and 'integer' store integers, but " + name + " has floats; use 'fixed' or 'real'";
  if (type.is_bool() && (code.kind != Kind::natural || code.bits != 1)) return "a bool takes 'natural<1>'";
  if (code.kind == Kind::real && (code.exponent < 2 || code.exponent > 8 || code.bits < code.exponent + 2 ||
                                  code.bits > code.exponent + 24))
    return "a 'real' has from 2 to 8 bits of exponent, and from 1 to 23 of fraction";
  if (code.bits > word_bits) return bits + " bits do not fit a word, which has 32";
  if (!type.is_bool() && code.bits > type.bits())
    return bits + " bits do not fit the type of " + name + ", which has " + std::to_string(type.bits());
  if (int least = code.kind == Kind::fixed ? 2 : 1; code.bits < least)
    return "this needs at least " + std::to_string(least) + (least == 1 ? " bit" : " bits");
  if (code.kind == Kind::fixed && !(code.range >= least_range && code.range <= most_range))
    return "the range of a 'fixed' is from 1e-20 to 1e20";
  return "";
}

bool has_struct(const DataType& type) {
  return type.kind == DataType::Kind::structure || (!type.parts.empty() && has_struct(type.parts[0]));
}

}  // namespace

const CallExpr* quantizing_call(const Expr& argument) {
  const auto* call = dyn_cast<CallExpr>(argument.IgnoreUnlessSpelledInSource()->IgnoreParenImpCasts());
  return call != nullptr && call->getDirectCallee() != nullptr &&
                 annotation_of(call->getDirectCallee()) == "quantize"
             ? call
             : nullptr;
}

ir::Quantization read_quantization(Unit& unit, const CallExpr& call, const ir::Field& field) {
  const auto& given =
      cast<ClassTemplateSpecializationDecl>(call.getType()->getAsCXXRecordDecl())->getTemplateArgs();
  auto number = [&](unsigned position) {
    return static_cast<int>(given[position].getAsIntegral().getExtValue());
  };
  ir::Quantization code{.kind = static_cast<Kind>(number(0)), .bits = number(1), .exponent = number(2)};
  if (code.kind == Kind::fixed) {
    APValue range;
    if (!call.getArg(1)->isCXX11ConstantExpr(unit.ast, &range))
      unit.refuse(call.getArg(1)->getExprLoc(), "the range of a 'fixed' must be known at compile time");
    code.range = range.getFloat().convertToFloat();
  }
  if (has_struct(unit.module.field_types.at(static_cast<int>(&field - unit.module.fields.data()))))
    unit.refuse(
        call.getExprLoc(),
        "'" + field.name + "' holds structs, whose members need codes of their own; make a field of each");
  if (std::string fault = fault_of(code, field); !fault.empty()) unit.refuse(call.getExprLoc(), fault);
  return code;
}

}  // namespace tic::compiler

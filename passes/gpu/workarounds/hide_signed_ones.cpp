#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/workarounds/veil.h"

namespace tic::passes {
using namespace ir;
namespace {

// A driver's constants have no type, so an integer with these bits counts too.
uint64_t bits_of_one(Type type) {
  return type.bytes() == 8 ? 0x3ff0'0000'0000'0000 : type.bytes() == 4 ? 0x3f80'0000 : 0x3c00;
}

bool is_at_risk(const Value& arm, const Value& other) {
  // Halves are chosen as such only under --fast-math, where a zero has either sign.
  if (!arm.is_constant() || arm.type.bytes() < 2 || arm.type == f16) return false;
  const uint64_t one = bits_of_one(arm.type), sign = arm.type.sign_bit();
  return arm.is(sign | one) || (arm.is(one) && other.is(sign));
}

}  // namespace

bool hide_signed_ones(Function& function) {
  if (function.kind != FunctionKind::task) return false;
  Veil veil(function);
  expand_each(function, [&](Rewriter& b, Instruction& each) {
    auto hide = [&](Value*& yes, Value*& no) {
      if (is_at_risk(*yes, *no)) yes = veil.cover(b, yes);
      if (is_at_risk(*no, *yes)) no = veil.cover(b, no);
    };
    if (each.op == Op::select) hide(each.if_true(), each.if_false());
    if (each.op == Op::if_)
      for (size_t k = 0; k < each.results.size(); ++k)
        hide(Branch(each).then().yields[k], Branch(each).otherwise().yields[k]);
    return false;
  });
  return veil.finish();
}

}  // namespace tic::passes

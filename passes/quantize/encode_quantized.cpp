#include "ir/activity.h"
#include "passes/analysis/place.h"
#include "passes/quantize/codes.h"
#include "passes/quantize/quantize.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

bool encode_access(Rewriter& b, Instruction& access) {
  if (!is_place_access(access)) return false;
  Place place = accessed_place(access);
  const Field* field = field_of(place, b.function.module);
  if (field == nullptr || !field->quantization) return false;
  const Quantization& code = *field->quantization;
  Type held = code_type(place.type);
  if (access.op == Op::store) {
    b.store(access.reference(), encode(b, code, access.value()));
    return true;
  }
  auto change = [&](Value* bits) {
    return encode(b, code, updated_value(b, access, decode(b, code, bits, place.type)));
  };
  Value* old =
      access.op == Op::load ? b.load(held, access.reference()) : b.update(held, access.reference(), change);
  b.replace(access, {decode(b, code, old, place.type)});
  return true;
}

}  // namespace

bool encode_quantized(Module& module) {
  if (std::ranges::none_of(module.fields, [](const Field& field) { return field.quantization.has_value(); }))
    return false;
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    expand_each(*kernel, encode_access);
  }
  for (Field& field : module.fields)
    for (auto& [offset, type] : field.scalars) type = field.quantization ? code_type(type) : type;
  return true;
}

}  // namespace tic::passes

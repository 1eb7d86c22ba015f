// Constants, arithmetic and the values that the device supplies.
#include <spirv/unified1/GLSL.std.450.h>

#include <bit>
#include <cmath>

#include "codegen/op_map.h"
#include "codegen/spirv/task_emitter.h"
#include "ir/halves.h"

namespace tic::codegen {
using ir::Op;
namespace {

constexpr OpMapping<spv::Op> on_bools[] = {{Op::and_, spv::OpLogicalAnd},
                                           {Op::or_, spv::OpLogicalOr},
                                           {Op::xor_, spv::OpLogicalNotEqual},
                                           {Op::eq, spv::OpLogicalEqual},
                                           {Op::ne, spv::OpLogicalNotEqual}};
constexpr OpMapping<spv::Op> plain_ops[] = {{Op::add, spv::OpIAdd},
                                            {Op::sub, spv::OpISub},
                                            {Op::mul, spv::OpIMul},
                                            {Op::sdiv, spv::OpSDiv},
                                            {Op::udiv, spv::OpUDiv},
                                            {Op::urem, spv::OpUMod},
                                            {Op::and_, spv::OpBitwiseAnd},
                                            {Op::or_, spv::OpBitwiseOr},
                                            {Op::xor_, spv::OpBitwiseXor},
                                            {Op::shl, spv::OpShiftLeftLogical},
                                            {Op::lshr, spv::OpShiftRightLogical},
                                            {Op::ashr, spv::OpShiftRightArithmetic},
                                            {Op::popcount, spv::OpBitCount},
                                            {Op::eq, spv::OpIEqual},
                                            {Op::ne, spv::OpINotEqual},
                                            {Op::slt, spv::OpSLessThan},
                                            {Op::sle, spv::OpSLessThanEqual},
                                            {Op::ult, spv::OpULessThan},
                                            {Op::ule, spv::OpULessThanEqual},
                                            {Op::fadd, spv::OpFAdd},
                                            {Op::fsub, spv::OpFSub},
                                            {Op::fmul, spv::OpFMul},
                                            {Op::fdiv, spv::OpFDiv},
                                            {Op::fneg, spv::OpFNegate},
                                            {Op::feq, spv::OpFOrdEqual},
                                            {Op::fne, spv::OpFUnordNotEqual},
                                            {Op::flt, spv::OpFOrdLessThan},
                                            {Op::fle, spv::OpFOrdLessThanEqual},
                                            {Op::trunc, spv::OpUConvert},
                                            {Op::zext, spv::OpUConvert},
                                            {Op::bitcast, spv::OpBitcast},
                                            {Op::fconvert, spv::OpFConvert},
                                            {Op::stof, spv::OpConvertSToF},
                                            {Op::utof, spv::OpConvertUToF},
                                            {Op::ftos, spv::OpConvertFToS},
                                            {Op::ftou, spv::OpConvertFToU},
                                            {Op::select, spv::OpSelect}};
constexpr OpMapping<GLSLstd450> glsl_ops[] = {
    {Op::smin, GLSLstd450SMin},      {Op::smax, GLSLstd450SMax},        {Op::umin, GLSLstd450UMin},
    {Op::umax, GLSLstd450UMax},      {Op::fabs, GLSLstd450FAbs},        {Op::sqrt, GLSLstd450Sqrt},
    {Op::floor, GLSLstd450Floor},    {Op::ceil, GLSLstd450Ceil},        {Op::ftrunc, GLSLstd450Trunc},
    {Op::rint, GLSLstd450RoundEven}, {Op::fmin, GLSLstd450FMin},        {Op::fmax, GLSLstd450FMax},
    {Op::sin, GLSLstd450Sin},        {Op::cos, GLSLstd450Cos},          {Op::exp2, GLSLstd450Exp2},
    {Op::log2, GLSLstd450Log2},      {Op::rsqrt, GLSLstd450InverseSqrt}};
constexpr OpMapping<spv::BuiltIn> built_in_ops[] = {
    {Op::group_id, spv::BuiltInWorkgroupId},
    {Op::local_id, spv::BuiltInLocalInvocationId},
    {Op::subgroup_id, spv::BuiltInSubgroupId},
    {Op::subgroup_lane, spv::BuiltInSubgroupLocalInvocationId},
    {Op::subgroup_count, spv::BuiltInNumSubgroups}};
constexpr OpMapping<spv::Op> subgroup_ops[] = {
    {Op::add, spv::OpGroupNonUniformIAdd},        {Op::mul, spv::OpGroupNonUniformIMul},
    {Op::and_, spv::OpGroupNonUniformBitwiseAnd}, {Op::or_, spv::OpGroupNonUniformBitwiseOr},
    {Op::xor_, spv::OpGroupNonUniformBitwiseXor}, {Op::smin, spv::OpGroupNonUniformSMin},
    {Op::smax, spv::OpGroupNonUniformSMax},       {Op::umin, spv::OpGroupNonUniformUMin},
    {Op::umax, spv::OpGroupNonUniformUMax},       {Op::fadd, spv::OpGroupNonUniformFAdd},
    {Op::fmul, spv::OpGroupNonUniformFMul},       {Op::fmin, spv::OpGroupNonUniformFMin},
    {Op::fmax, spv::OpGroupNonUniformFMax}};

// Shading languages have no literal for infinity or NaN, and their compilers may flush a subnormal one or
// drop the sign of zero.
bool has_literal(const ir::Value& constant) {
  if (!constant.type.is_float() || constant.bits == 0) return true;
  if (constant.type == ir::f64) return std::isnormal(std::bit_cast<double>(constant.bits));
  return std::isnormal(std::bit_cast<float>(static_cast<uint32_t>(constant.bits)));
}

}  // namespace

Id TaskEmitter::get(const ir::Value* value) {
  if (!value->is_constant()) return ids[value->id];
  if (!dialect || has_literal(*value)) return w.constant(value->type, value->bits);
  Words words{w.constant(ir::i32, value->bits)};
  if (value->type == ir::f64) words.push_back(w.constant(ir::i32, value->bits >> 32));
  return w.make_at_entry([&] { return from_words(value->type, words); });
}

// SPIRV-Cross has no translation for a cast between a double and two words.
Id TaskEmitter::from_words(ir::Type type, const Words& words) {
  if (type == ir::i32) return words[0];
  Id bits = words.size() == 1 ? words[0] : w.make(spv::OpCompositeConstruct, pair_type(), words);
  if (dialect && type == ir::f64) return w.make_glsl(GLSLstd450PackDouble2x32, w.type(type), {bits});
  return w.make(spv::OpBitcast, w.type(type), {bits});
}

Words TaskEmitter::to_words(ir::Type type, Id value) {
  if (type.bytes() == 4) return {type == ir::i32 ? value : w.make(spv::OpBitcast, word_type(), {value})};
  Id pair = dialect && type == ir::f64 ? w.make_glsl(GLSLstd450UnpackDouble2x32, pair_type(), {value})
                                       : w.make(spv::OpBitcast, pair_type(), {value});
  return {w.make(spv::OpCompositeExtract, word_type(), {pair, 0}),
          w.make(spv::OpCompositeExtract, word_type(), {pair, 1})};
}

Id TaskEmitter::emit_pure(const ir::Instruction& instruction, const Words& x) {
  Id id = emit_operation(instruction, x);
  // Without NoContraction, or `precise` in source text, a driver may reassociate, fuse, drop a conversion
  // and its reverse, or invert a comparison. For Metal, SPIRV-Cross would turn each such op into an
  // unoptimised call that loses the sign of zero.
  bool is_at_risk = dialect != Dialect::msl && instruction.has_any(ir::takes_floats);
  if (is_at_risk && instruction.mode != ir::FloatMode::fast) w.decorate(id, {spv::DecorationNoContraction});
  return id;
}

Id TaskEmitter::emit_operation(const ir::Instruction& instruction, const Words& x) {
  Op op = instruction.op;
  ir::Type result = instruction.result()->type;
  Id type = w.type(result);
  if (result == ir::f16) w.capabilities.insert(spv::CapabilityFloat16);
  if (result == ir::i8) w.capabilities.insert(spv::CapabilityInt8);
  if (result == ir::i16) w.capabilities.insert(spv::CapabilityInt16);
  if (auto axis = rows.axis_given_by(instruction)) return built_in(spv::BuiltInLocalInvocationId, *axis);
  if (op == Op::local_id && rows.count() != 1) return built_in(spv::BuiltInLocalInvocationIndex);
  if (auto which = mapped(built_in_ops, op)) return built_in(*which);
  if (const ir::Instruction* product = fused.product_in(instruction))
    return multiply_add(instruction, *product);
  if (std::optional<Id> same_bits = reinterpret_half(instruction)) return *same_bits;
  ir::Type source = instruction.operands.front()->type;
  if (source.is_bool()) {
    if (op == Op::zext)
      return w.make(spv::OpSelect, type, {x[0], w.constant(result, 1), w.constant(result, 0)});
    // Mesa 22.3's GLSL drops one side of `&&` or `||` if the two differ only in the upper word of a constant.
    if (dialect && (op == Op::and_ || op == Op::or_) && w.capabilities.contains(spv::CapabilityInt64)) {
      Id both = w.make(spv::OpCompositeConstruct, w.type(spv::OpTypeVector, {type, 2}), x);
      return w.make(op == Op::and_ ? spv::OpAll : spv::OpAny, type, {both});
    }
    if (auto logical = mapped(on_bools, op)) return w.make(*logical, type, x);
  }
  if (op == Op::low_word || op == Op::high_word) return to_words(source, x[0])[op == Op::low_word ? 0 : 1];
  if (op == Op::subgroup_total) return subgroup_total(instruction.combiner(), result, x[0]);
  // Mesa's GLSL compiler takes only 32-bit shift counts.
  if (dialect && result == ir::i64 && instruction.has_any(ir::shifts))
    return apply(op, result, {x[0], w.make(spv::OpUConvert, word_type(), {x[1]})});
  return apply(op, result, x);
}

// Between a word and a half there is no need to go through a float, but drivers do not see that.
std::optional<Id> TaskEmitter::reinterpret_half(const ir::Instruction& conversion) {
  auto two_halves = [&] { return w.type(spv::OpTypeVector, {w.type(ir::f16), 2}); };
  if (const ir::Value* half = half_packed_by(conversion))
    return w.make(spv::OpBitcast, word_type(),
                  {w.make(spv::OpCompositeConstruct, two_halves(), {get(half), w.constant(ir::f16, 0)})});
  if (conversion.op != Op::fconvert || conversion.result()->type != ir::f16) return std::nullopt;
  const ir::Instruction* unpacking = conversion.operand()->made_by(Op::from_half);
  if (unpacking == nullptr) return std::nullopt;
  return w.make(spv::OpCompositeExtract, w.type(ir::f16),
                {w.make(spv::OpBitcast, two_halves(), {get(unpacking->operand())}), 0});
}

Id TaskEmitter::apply(Op op, ir::Type result, const Words& x) {
  Id type = w.type(result);
  if (auto plain = mapped(plain_ops, op)) return w.make(*plain, type, x);
  if (auto glsl = mapped(glsl_ops, op)) return w.make_glsl(*glsl, type, x);
  switch (op) {
    case Op::clz: return w.make(spv::OpISub, type, {w.word(31), w.make_glsl(GLSLstd450FindUMsb, type, x)});
    // Mesa 22.3 compares the result of OpSConvert with a constant as if it were unsigned.
    case Op::sext: return from_words(result, {x[0], apply(Op::ashr, ir::i32, {x[0], w.word(31)})});
    case Op::from_half:
      return w.make(spv::OpCompositeExtract, type,
                    {w.make_glsl(GLSLstd450UnpackHalf2x16, float_pair_type(), x), 0});
    case Op::to_half:
      return w.make_glsl(
          GLSLstd450PackHalf2x16, type,
          {w.make(spv::OpCompositeConstruct, float_pair_type(), {x[0], w.constant(ir::f32, 0)})});
    default: cannot_emit(op);
  }
}

Id TaskEmitter::multiply_add(const ir::Instruction& sum, const ir::Instruction& product) {
  Id type = w.type(sum.result()->type);
  bool product_is_first = sum.left() == product.result();
  Words x{get(product.left()), get(product.right()), get(product_is_first ? sum.right() : sum.left())};
  if (sum.op == Op::fsub) {
    Id& subtracted = x[product_is_first ? 2 : 0];
    subtracted = w.make(spv::OpFNegate, type, {subtracted});
    w.decorate(subtracted, {spv::DecorationNoContraction});
  }
  return w.make_glsl(GLSLstd450Fma, type, x);
}

Id TaskEmitter::built_in(spv::BuiltIn which, uint32_t axis) {
  bool has_axes = which == spv::BuiltInWorkgroupId || which == spv::BuiltInLocalInvocationId;
  if (!has_axes && which != spv::BuiltInLocalInvocationIndex)
    w.capabilities.insert(spv::CapabilityGroupNonUniform);
  Id type = has_axes ? w.type(spv::OpTypeVector, {word_type(), 3}) : word_type();
  Id& variable = built_ins[which];
  if (variable == 0) {
    variable = w.variable(spv::StorageClassInput, type);
    w.decorate(variable, {spv::DecorationBuiltIn, which});
  }
  Id value = w.make(spv::OpLoad, type, {variable});
  return has_axes ? w.make(spv::OpCompositeExtract, word_type(), {value, axis}) : value;
}

Id TaskEmitter::subgroup_total(Op op, ir::Type type, Id value) {
  auto combine = mapped(subgroup_ops, op);
  if (!combine || type.bits() != 32) cannot_emit(Op::subgroup_total);
  w.capabilities.insert({spv::CapabilityGroupNonUniform, spv::CapabilityGroupNonUniformArithmetic});
  return w.make(*combine, w.type(type), {w.word(spv::ScopeSubgroup), spv::GroupOperationReduce, value});
}

}  // namespace tic::codegen

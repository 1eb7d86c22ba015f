#include "codegen/llvm/function_emitter.h"

#include <llvm/IR/MDBuilder.h>

#include <stdexcept>

#include "codegen/llvm/kernel_attribute.h"
#include "codegen/op_map.h"
#include "ir/activity.h"
#include "ir/views.h"

namespace tic::codegen {
using ir::Op;
namespace {

using llvm::AtomicRMWInst, llvm::CmpInst, llvm::Instruction;
namespace Intrinsic = llvm::Intrinsic;

constexpr OpMapping<Instruction::BinaryOps> binary_ops[] = {
    {Op::add, Instruction::Add},   {Op::sub, Instruction::Sub},   {Op::mul, Instruction::Mul},
    {Op::sdiv, Instruction::SDiv}, {Op::udiv, Instruction::UDiv}, {Op::srem, Instruction::SRem},
    {Op::urem, Instruction::URem}, {Op::and_, Instruction::And},  {Op::or_, Instruction::Or},
    {Op::xor_, Instruction::Xor},  {Op::shl, Instruction::Shl},   {Op::lshr, Instruction::LShr},
    {Op::ashr, Instruction::AShr}, {Op::fadd, Instruction::FAdd}, {Op::fsub, Instruction::FSub},
    {Op::fmul, Instruction::FMul}, {Op::fdiv, Instruction::FDiv}};
constexpr OpMapping<CmpInst::Predicate> comparisons[] = {
    {Op::eq, CmpInst::ICMP_EQ},   {Op::ne, CmpInst::ICMP_NE},   {Op::slt, CmpInst::ICMP_SLT},
    {Op::sle, CmpInst::ICMP_SLE}, {Op::ult, CmpInst::ICMP_ULT}, {Op::ule, CmpInst::ICMP_ULE},
    {Op::feq, CmpInst::FCMP_OEQ}, {Op::fne, CmpInst::FCMP_UNE}, {Op::flt, CmpInst::FCMP_OLT},
    {Op::fle, CmpInst::FCMP_OLE}};
constexpr OpMapping<Instruction::CastOps> casts[] = {
    {Op::trunc, Instruction::Trunc},     {Op::zext, Instruction::ZExt},   {Op::sext, Instruction::SExt},
    {Op::bitcast, Instruction::BitCast}, {Op::stof, Instruction::SIToFP}, {Op::utof, Instruction::UIToFP},
    {Op::ftos, Instruction::FPToSI},     {Op::ftou, Instruction::FPToUI}};
constexpr OpMapping<Intrinsic::ID> intrinsics[] = {
    {Op::smin, Intrinsic::smin},    {Op::smax, Intrinsic::smax},      {Op::umin, Intrinsic::umin},
    {Op::umax, Intrinsic::umax},    {Op::popcount, Intrinsic::ctpop}, {Op::fabs, Intrinsic::fabs},
    {Op::sqrt, Intrinsic::sqrt},    {Op::floor, Intrinsic::floor},    {Op::ceil, Intrinsic::ceil},
    {Op::ftrunc, Intrinsic::trunc}, {Op::rint, Intrinsic::roundeven}};
constexpr OpMapping<AtomicRMWInst::BinOp> atomic_ops[] = {
    {Op::add, AtomicRMWInst::Add},     {Op::sub, AtomicRMWInst::Sub},   {Op::and_, AtomicRMWInst::And},
    {Op::or_, AtomicRMWInst::Or},      {Op::xor_, AtomicRMWInst::Xor},  {Op::smin, AtomicRMWInst::Min},
    {Op::smax, AtomicRMWInst::Max},    {Op::umin, AtomicRMWInst::UMin}, {Op::umax, AtomicRMWInst::UMax},
    {Op::second, AtomicRMWInst::Xchg}, {Op::fadd, AtomicRMWInst::FAdd}};

// In instructions, roughly as LLVM will see them.
constexpr int64_t max_whole_function = 6000, max_stretch = 1000, min_stretch = 100;

int64_t length_of(const ir::Region& region);

int64_t length_of(const ir::Instruction& instruction) {
  // Without a masked access or a gather, each lane gets a branch and an access.
  constexpr int64_t by_lanes = 12, branch = 4;
  auto is_vector = [](const ir::Value* value) { return value->type.is_vector(); };
  if (instruction.has_any(ir::reads | ir::writes) && llvm::any_of(instruction.operands, is_vector))
    return by_lanes;
  int64_t length = 1;
  for (const ir::Region& inner : instruction.regions) length += branch + length_of(inner);
  return length;
}

int64_t length_of(const ir::Region& region) {
  int64_t length = 0;
  for (const ir::Instruction* instruction : region.body) length += length_of(*instruction);
  return length;
}

[[noreturn]] void cannot_emit(Op op) {
  throw std::logic_error("this LLVM target cannot emit " + std::string(ir::info(op).name));
}

// LLVM 22 takes min(a, min(x, a)) for the inner one, which is wrong for a NaN. A fence emits nothing.
llvm::Value* choose(llvm::IRBuilder<>& b, llvm::Value* condition, llvm::Value* yes, llvm::Value* no) {
  llvm::Value* chosen = b.CreateSelect(condition, yes, no);
  const auto* test = llvm::dyn_cast<llvm::FCmpInst>(condition);
  bool is_extreme = test != nullptr && !test->hasNoSignedZeros() &&
                    llvm::is_contained(test->operand_values(), yes) &&
                    llvm::is_contained(test->operand_values(), no);
  return is_extreme ? b.CreateArithmeticFence(chosen, chosen->getType()) : chosen;
}

}  // namespace

FunctionEmitter::FunctionEmitter(const ir::Function& source, llvm::Function& target, AtomicStyle atomics)
    : source(source),
      target(target),
      b(target.getContext()),
      entry(target.getContext()),
      atomics(atomics),
      values(source.value_count()) {
  llvm::BasicBlock* first = new_block();
  llvm::BasicBlock* body = new_block();
  entry.SetInsertPoint(llvm::BranchInst::Create(body, first));
  b.SetInsertPoint(body);
}

void FunctionEmitter::emit_body() {
  note_function(source);
  target.addFnAttr(kernel_attribute, source.name);
  emit(source.body);
  emit_results(get(source.body.yields));
  b.CreateRetVoid();
}

void FunctionEmitter::emit_body_in_parts() {
  cuts_stretches = length_of(source.body) > max_whole_function;
  emit_body();
  move_out(target, stretches);
}

llvm::BasicBlock* FunctionEmitter::new_block() {
  return llvm::BasicBlock::Create(target.getContext(), "", &target);
}

llvm::Type* FunctionEmitter::type_of(ir::Type type) {
  llvm::Type* scalar = b.getIntNTy(type.bits());
  if (type.is_float()) scalar = type.bytes() == 4 ? b.getFloatTy() : b.getDoubleTy();
  return type.is_vector() ? llvm::FixedVectorType::get(scalar, type.lanes) : scalar;
}

llvm::Value* FunctionEmitter::get(const ir::Value* value) {
  if (!value->is_constant()) return values[value->id];
  llvm::Type* type = type_of(value->type);
  llvm::APInt bits(value->type.bits(), value->bits);
  if (!value->type.is_float()) return llvm::ConstantInt::get(type, bits);
  return llvm::ConstantFP::get(type, llvm::APFloat(type->getScalarType()->getFltSemantics(), bits));
}

FunctionEmitter::Operands FunctionEmitter::get(const ir::Values& list) {
  Operands emitted;
  emitted.reserve(list.size());
  for (const ir::Value* value : list) emitted.push_back(get(value));
  return emitted;
}

llvm::Value* FunctionEmitter::allocate_local(int64_t bytes, llvm::Align alignment) {
  llvm::AllocaInst* memory = entry.CreateAlloca(llvm::ArrayType::get(b.getInt8Ty(), bytes));
  memory->setAlignment(alignment);
  return memory;
}

// Exits stay in the function of their loop, and so does an instruction too long for one stretch.
void FunctionEmitter::emit(const ir::Region& region) {
  if (!cuts_stretches) return emit_in_order(region.body);
  for (std::span rest(region.body); !rest.empty();) {
    size_t count = 0;
    int64_t length = 0;
    for (; count < rest.size() && rest[count]->op != Op::break_if; ++count) {
      int64_t longer = length + length_of(*rest[count]);
      if (longer > max_stretch) break;
      length = longer;
    }
    std::span taken = rest.first(std::max<size_t>(count, 1));
    if (length < min_stretch)
      emit_in_order(taken);
    else
      emit_stretch(taken);
    rest = rest.subspan(taken.size());
  }
}

void FunctionEmitter::emit_stretch(std::span<ir::Instruction* const> instructions) {
  auto begin_block = [&] {
    llvm::BasicBlock* block = new_block();
    b.CreateBr(block);
    b.SetInsertPoint(block);
    return block;
  };
  llvm::BasicBlock* first = begin_block();
  cuts_stretches = false;
  emit_in_order(instructions);
  cuts_stretches = true;
  stretches.push_back({.first = first, .last = b.GetInsertBlock(), .next = begin_block()});
}

void FunctionEmitter::emit_in_order(std::span<ir::Instruction* const> instructions) {
  for (const ir::Instruction* instruction : instructions) {
    llvm::FastMathFlags flags;
    // Never "no NaNs" or "no infinities": those would make a stray NaN undefined behaviour.
    flags.setAllowContract(instruction->mode != ir::FloatMode::precise);
    if (instruction->mode == ir::FloatMode::fast) {
      flags.setAllowReassoc();
      flags.setAllowReciprocal();
      flags.setApproxFunc();
      flags.setNoSignedZeros();
    }
    b.setFastMathFlags(flags);
    emit_instruction(*instruction, get(instruction->operands));
  }
}

void FunctionEmitter::emit_common(const ir::Instruction& instruction, const Operands& x) {
  if (instruction.has_any(ir::pure))
    define(instruction.result(), emit_pure(instruction.op, instruction.result()->type, x));
  else if (instruction.op == Op::write)
    emit_access(instruction, x);
  else if (instruction.op == Op::read || instruction.op == Op::rmw || instruction.op == Op::rmw_cas)
    define(instruction.result(), emit_access(instruction, x));
  else
    emit_control(instruction, x);
}

llvm::Value* FunctionEmitter::emit_pure(Op op, ir::Type result, const Operands& x) {
  llvm::Type* type = type_of(result);
  if (auto binary = mapped(binary_ops, op)) return b.CreateBinOp(*binary, x[0], x[1]);
  if (auto test = mapped(comparisons, op)) return b.CreateCmp(*test, x[0], x[1]);
  if (auto cast = mapped(casts, op)) return b.CreateCast(*cast, x[0], type);
  if (auto intrinsic = mapped(intrinsics, op)) return b.CreateIntrinsic(type, *intrinsic, x);
  switch (op) {
    case Op::clz: return b.CreateIntrinsic(type, Intrinsic::ctlz, {x[0], b.getFalse()});
    case Op::fmin: return choose(b, b.CreateFCmpOLT(x[1], x[0]), x[1], x[0]);
    case Op::fmax: return choose(b, b.CreateFCmpOLT(x[0], x[1]), x[1], x[0]);
    case Op::fneg: return b.CreateFNeg(x[0]);
    case Op::fconvert: {
      // LLVM would compare the double in place of the float, which is wrong if that is flushed.
      llvm::Value* converted = b.CreateFPCast(x[0], type);
      return source.module.target.flushes_subnormals != 0 ? b.CreateArithmeticFence(converted, type)
                                                          : converted;
    }
    // LLVM would drop a product with a 1 that it could see.
    case Op::flush: return b.CreateFMul(x[0], b.CreateArithmeticFence(llvm::ConstantFP::get(type, 1), type));
    // The fences keep LLVM from joining these to other ops, for which it would call a library.
    case Op::from_half: {
      llvm::Value* half = b.CreateBitCast(x[0], type->getWithNewType(b.getHalfTy()));
      return b.CreateArithmeticFence(b.CreateFPExt(half, type), type);
    }
    case Op::to_half: {
      llvm::Value* fenced = b.CreateArithmeticFence(x[0], x[0]->getType());
      return b.CreateBitCast(b.CreateFPTrunc(fenced, type->getWithNewType(b.getHalfTy())), type);
    }
    case Op::select: return choose(b, x[0], x[1], x[2]);
    case Op::low_word:
    case Op::high_word: {
      llvm::Value* bits = b.CreateBitCast(x[0], type_of(ir::i64.with_lanes(result.lanes)));
      return b.CreateTrunc(b.CreateLShr(bits, op == Op::low_word ? 0 : 32), type);
    }
    case Op::second: return x[1];
    default: cannot_emit(op);
  }
}

llvm::Value* FunctionEmitter::emit_access(const ir::Instruction& access, const Operands& x) {
  auto [ordering, scope] = atomics;
  bool is_write = access.op == Op::write;
  ir::Type accessed = ir::Access(access).type();
  llvm::Type* type = type_of(accessed);
  llvm::Align alignment(accessed.bytes());
  llvm::Value* address = address_of(access, type, x);
  if (access.op == Op::rmw_cas)
    return b.CreateExtractValue(
        b.CreateAtomicCmpXchg(address, x[2], x[3], alignment, ordering, ordering, scope), 0);
  if (access.op == Op::rmw) {
    auto kind = mapped(atomic_ops, access.combiner());
    if (!kind) throw std::logic_error("an atomic has not been expanded");
    return b.CreateAtomicRMW(*kind, address, x[2], alignment, ordering, scope);
  }
  llvm::Value* mask = ir::Access(access).mask() != nullptr ? x.back() : nullptr;
  llvm::Value* zero = llvm::Constant::getNullValue(type);
  if (address->getType()->isVectorTy())
    return is_write ? b.CreateMaskedScatter(x[2], address, alignment, mask)
                    : b.CreateMaskedGather(type, address, alignment, mask, zero);
  if (mask != nullptr)
    return is_write ? b.CreateMaskedStore(x[2], address, alignment, mask)
                    : b.CreateMaskedLoad(type, address, alignment, mask, zero);
  if (is_write) return b.CreateAlignedStore(x[2], address, alignment);
  return b.CreateAlignedLoad(type, address, alignment);
}

FunctionEmitter::Phis FunctionEmitter::make_phis(llvm::BasicBlock* block, const ir::Values& merged) {
  Phis phis;
  for (const ir::Value* value : merged)
    values[value->id] = phis.emplace_back(llvm::PHINode::Create(type_of(value->type), 2, "", block));
  return phis;
}

void FunctionEmitter::feed(const Phis& phis, llvm::ArrayRef<ir::Value*> incoming) {
  for (auto [phi, value] : llvm::zip(phis, incoming)) phi->addIncoming(get(value), b.GetInsertBlock());
}

void FunctionEmitter::emit_then_jump(const ir::Region& region, llvm::BasicBlock* start,
                                     llvm::BasicBlock* next, const Phis& phis) {
  b.SetInsertPoint(start);
  emit(region);
  feed(phis, region.yields);
  b.CreateBr(next);
}

void FunctionEmitter::emit_control(const ir::Instruction& instruction, const Operands& x) {
  llvm::BasicBlock* after = new_block();
  Phis results = make_phis(after, instruction.results);
  if (instruction.op == Op::if_) {
    llvm::BasicBlock* arms[] = {new_block(), new_block()};
    b.CreateCondBr(x[0], arms[0], arms[1],
                   is_rare(instruction.regions[0])
                       ? llvm::MDBuilder(b.getContext()).createUnlikelyBranchWeights()
                       : nullptr);
    for (int k : {0, 1}) emit_then_jump(instruction.regions[k], arms[k], after, results);
  } else if (instruction.op == Op::loop) {
    llvm::BasicBlock* header = new_block();
    Phis carried = make_phis(header, instruction.body().arguments);
    feed(carried, instruction.operands);
    b.CreateBr(header);
    loops.emplace_back(after, results);
    emit_then_jump(instruction.body(), header, header, carried);
    loops.pop_back();
  } else if (instruction.op == Op::break_if) {
    feed(loops.back().second, instruction.values());
    b.CreateCondBr(x[0], loops.back().first, after);
  } else {
    cannot_emit(instruction.op);
  }
  after->moveAfter(&target.back());
  b.SetInsertPoint(after);
}

}  // namespace tic::codegen

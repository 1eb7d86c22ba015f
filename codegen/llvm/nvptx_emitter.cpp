#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include <set>
#include <stdexcept>

#include "codegen/llvm/emit.h"
#include "codegen/llvm/function_emitter.h"
#include "codegen/llvm/nvptx_images.h"
#include "codegen/op_map.h"
#include "codegen/task_memory.h"

namespace tic::codegen {
using ir::Op;
namespace {

namespace Intrinsic = llvm::Intrinsic;

constexpr int warp_size = 32;
constexpr llvm::Align buffer_alignment = llvm::Align::Constant<64>();  // as docs/bundles.md promises

constexpr OpMapping<Intrinsic::ID> approximations[] = {{Op::sin, Intrinsic::nvvm_sin_approx_ftz_f},
                                                       {Op::cos, Intrinsic::nvvm_cos_approx_ftz_f},
                                                       {Op::exp2, Intrinsic::nvvm_ex2_approx_ftz},
                                                       {Op::log2, Intrinsic::nvvm_lg2_approx_ftz_f},
                                                       {Op::rsqrt, Intrinsic::nvvm_rsqrt_approx_ftz_f}};

llvm::SyncScope::ID device_scope(const llvm::Function& function) {
  return function.getContext().getOrInsertSyncScopeID("device");
}

class NvptxEmitter final : public FunctionEmitter {
 public:
  NvptxEmitter(const ir::Function& task, const Shader& shader, llvm::Function& target)
      : FunctionEmitter(task, target, {llvm::AtomicOrdering::Monotonic, device_scope(target)}),
        shader(shader),
        contended(contended_fields(task)),
        written(task) {
    read_arguments();
    walk(task.body, [&](const ir::Instruction& each) {
      if (each.op == Op::rmw_cas && ir::Access(each).storage().op == Op::shared)
        swapped.insert(place_of(each));
    });
  }

 private:
  using Place = std::pair<const ir::Value*, const ir::Value*>;

  static Place place_of(const ir::Instruction& access) { return {access.operands[0], access.operands[1]}; }

  // The push block is an array of words, so that an 8-byte value needs no more alignment than they do.
  void read_arguments() {
    unsigned position = 0;
    auto next_word = [&] {
      return entry.CreateExtractValue(target.getArg(target.arg_size() - 1), position++);
    };
    for (const ir::Value* argument : source.body.arguments) {
      if (argument->type.bytes() < 4) throw std::logic_error("a task's argument is narrower than a word");
      llvm::Value* bits = next_word();
      if (argument->type.bytes() == 8) bits = join_words(entry, bits, next_word());
      define(argument, entry.CreateBitCast(bits, type_of(argument->type)));
    }
  }

  static llvm::Value* join_words(llvm::IRBuilder<>& builder, llvm::Value* low, llvm::Value* high) {
    llvm::Value* shifted = builder.CreateShl(builder.CreateZExt(high, builder.getInt64Ty()), 32);
    return builder.CreateOr(shifted, builder.CreateZExt(low, builder.getInt64Ty()));
  }

  void emit_instruction(const ir::Instruction& instruction, const Operands& x) override {
    auto give = [&](llvm::Value* result) { define(instruction.result(), result); };
    if (llvm::Value* own =
            instruction.has_any(ir::takes_floats) ? emit_own_arithmetic(instruction, x) : nullptr)
      return give(own);
    if (instruction.op == Op::bitcast && instruction.operand()->type.is_float() &&
        source.module.options.exact != 0)
      return give(hidden_bits_of(x[0]));
    if (instruction.has_any(ir::on_texels)) {
      for (auto [result, value] : llvm::zip(instruction.results, emit_texel_access(b, instruction, x)))
        define(result, value);
      return;
    }
    switch (instruction.op) {
      case Op::image: return give(target.getArg(shader.bindings.size() + image_number(shader, instruction)));
      case Op::array:
      case Op::field: return give(target.getArg(binding_of(shader, source.module, instruction)));
      case Op::local: return give(allocate_local(instruction.bytes(), llvm::Align(16)));
      case Op::shared: return give(allocate_shared(instruction.bytes()));
      case Op::read: return give(emit_read(instruction, x));
      case Op::write:
        return make_atomic_if_contended(instruction,
                                        *llvm::cast<llvm::StoreInst>(emit_access(instruction, x)));
      case Op::group_id: return give(b.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_ctaid_x, {}));
      case Op::local_id: return give(local_id());
      // Not %warpid, which says where a warp runs and may change. Warps are made of consecutive threads.
      case Op::subgroup_id: return give(b.CreateUDiv(local_id(), b.getInt32(warp_size)));
      case Op::subgroup_lane: return give(b.CreateURem(local_id(), b.getInt32(warp_size)));
      case Op::subgroup_count: return give(b.getInt32(llvm::divideCeil(source.group_size, warp_size)));
      case Op::subgroup_swap:
        return give(shuffle(Intrinsic::nvvm_shfl_sync_bfly_i32, x[0], instruction.stride()));
      case Op::subgroup_first: return give(shuffle(Intrinsic::nvvm_shfl_sync_idx_i32, x[0], 0));
      case Op::barrier:
        b.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {b.getInt32(0)});
        return;
      default: return emit_common(instruction, x);
    }
  }

  // Null where LLVM's own op is as good.
  llvm::Value* emit_own_arithmetic(const ir::Instruction& instruction, const Operands& x) {
    Op op = instruction.op;
    llvm::Type* type = type_of(instruction.result()->type);
    bool is_fast = instruction.mode == ir::FloatMode::fast;
    if (auto approximation = mapped(approximations, op)) return b.CreateIntrinsic(type, *approximation, x);
    if ((op == Op::ftos || op == Op::ftou) &&
        source.module.target.saturates(instruction.operand()->type, instruction.result()->type))
      return b.CreateIntrinsic(type, op == Op::ftos ? Intrinsic::nvvm_f2i_rz : Intrinsic::nvvm_f2ui_rz, x);
    if (is_fast && op == Op::fmin) return b.CreateMinNum(x[0], x[1]);
    if (is_fast && op == Op::fmax) return b.CreateMaxNum(x[0], x[1]);
    // LLVM trusts its own fabs to clear the sign of a NaN, and PTX's need not.
    return op == Op::fabs ? b.CreateUnaryIntrinsic(Intrinsic::nvvm_fabs, x[0]) : nullptr;
  }

  // LLVM would make `neg` and `abs` of work on the sign bit, and those need not keep a NaN's bits.
  llvm::Value* hidden_bits_of(llvm::Value* real) {
    bool is_wide = real->getType()->isDoubleTy();
    auto* type = llvm::FunctionType::get(b.getIntNTy(is_wide ? 64 : 32), {real->getType()}, false);
    llvm::CallInst* bits =
        b.CreateCall(llvm::InlineAsm::get(type, is_wide ? "mov.b64 $0, $1;" : "mov.b32 $0, $1;",
                                          is_wide ? "=l,d" : "=r,f", false),
                     {real});
    bits->setDoesNotAccessMemory();
    return bits;
  }

  llvm::Value* local_id() {
    llvm::CallInst* id = b.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_tid_x, {});
    id->addRangeRetAttr(llvm::ConstantRange(llvm::APInt(32, 0), llvm::APInt(32, source.group_size)));
    return id;
  }

  // LLVM widens a narrow atomic to its word, and a load as far as the alignment allows.
  llvm::Value* allocate_shared(int64_t bytes) {
    constexpr llvm::Align alignment = llvm::Align::Constant<16>();
    llvm::Type* type = llvm::ArrayType::get(b.getInt8Ty(), llvm::alignTo(bytes, alignment));
    auto* memory = new llvm::GlobalVariable(
        *target.getParent(), type, false, llvm::GlobalValue::InternalLinkage, llvm::PoisonValue::get(type),
        shader.entry + "_shared" + std::to_string(shared_count++), nullptr, llvm::GlobalValue::NotThreadLocal,
        llvm::NVPTXAS::ADDRESS_SPACE_SHARED);
    memory->setAlignment(alignment);
    return memory;
  }

  // The constant comes last, so that the planes and fields read at one index share an address register.
  llvm::Value* address_of(const ir::Instruction& access, llvm::Type* type, const Operands& x) override {
    const ir::Instruction* field = access.reference()->made_by(Op::field);
    int64_t base = field != nullptr ? source.module.fields[field->id()].placement.constant_base() : 0;
    return b.CreatePtrAdd(b.CreateGEP(type, x[0], x[1]), b.getInt64(base + access.offset()));
  }

  void make_atomic_if_contended(const ir::Instruction& access, auto& emitted) {
    const ir::Instruction* field = access.reference()->made_by(Op::field);
    if ((field != nullptr && contended.contains(field->id())) || swapped.contains(place_of(access)))
      emitted.setAtomic(llvm::AtomicOrdering::Monotonic, device_scope(target));
  }

  // What no thread of the task writes can go through the non-coherent cache.
  llvm::Value* emit_read(const ir::Instruction& read, const Operands& x) {
    auto* load = llvm::cast<llvm::LoadInst>(emit_access(read, x));
    make_atomic_if_contended(read, *load);
    if (written.is_only_read(ir::Access(read).storage()))
      load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(b.getContext(), {}));
    return load;
  }

  // `how` reads the lane that `operand` names, in a full warp.
  llvm::Value* shuffle(Intrinsic::ID how, llvm::Value* value, int64_t operand) {
    if (source.group_size % warp_size != 0) throw std::logic_error("a shuffle is in a partial warp");
    auto shuffle_word = [&](llvm::Value* word) {
      return b.CreateIntrinsic(
          how, {b.getInt32(UINT32_MAX), word, b.getInt32(operand), b.getInt32(warp_size - 1)});
    };
    llvm::Type* type = value->getType();
    llvm::Value* bits = b.CreateBitCast(value, b.getIntNTy(type->getScalarSizeInBits()));
    llvm::Value* moved = shuffle_word(b.CreateZExtOrTrunc(bits, b.getInt32Ty()));
    if (type->getScalarSizeInBits() == 64)
      moved = join_words(b, moved, shuffle_word(b.CreateTrunc(b.CreateLShr(bits, 32), b.getInt32Ty())));
    return b.CreateBitCast(b.CreateTrunc(moved, bits->getType()), type);
  }

  const Shader& shader;
  std::set<int64_t> contended;
  std::set<Place> swapped;  // in shared memory, by loops whose first read races with the other threads
  WrittenAreas written;
  int shared_count = 0;
};

}  // namespace

void emit_for_nvptx(const ir::Function& task, const Shader& shader, llvm::Module& out) {
  llvm::IRBuilder<> types(out.getContext());
  std::vector<llvm::Type*> parameters(shader.bindings.size(),
                                      types.getPtrTy(llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL));
  parameters.resize(parameters.size() + shader.images.size(), types.getInt64Ty());
  if (shader.push_size > 0)
    parameters.push_back(llvm::ArrayType::get(types.getInt32Ty(), shader.push_size / 4));
  llvm::Function* kernel =
      llvm::Function::Create(llvm::FunctionType::get(types.getVoidTy(), parameters, false),
                             llvm::GlobalValue::ExternalLinkage, shader.entry, out);
  kernel->setCallingConv(llvm::CallingConv::PTX_Kernel);
  kernel->setDoesNotThrow();
  kernel->setConvergent();
  kernel->addFnAttr("no-builtins");
  // Otherwise a mask on a float's bits becomes PTX's `abs` or `neg`, which leave a NaN's sign unspecified.
  kernel->addFnAttr(llvm::Attribute::NoImplicitFloat);
  if (task.module.options.fast_math != 0)
    kernel->addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
  kernel->addFnAttr("no-jump-tables", "true");
  kernel->addFnAttr("nvvm.reqntid", std::to_string(task.group_size));
  // LLVM moves the accesses through a noalias pointer across barriers.
  bool has_ordered_buffers = false;
  walk(task.body, [&](const ir::Instruction& each) {
    has_ordered_buffers |= each.op == Op::barrier && each.orders_buffers();
  });
  for (auto [k, binding] : llvm::enumerate(shader.bindings)) {
    // Arrays that are only read may overlap, which noalias allows. A launch in which a written one does is
    // refused.
    if (!has_ordered_buffers) kernel->addParamAttr(k, llvm::Attribute::NoAlias);
    if (!binding.is_array)
      kernel->addParamAttr(k, llvm::Attribute::getWithAlignment(out.getContext(), buffer_alignment));
  }
  NvptxEmitter(task, shader, *kernel).emit_body();
}

}  // namespace tic::codegen

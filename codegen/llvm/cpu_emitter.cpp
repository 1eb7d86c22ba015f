#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

#include "codegen/llvm/emit.h"
#include "codegen/llvm/function_emitter.h"

namespace tic::codegen {
using ir::Op;
namespace {

// The members of the Launch struct in docs/bundles.md, each as large as a pointer.
enum LaunchMember : uint8_t { buffers, arrays, arguments, pool, run_chunks, threads };

class CpuEmitter final : public FunctionEmitter {
 public:
  // The strongest ordering costs nothing more on x86, and lets an exchange serve as a lock.
  CpuEmitter(const ir::Function& source, llvm::Function& target,
             const std::map<int, llvm::Function*>& functions)
      : FunctionEmitter(source, target,
                        {llvm::AtomicOrdering::SequentiallyConsistent, llvm::SyncScope::System}),
        functions(functions),
        launch(target.getArg(0)) {
    if (source.kind == ir::FunctionKind::task) read_captures();
  }

 private:
  // The captures are the launch, then the task's arguments after the chunk.
  void read_captures() {
    llvm::StructType* layout = captures_type(source);
    auto capture = [&](unsigned k) {
      return entry.CreateLoad(layout->getElementType(k), entry.CreateStructGEP(layout, target.getArg(0), k));
    };
    launch = capture(0);
    for (auto [k, argument] : llvm::enumerate(source.body.arguments))
      define(argument, k == 0 ? static_cast<llvm::Value*>(target.getArg(1)) : capture(k));
  }

  llvm::StructType* captures_type(const ir::Function& task) {
    std::vector<llvm::Type*> members{b.getPtrTy()};
    for (const ir::Value* argument : llvm::drop_begin(task.body.arguments))
      members.push_back(type_of(argument->type));
    return llvm::StructType::get(target.getContext(), members);
  }

  // What the launch holds never changes, so it is read once, on entry.
  llvm::Value* pointer_at(llvm::Value* table, int64_t position) {
    return entry.CreateLoad(b.getPtrTy(), entry.CreateConstGEP1_64(b.getPtrTy(), table, position));
  }

  void emit_instruction(const ir::Instruction& instruction, const Operands& x) override {
    auto type = [&] { return type_of(instruction.result()->type); };
    auto give = [&](llvm::Value* result) { define(instruction.result(), result); };
    switch (instruction.op) {
      case Op::array:
      case Op::field:
      case Op::local:
      case Op::table: return give(emit_storage(instruction));
      case Op::argument:
        return give(entry.CreateAlignedLoad(
            type(), entry.CreatePtrAdd(pointer_at(launch, arguments), b.getInt64(instruction.immediates[0])),
            llvm::Align(1)));
      case Op::broadcast: return give(b.CreateVectorSplat(instruction.result()->type.lanes, x[0]));
      case Op::lane_ids: return give(b.CreateStepVector(type()));
      case Op::mask_bits:
        return give(
            b.CreateZExt(b.CreateBitCast(x[0], b.getIntNTy(instruction.operands[0]->type.lanes)), type()));
      case Op::any_lane:
        return give(
            b.CreateIsNotNull(b.CreateBitCast(x[0], b.getIntNTy(instruction.operands[0]->type.lanes))));
      case Op::rotate_lanes: {
        auto order = llvm::createSequentialMask(1, instruction.result()->type.lanes, 0);
        order.back() = 0;
        return give(b.CreateShuffleVector(x[0], order));
      }
      case Op::thread_count: return give(b.CreatePtrToInt(pointer_at(launch, threads), type()));
      case Op::prefetch: return emit_prefetch(instruction, x);
      case Op::read_pair: return emit_pair(instruction, x);
      case Op::read_strided:
      case Op::write_strided: return emit_strided(instruction, x);
      case Op::launch: return emit_launch(instruction, x);
      default: return emit_common(instruction, x);
    }
  }

  llvm::Value* emit_storage(const ir::Instruction& instruction) {
    int64_t id = instruction.immediates[0];
    if (instruction.op == Op::array) return pointer_at(pointer_at(launch, arrays), id);
    if (instruction.op == Op::field) {
      const ir::Placement& placement = source.module.fields[id].placement;
      return entry.CreatePtrAdd(pointer_at(pointer_at(launch, buffers), placement.buffer),
                                b.getInt64(placement.base));
    }
    if (instruction.op == Op::local) return allocate_local(id, llvm::Align(id >= 64 ? 64 : 16));
    llvm::Constant* bytes = llvm::ConstantDataArray::get(target.getContext(), source.module.tables[id]);
    llvm::GlobalVariable* table =
        target.getParent()->getOrInsertGlobal("table" + std::to_string(id), bytes->getType());
    table->setInitializer(bytes);
    table->setConstant(true);
    table->setLinkage(llvm::GlobalValue::PrivateLinkage);
    table->setAlignment(llvm::Align(16));
    return table;
  }

  llvm::Value* address_of(const ir::Instruction& access, llvm::Type* type, const Operands& x) override {
    return b.CreateGEP(type->getScalarType(), b.CreatePtrAdd(x[0], b.getInt64(access.immediates[0])), x[1]);
  }

  void emit_prefetch(const ir::Instruction& hint, const Operands& x) {
    constexpr int for_reading = 0, into_second_level = 2, data = 1;
    b.CreateIntrinsic(llvm::Intrinsic::prefetch, {b.getPtrTy()},
                      {address_of(hint, b.getInt8Ty(), x), b.getInt32(for_reading),
                       b.getInt32(into_second_level), b.getInt32(data)});
  }

  void emit_pair(const ir::Instruction& access, const Operands& x) {
    ir::Type word = access.result()->type;
    llvm::Type* pairs = type_of(ir::i64.with_lanes(word.lanes));
    llvm::Value* gathered = b.CreateMaskedGather(pairs, address_of(access, type_of(word), x), llvm::Align(4),
                                                 x[2], llvm::Constant::getNullValue(pairs));
    llvm::Value* words = b.CreateBitCast(gathered, type_of(word.with_lanes(2 * word.lanes)));
    for (unsigned k : {0, 1})
      define(access.results[k], b.CreateShuffleVector(words, llvm::createStrideMask(k, 2, word.lanes)));
  }

  // One access to the whole stretch, masked where lanes or members are missing, and shuffles.
  void emit_strided(const ir::Instruction& access, const Operands& x) {
    bool is_read = access.op == Op::read_strided;
    ir::Type member = (is_read ? access.result() : access.operands[3])->type;
    int stride = static_cast<int>(access.immediates[1]), length = member.lanes * stride;
    std::vector<int> slots;
    for (int slot = 0; slot < stride; ++slot)
      if ((access.immediates[2] >> slot & 1) != 0) slots.push_back(slot);
    // Indices into the members, one after another, and into the lanes' mask, followed by a false one.
    std::vector<int> sources(length, llvm::PoisonMaskElem), enabled(length, member.lanes);
    for (auto [k, slot] : llvm::enumerate(slots)) {
      for (int lane = 0; lane < member.lanes; ++lane) {
        sources[lane * stride + slot] = static_cast<int>(k) * member.lanes + lane;
        enabled[lane * stride + slot] = lane;
      }
    }
    llvm::Value* mask = b.CreateShuffleVector(x[2], llvm::Constant::getNullValue(x[2]->getType()), enabled);
    llvm::Value* address = address_of(access, type_of(member), x);
    llvm::Align alignment(member.bytes());
    if (!is_read) {
      llvm::Value* joined =
          slots.size() == 1 ? x[3] : llvm::concatenateVectors(b, llvm::ArrayRef(x).drop_front(3));
      b.CreateMaskedStore(b.CreateShuffleVector(joined, sources), address, alignment, mask);
      return;
    }
    llvm::Type* whole = llvm::FixedVectorType::get(type_of(member.element()), length);
    llvm::Value* stretch =
        b.CreateMaskedLoad(whole, address, alignment, mask, llvm::Constant::getNullValue(whole));
    for (auto [result, slot] : llvm::zip(access.results, slots))
      define(result, b.CreateShuffleVector(stretch, llvm::createStrideMask(slot, stride, member.lanes)));
  }

  void emit_launch(const ir::Instruction& instruction, const Operands& x) {
    int task = static_cast<int>(instruction.immediates[0]);
    llvm::StructType* layout = captures_type(*source.module.functions[task]);
    llvm::Value* captures = entry.CreateAlloca(layout);
    for (auto [k, value] : llvm::enumerate(x))
      b.CreateStore(k == 0 ? launch : value, b.CreateStructGEP(layout, captures, k));
    llvm::Type *pointer = b.getPtrTy(), *word = b.getInt32Ty();
    b.CreateCall(llvm::FunctionType::get(b.getVoidTy(), {pointer, pointer, pointer, word, word}, false),
                 pointer_at(launch, run_chunks),
                 {pointer_at(launch, pool), functions.at(task), captures, x[0],
                  b.getInt32(instruction.immediates[1])});
  }

  const std::map<int, llvm::Function*>& functions;
  llvm::Value* launch;
};

}  // namespace

void emit_for_cpu(const ir::Module& module, const std::map<int, std::string>& symbols, llvm::Module& out) {
  llvm::IRBuilder<> types(out.getContext());
  std::map<int, llvm::Function*> functions;
  for (const auto& function : module.functions) {
    if (!function) continue;
    bool is_task = function->kind == ir::FunctionKind::task;
    std::vector<llvm::Type*> parameters{types.getPtrTy()};
    if (is_task) parameters.push_back(types.getInt32Ty());
    // A task's name shows in profilers.
    functions[function->id] = llvm::Function::Create(
        llvm::FunctionType::get(types.getVoidTy(), parameters, false),
        is_task ? llvm::GlobalValue::InternalLinkage : llvm::GlobalValue::ExternalLinkage,
        is_task ? function->name + ".line" + std::to_string(function->location.line)
                : symbols.at(function->id),
        out);
  }
  for (auto [id, function] : functions)
    CpuEmitter(*module.functions[id], *function, functions).emit_body_in_parts();
}

}  // namespace tic::codegen

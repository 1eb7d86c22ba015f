#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>

#include "codegen/llvm/emit.h"
#include "codegen/llvm/fence.h"
#include "codegen/llvm/flushing_mode.h"
#include "codegen/llvm/function_emitter.h"
#include "codegen/llvm/member_accesses.h"
#include "codegen/llvm/passed_values.h"

namespace tic::codegen {
using ir::Op;
namespace {

// The members of the Launch struct in docs/bundles.md, each as large as a pointer.
enum LaunchMember : uint8_t { buffers, arrays, arguments, pool, run_chunks, threads, watch };

// Declares each function when it is first named, so that a helper which nothing calls is left out.
class Functions {
 public:
  Functions(const CpuNames& names, llvm::Module& out) : names(names), out(out) {}

  llvm::Function* operator[](const ir::Function& source) {
    llvm::Function*& function = declared[source.id];
    if (function != nullptr) return function;
    llvm::IRBuilder<> types(out.getContext());
    std::vector<llvm::Type*> parameters{types.getPtrTy()};
    if (source.kind == ir::FunctionKind::task) parameters.push_back(types.getInt32Ty());
    if (source.kind == ir::FunctionKind::helper) parameters.push_back(types.getPtrTy());
    bool is_shared = source.is_imported || names.exported.contains(source.id);
    function = llvm::Function::Create(
        llvm::FunctionType::get(types.getVoidTy(), parameters, false),
        is_shared ? llvm::GlobalValue::ExternalLinkage : llvm::GlobalValue::InternalLinkage, name_of(source),
        out);
    if (is_shared && source.kind == ir::FunctionKind::helper)
      function->setVisibility(llvm::GlobalValue::HiddenVisibility);
    if (!source.is_imported) waiting.push_back(&source);
    return function;
  }

  std::deque<const ir::Function*> waiting;  // for their bodies

 private:
  std::string name_of(const ir::Function& source) const {
    if (source.kind == ir::FunctionKind::kernel) return names.exported.at(source.id);
    return source.kind == ir::FunctionKind::task ? task_symbol(source)
                                                 : helper_symbol({source.name, source.lanes}, names.variant);
  }

  const CpuNames& names;
  llvm::Module& out;
  std::map<int, llvm::Function*> declared;
};

class CpuEmitter final : public FunctionEmitter {
 public:
  // The strongest ordering costs nothing more on x86, and lets an exchange serve as a lock.
  CpuEmitter(const ir::Function& source, llvm::Function& target, Functions& functions)
      : FunctionEmitter(source, target,
                        {llvm::AtomicOrdering::SequentiallyConsistent, llvm::SyncScope::System}),
        functions(functions),
        launch(target.getArg(0)) {
    if (source.kind == ir::FunctionKind::task) read_captures();
    if (source.kind != ir::FunctionKind::helper) return;
    PassedValues passed = passing(source.body.arguments);
    for (auto [k, argument] : llvm::enumerate(source.body.arguments))
      define(argument, passed.load(entry, target.getArg(0), k));
  }

 private:
  PassedValues passing(const ir::Values& values) {
    std::vector<llvm::Type*> types;
    for (const ir::Value* value : values) types.push_back(type_of(value->type));
    return {types, target.getDataLayout()};
  }

  void emit_results(const Operands& results) override {
    if (!results.empty()) passing(source.body.yields).store(b, target.getArg(1), results);
  }

  void emit_call(const ir::Instruction& call, const Operands& x) {
    PassedValues arguments = passing(call.operands), results = passing(call.results);
    auto& [sent, received] = call_memory[call.callee()];
    if (sent == nullptr) {
      sent = allocate_local(arguments.bytes(), llvm::Align(PassedValues::alignment));
      received = allocate_local(results.bytes(), llvm::Align(PassedValues::alignment));
    }
    arguments.store(b, sent, x);
    llvm::CallInst* made = b.CreateCall(functions[*source.module.functions[call.callee()]], {sent, received});
    // Registers are then saved around it, and not on the usual path.
    if (call.is_rare()) made->addFnAttr(llvm::Attribute::Cold);
    for (auto [k, result] : llvm::enumerate(call.results)) define(result, results.load(b, received, k));
  }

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
            type(), entry.CreatePtrAdd(pointer_at(launch, arguments), b.getInt64(instruction.offset())),
            llvm::Align(1)));
      case Op::broadcast: return give(b.CreateVectorSplat(instruction.result()->type.lanes, x[0]));
      case Op::lane_ids: return give(b.CreateStepVector(type()));
      case Op::mask_bits:
        return give(
            b.CreateZExt(b.CreateBitCast(x[0], b.getIntNTy(instruction.operand()->type.lanes)), type()));
      case Op::any_lane:
        return give(b.CreateIsNotNull(b.CreateBitCast(x[0], b.getIntNTy(instruction.operand()->type.lanes))));
      case Op::rotate_lanes: {
        auto order = llvm::createSequentialMask(1, instruction.result()->type.lanes, 0);
        order.back() = 0;
        return give(b.CreateShuffleVector(x[0], order));
      }
      case Op::thread_count: return give(b.CreatePtrToInt(pointer_at(launch, threads), type()));
      case Op::prefetch: return emit_prefetch(instruction, x);
      case Op::rarely: return;  // its branch has the weights
      case Op::pick_lanes: return give(emit_pick(x[0], x[1]));
      case Op::read: return give(emit_read(instruction, x));
      case Op::read_row:
      case Op::write_row:
      case Op::read_strided:
      case Op::write_strided: return emit_members(instruction, x);
      case Op::compute: return emit_call(instruction, x);
      case Op::launch: return emit_launch(instruction, x);
      case Op::watch: return give(emit_watch(instruction, x));
      default: return emit_common(instruction, x);
    }
  }

  llvm::Value* emit_storage(const ir::Instruction& instruction) {
    if (instruction.op == Op::local)
      return allocate_local(instruction.bytes(), llvm::Align(instruction.bytes() >= 64 ? 64 : 16));
    int64_t id = instruction.id();
    if (instruction.op == Op::array) return pointer_at(pointer_at(launch, arrays), id);
    if (instruction.op == Op::field) {
      const ir::Placement& placement = source.module.fields[id].placement;
      return entry.CreatePtrAdd(pointer_at(pointer_at(launch, buffers), placement.buffer),
                                b.getInt64(placement.constant_base()));
    }

    llvm::Constant* bytes = llvm::ConstantDataArray::get(target.getContext(), source.module.tables[id]);
    llvm::GlobalVariable* table =
        target.getParent()->getOrInsertGlobal("table" + std::to_string(id), bytes->getType());
    table->setInitializer(bytes);
    table->setConstant(true);
    table->setLinkage(llvm::GlobalValue::PrivateLinkage);
    table->setAlignment(llvm::Align(16));
    if (source.module.message_table == id) {
      table->setExternallyInitialized(true);
      table->setSection(message_section);
    }
    return table;
  }

  llvm::Value* address_of(const ir::Instruction& access, llvm::Type* type, const Operands& x) override {
    // The offset comes last, or each sum of storage and offset would leave its loop and take a register. A
    // gather needs its one base, though.
    llvm::Value* offset = b.getInt64(access.offset());
    if (!x[1]->getType()->isVectorTy())
      return b.CreatePtrAdd(b.CreateGEP(type->getScalarType(), x[0], x[1]), offset);
    return b.CreateGEP(type->getScalarType(), b.CreatePtrAdd(x[0], offset), x[1]);
  }

  void emit_prefetch(const ir::Instruction& hint, const Operands& x) {
    constexpr int for_reading = 0, into_first_level = 3, data = 1;
    b.CreateIntrinsic(llvm::Intrinsic::prefetch, {b.getPtrTy()},
                      {address_of(hint, b.getInt8Ty(), x), b.getInt32(for_reading),
                       b.getInt32(into_first_level), b.getInt32(data)});
  }

  // Without masked loads LLVM would branch for each lane, and with them a processor may not fetch ahead.
  llvm::Value* emit_read(const ir::Instruction& read, const Operands& x) {
    ir::Type type = read.result()->type;
    if (ir::Access(read).mask() == nullptr || read.index()->type.is_vector() ||
        !ir::Access(read).has_margins(source.module))
      return emit_access(read, x);
    llvm::Value* all =
        b.CreateAlignedLoad(type_of(type), address_of(read, type_of(type), x), llvm::Align(type.bytes()));
    llvm::Value* kept = b.CreateSelect(x[2], all, llvm::Constant::getNullValue(all->getType()));
    if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(kept);
        choice != nullptr && type.bytes() * type.lanes >= 16)
      fence(choice->getOperandUse(1));
    return kept;
  }

  // Of a whole register of words, on a variant that gathers.
  llvm::Value* emit_pick(llvm::Value* words, llvm::Value* lanes) {
    llvm::Intrinsic::ID pick = lanes->getType()->getPrimitiveSizeInBits() == 256
                                   ? llvm::Intrinsic::x86_avx2_permd
                                   : llvm::Intrinsic::x86_avx512_permvar_si_512;
    return b.CreateBitCast(b.CreateIntrinsic(pick, {b.CreateBitCast(words, lanes->getType()), lanes}),
                           words->getType());
  }

  void emit_members(const ir::Instruction& access, const Operands& x) {
    auto* type = llvm::cast<llvm::FixedVectorType>(type_of(ir::Access(access).type()));
    MemberAccess members{b, entry, type, static_cast<uint64_t>(access.members()), x[2]};
    llvm::Value* address = address_of(access, type, x);
    llvm::ArrayRef written = llvm::ArrayRef(x).drop_front(3);
    if (access.op == Op::write_row) return members.write_rows(address, written);
    if (access.op == Op::write_strided)
      return members.write_strided(address, static_cast<int>(access.stride()), written);
    Operands found = access.op == Op::read_row
                         ? members.read_rows(address)
                         : members.read_strided(address, static_cast<int>(access.stride()));
    for (auto [result, vector] : llvm::zip(access.results, found)) define(result, vector);
  }

  void emit_launch(const ir::Instruction& instruction, const Operands& x) {
    const ir::Function& task = *source.module.functions[instruction.callee()];
    llvm::StructType* layout = captures_type(task);
    llvm::Value* captures = entry.CreateAlloca(layout);
    for (auto [k, value] : llvm::enumerate(x))
      b.CreateStore(k == 0 ? launch : value, b.CreateStructGEP(layout, captures, k));
    llvm::Type *pointer = b.getPtrTy(), *word = b.getInt32Ty();
    b.CreateCall(
        llvm::FunctionType::get(b.getVoidTy(), {pointer, pointer, pointer, word, word}, false),
        pointer_at(launch, run_chunks),
        {pointer_at(launch, pool), functions[task], captures, x[0], b.getInt32(instruction.loop_number())});
  }

  llvm::Value* emit_watch(const ir::Instruction& instruction, const Operands& x) {
    llvm::Type *pointer = b.getPtrTy(), *word = b.getInt32Ty();
    llvm::Value* words = entry.CreateAlloca(llvm::ArrayType::get(word, x.size()));
    for (auto [k, value] : llvm::enumerate(x)) b.CreateStore(value, b.CreateConstGEP1_32(word, words, k));
    return b.CreateCall(
        llvm::FunctionType::get(word, {pointer, word, pointer, word}, false), pointer_at(launch, watch),
        {pointer_at(launch, pool), b.getInt32(instruction.kind()), words, b.getInt32(x.size())});
  }

  Functions& functions;
  std::map<int64_t, std::pair<llvm::Value*, llvm::Value*>> call_memory;  // by callee
  llvm::Value* launch;
};

}  // namespace

void emit_for_cpu(const ir::Module& module, const CpuNames& names, llvm::Module& out) {
  Functions functions(names, out);
  for (const auto& [id, symbol] : names.exported) functions[*module.functions[id]];
  for (; !functions.waiting.empty(); functions.waiting.pop_front()) {
    const ir::Function& source = *functions.waiting.front();
    CpuEmitter(source, *functions[source], functions).emit_body_in_parts();
    if (module.target.flushes_subnormals != 0 && source.kind != ir::FunctionKind::helper)
      run_in_flushing_mode(*functions[source]);
  }
}

}  // namespace tic::codegen

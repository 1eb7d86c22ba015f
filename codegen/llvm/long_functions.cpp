#include "codegen/llvm/long_functions.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace tic::codegen {
namespace {

using llvm::Function, llvm::Instruction, llvm::Value;

constexpr uint64_t frame_alignment = 64;

class Splitter {
 public:
  explicit Splitter(Function& whole) : whole(whole), entry(whole.getEntryBlock()), b(&entry, entry.begin()) {
    frame = b.CreateAlloca(b.getInt8Ty(), b.getInt64(0));
    frame->setAlignment(llvm::Align(frame_alignment));
  }

  void run(std::span<const Stretch> stretches) {
    std::vector<Function*> parts;
    for (const Stretch& stretch : stretches) parts.push_back(&extract(stretch));
    place_locals_in_frame();
    parts.push_back(&whole);
    for (Function* part : parts) import_operands(*part);
    frame->setOperand(0, b.getInt64(frame_size));
  }

 private:
  // The part takes the whole's arguments, and then the frame.
  Function& extract(const Stretch& stretch) {
    std::vector<Value*> arguments;
    for (llvm::Argument& argument : whole.args()) arguments.push_back(&argument);
    arguments.push_back(frame);
    auto types = llvm::map_to_vector(arguments, [](const Value* argument) { return argument->getType(); });
    Function* part =
        Function::Create(llvm::FunctionType::get(b.getVoidTy(), types, false), Function::InternalLinkage,
                         whole.getName() + ".part", whole.getParent());

    Instruction* jump = stretch.first->getSinglePredecessor()->getTerminator();
    jump->setSuccessor(0, stretch.next);
    b.SetInsertPoint(jump);
    b.CreateCall(part, arguments);

    b.SetInsertPoint(llvm::BasicBlock::Create(whole.getContext(), "", part));
    b.CreateBr(stretch.first);
    part->splice(part->end(), &whole, stretch.first->getIterator(), stretch.next->getIterator());
    stretch.last->getTerminator()->eraseFromParent();
    b.SetInsertPoint(stretch.last);
    b.CreateRetVoid();
    return *part;
  }

  uint64_t reserve(uint64_t bytes, llvm::Align alignment) {
    uint64_t offset = llvm::alignTo(frame_size, alignment);
    frame_size = offset + bytes;
    return offset;
  }

  void place_locals_in_frame() {
    for (Instruction& instruction : llvm::make_early_inc_range(entry)) {
      auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (local == nullptr || local == frame) continue;
      b.SetInsertPoint(local);
      uint64_t bytes = whole.getDataLayout().getTypeAllocSize(local->getAllocatedType());
      local->replaceAllUsesWith(address(reserve(bytes, local->getAlign())));
      local->eraseFromParent();
    }
  }

  Value* frame_in(Function& function) const {
    return &function == &whole ? static_cast<Value*>(frame) : function.getArg(whole.arg_size());
  }

  Value* address(uint64_t offset) {
    return b.CreatePtrAdd(frame_in(*b.GetInsertBlock()->getParent()), b.getInt64(offset));
  }

  void import_operands(Function& function) {
    recomputed.clear();
    for (Instruction* user : llvm::to_vector(llvm::make_pointer_range(llvm::instructions(function)))) {
      auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
      for (llvm::Use& use : user->operands())
        use = import(use, phi != nullptr ? *phi->getIncomingBlock(use)->getTerminator() : *user);
    }
  }

  // Returns the value as `user`'s function can name it.
  Value* import(Value* value, Instruction& user) {
    Function& function = *user.getFunction();
    if (const auto* argument = llvm::dyn_cast<llvm::Argument>(value))
      return function.getArg(argument->getArgNo());
    auto* source = llvm::dyn_cast<Instruction>(value);
    if (source == nullptr || source->getFunction() == &function) return value;
    if (source == frame) return frame_in(function);
    if (source->getParent() == &entry) return recompute(*source, function);
    uint64_t offset = slot_of(*source);
    b.SetInsertPoint(&user);
    return b.CreateTrunc(b.CreateLoad(stored_type(*source), address(offset)), source->getType());
  }

  Value* recompute(const Instruction& original, Function& function) {
    if (Value* known = recomputed.lookup(&original)) return known;
    Instruction* end = function.getEntryBlock().getTerminator();
    Instruction* copy = original.clone();
    for (llvm::Use& use : copy->operands()) use = import(use, *end);
    copy->insertBefore(end->getIterator());
    return recomputed[&original] = copy;
  }

  // A mask is stored with a byte for each lane.
  llvm::Type* stored_type(const Value& value) {
    llvm::Type* type = value.getType();
    return type->isIntOrIntVectorTy(1) ? type->getWithNewType(b.getInt8Ty()) : type;
  }

  uint64_t slot_of(Instruction& source) {
    auto [slot, is_new] = slots.try_emplace(&source, 0);
    if (!is_new) return slot->second;
    const llvm::DataLayout& layout = whole.getDataLayout();
    llvm::Type* type = stored_type(source);
    llvm::Align alignment = layout.getABITypeAlign(type);
    frame->setAlignment(std::max(frame->getAlign(), alignment));
    slot->second = reserve(layout.getTypeAllocSize(type), alignment);
    llvm::BasicBlock* block = source.getParent();
    b.SetInsertPoint(block, llvm::isa<llvm::PHINode>(source) ? block->getFirstInsertionPt()
                                                             : std::next(source.getIterator()));
    Value* stored = b.CreateZExt(&source, type);
    b.CreateStore(stored, address(slot->second));
    return slot->second;
  }

  Function& whole;
  llvm::BasicBlock& entry;
  llvm::IRBuilder<> b;
  llvm::AllocaInst* frame;
  uint64_t frame_size = 0;
  llvm::DenseMap<const Instruction*, uint64_t> slots;
  llvm::DenseMap<const Instruction*, Value*> recomputed;  // in the function being mended
};

}  // namespace

void move_out(Function& function, std::span<const Stretch> stretches) {
  if (!stretches.empty()) Splitter(function).run(stretches);
}

}  // namespace tic::codegen

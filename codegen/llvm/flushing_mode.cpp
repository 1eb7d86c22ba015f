#include "codegen/llvm/flushing_mode.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>

namespace tic::codegen {

// LLVM would move arithmetic past a change of the mode, so the body becomes a function of its own.
void run_in_flushing_mode(llvm::Function& function) {
  constexpr uint32_t standard_mode = 0x1f80, flush_to_zero = 0x8000, denormals_are_zero = 0x40;
  auto* body = llvm::Function::Create(function.getFunctionType(), llvm::GlobalValue::InternalLinkage,
                                      function.getName() + ".flushing", function.getParent());
  body->setAttributes(function.getAttributes());
  body->addFnAttr(llvm::Attribute::NoInline);
  body->splice(body->end(), &function);
  std::vector<llvm::Value*> arguments;
  for (llvm::Argument& argument : function.args()) {
    argument.replaceAllUsesWith(body->getArg(argument.getArgNo()));
    arguments.push_back(&argument);
  }

  llvm::IRBuilder<> b(llvm::BasicBlock::Create(function.getContext(), "", &function));
  llvm::Value *callers = b.CreateAlloca(b.getInt32Ty()), *own = b.CreateAlloca(b.getInt32Ty());
  b.CreateIntrinsic(llvm::Intrinsic::x86_sse_stmxcsr, {}, {callers});
  b.CreateStore(b.getInt32(standard_mode | flush_to_zero | denormals_are_zero), own);
  b.CreateIntrinsic(llvm::Intrinsic::x86_sse_ldmxcsr, {}, {own});
  b.CreateCall(body, arguments);
  b.CreateIntrinsic(llvm::Intrinsic::x86_sse_ldmxcsr, {}, {callers});
  b.CreateRetVoid();
}

}  // namespace tic::codegen

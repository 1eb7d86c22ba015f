#include "codegen/llvm/back_end.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>
#include <stdexcept>

#include "codegen/llvm/aligned_arrays.h"
#include "codegen/llvm/costly_passes.h"
#include "codegen/llvm/kernel_attribute.h"
#include "ir/activity.h"

namespace tic::codegen {
namespace {

// The code arrives inlined, promoted and vectorised. This only tidies it, and calls into no library. The
// last `licm` takes out of loops the divisions that `instcombine` has made of products with a reciprocal.
constexpr const char* cleanup_pipeline =
    "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,jump-threading,"
    "loop-mssa(loop-rotate,licm),instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),adce)";

std::unique_ptr<llvm::TargetMachine> make_machine(BackEnd::Processor processor, bool optimize) {
  // All at once, since the registry may not change while another thread looks a target up.
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });
  llvm::Triple triple(processor.triple);
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) throw std::logic_error(error);
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, processor.name, processor.features, llvm::TargetOptions(), llvm::Reloc::PIC_, std::nullopt,
      optimize ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::Less));
}

void note_kernel_of(const llvm::Function& function) {
  llvm::Attribute kernel = function.getFnAttribute(kernel_attribute);
  ir::note_kernel(kernel.isValid() ? kernel.getValueAsString() : function.getName());
}

// Follows code generation from function to function, and keeps its first error, on which LLVM would exit.
// The gate, which also stops passes that are faulty or too costly, is the only hook that is told the
// function.
class Observer : llvm::OptPassGate {
 public:
  explicit Observer(llvm::Module& module) : module(module), usual_gate(module.getContext().getOptPassGate()) {
    module.getContext().setOptPassGate(*this);
    module.getContext().setDiagnosticHandlerCallBack(on_diagnostic, this, true);
  }
  ~Observer() override {
    module.getContext().setOptPassGate(usual_gate);
    module.getContext().setDiagnosticHandlerCallBack(nullptr);
  }

  void throw_first_error() const {
    if (error.empty()) return;
    if (at != nullptr) note_kernel_of(*at);
    throw std::logic_error("LLVM: " + error);
  }

 private:
  bool isEnabled() const override { return true; }
  bool shouldRunPass(llvm::StringRef pass, llvm::StringRef unit) const override {
    // LLVM 22 may move a prologue to where r11 holds a value, which the loop that probes a large frame
    // then overwrites. Spills can make any frame large.
    if (pass == "shrink-wrap") return false;
    if (error.empty() && unit.consume_front("function (") && unit.consume_back(")"))
      at = module.getFunction(unit);
    if (at == nullptr) return true;
    note_kernel_of(*at);
    return !is_too_costly(pass, *at);
  }

  static void on_diagnostic(const llvm::DiagnosticInfo* diagnostic, void* observer) {
    std::string& error = static_cast<Observer*>(observer)->error;
    if (diagnostic->getSeverity() != llvm::DS_Error || !error.empty()) return;
    llvm::raw_string_ostream stream(error);
    llvm::DiagnosticPrinterRawOStream printer(stream);
    diagnostic->print(printer);
  }

  llvm::Module& module;
  llvm::OptPassGate& usual_gate;
  mutable const llvm::Function* at = nullptr;
  std::string error;
};

// LLVM 22 merges a masked load into a select that is its only use, and so moves it past stores (llvm-project
// issue 215453). A second use, while the code is tidied, prevents that.
void pin_masked_loads(llvm::Module& module) {
  for (llvm::Function& declaration : module) {
    if (declaration.getIntrinsicID() != llvm::Intrinsic::masked_load) continue;
    for (llvm::User* load : declaration.users())
      llvm::IRBuilder<>(llvm::cast<llvm::Instruction>(load)->getNextNode())
          .CreateIntrinsic(llvm::Intrinsic::fake_use, {}, {load});
  }
}

void remove_pins(llvm::Module& module) {
  llvm::Function* pin = llvm::Intrinsic::getDeclarationIfExists(&module, llvm::Intrinsic::fake_use);
  while (pin != nullptr && !pin->use_empty())
    llvm::cast<llvm::Instruction>(pin->user_back())->eraseFromParent();
}

// LLVM 22 turns `x < 0 ? x : 0` into a minimum, which in PTX and on AArch64 takes -0 to be less than 0. With
// a fence, which emits nothing, it does not see that the select has the comparison's operand.
void keep_selects_of_zeros(llvm::Function& function) {
  using namespace llvm::PatternMatch;
  for (llvm::Instruction& each : llvm::instructions(function)) {
    if (!llvm::isa<llvm::SelectInst>(each) || !each.getType()->isFPOrFPVectorTy()) continue;
    auto* test = llvm::dyn_cast<llvm::FCmpInst>(each.getOperand(0));
    if (test == nullptr || test->hasNoSignedZeros() || match(test->getOperand(1), m_NonZeroFP())) continue;
    llvm::Value* compared = test->getOperand(0);
    // Two fences would become one.
    if (llvm::Value* inner = nullptr;
        match(compared, m_Intrinsic<llvm::Intrinsic::arithmetic_fence>(m_Value(inner))))
      each.replaceUsesOfWith(compared, inner);
    else
      test->setOperand(0, llvm::IRBuilder<>(test).CreateArithmeticFence(compared, compared->getType()));
  }
}

// Of what a pass runs on. Null for a module.
const llvm::Function* function_of(const llvm::Any& unit) {
  if (const auto* loop = llvm::any_cast<const llvm::Loop*>(&unit)) return (*loop)->getHeader()->getParent();
  const auto* function = llvm::any_cast<const llvm::Function*>(&unit);
  return function != nullptr ? *function : nullptr;
}

void clean_up(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::PassInstrumentationCallbacks callbacks;
  callbacks.registerBeforeNonSkippedPassCallback([](llvm::StringRef, const llvm::Any& unit) {
    if (const llvm::Function* function = function_of(unit)) note_kernel_of(*function);
  });
  callbacks.registerShouldRunOptionalPassCallback([](llvm::StringRef pass, const llvm::Any& unit) {
    const llvm::Function* function = function_of(unit);
    return function == nullptr || !is_too_costly(pass, *function);
  });
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine, llvm::PipelineTuningOptions(), std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  auto run = [&](const char* pipeline) {
    llvm::ModulePassManager passes;
    if (llvm::Error error = builder.parsePassPipeline(passes, pipeline))
      throw std::logic_error(llvm::toString(std::move(error)));
    passes.run(module, modules);
  };
  pin_masked_loads(module);
  run(cleanup_pipeline);
  remove_pins(module);
  if (!machine.getTargetTriple().isNVPTX()) return;
  // ptxas leaves neighbouring accesses apart. So does LLVM under this attribute, which is meant for other
  // passes.
  auto kernels =
      llvm::make_filter_range(module, [](const llvm::Function& each) { return !each.isDeclaration(); });
  for (llvm::Function& kernel : kernels) kernel.removeFnAttr(llvm::Attribute::NoImplicitFloat);
  join_accesses_of_aligned_arrays(module, [&] { run("function(infer-alignment,load-store-vectorizer)"); });
  for (llvm::Function& kernel : kernels) kernel.addFnAttr(llvm::Attribute::NoImplicitFloat);
}

}  // namespace

BackEnd::BackEnd(const char* module_name, Processor processor, bool optimize)
    : optimize(optimize), machine(make_machine(processor, optimize)), out(module_name, context) {
  context.setDiscardValueNames(true);
  out.setTargetTriple(machine->getTargetTriple());
  out.setDataLayout(machine->createDataLayout());
}

bool BackEnd::has_feature(const char* feature) const {
  return machine->getMCSubtargetInfo()->checkFeatures(feature);
}

void BackEnd::prepare() {
  std::string faults;
  if (llvm::raw_string_ostream stream(faults); llvm::verifyModule(out, &stream)) {
    for (const llvm::Function& function : out)
      if (!function.isDeclaration() && llvm::verifyFunction(function)) note_kernel_of(function);
    throw std::logic_error("invalid LLVM IR: " + faults);
  }
  if (optimize) clean_up(out, *machine);
  if (!machine->getTargetTriple().isX86())
    for (llvm::Function& function : out) keep_selects_of_zeros(function);
}

std::string BackEnd::write(llvm::CodeGenFileType type) {
  llvm::SmallString<0> code;
  llvm::raw_svector_ostream stream(code);
  AffordablePasses passes(out);
  if (machine->addPassesToEmitFile(passes, stream, nullptr, type))
    throw std::logic_error("LLVM cannot write code for " + machine->getTargetTriple().str());
  Observer observer(out);
  passes.run(out);
  observer.throw_first_error();
  return std::string(code);
}

}  // namespace tic::codegen

// Some of LLVM's optional passes take quadratic time or worse. A large function goes without them. The CPU's
// are rarely large, being cut up first; on a GPU, calls and a frame in memory would cost more than the passes
// gain.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/LegacyPassManager.h>

namespace tic::codegen {

// `pass` is the name that LLVM's pass managers give.
bool is_too_costly(llvm::StringRef pass, const llvm::Function& function);

// Loop strength reduction has its cost in an analysis that no function can opt out of. So if one function has
// too many blocks, the whole module goes without.
class AffordablePasses : public llvm::legacy::PassManager {
 public:
  explicit AffordablePasses(const llvm::Module& module);
  void add(llvm::Pass* pass) override;

 private:
  bool reduces_loop_strength;
};

}  // namespace tic::codegen

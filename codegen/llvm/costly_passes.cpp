#include "codegen/llvm/costly_passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>

namespace tic::codegen {
namespace {

using llvm::Instruction;

// At these sizes, each pass takes about as long as the rest of the build.
constexpr int max_strength_candidates = 1000, max_blocks_for_rotation = 2000,
              max_combined_instructions = 30'000;

bool is_strength_candidate(const Instruction& instruction) {
  return llvm::is_contained({Instruction::Add, Instruction::Mul}, instruction.getOpcode()) ||
         llvm::isa<llvm::GetElementPtrInst>(instruction);
}

}  // namespace

bool is_too_costly(llvm::StringRef pass, const llvm::Function& function) {
  // Straight-line strength reduction compares each candidate with the earlier ones.
  if (pass == "slsr")
    return llvm::count_if(llvm::instructions(function), is_strength_candidate) > max_strength_candidates;
  // For each loop that is rotated, the whole outermost loop is walked.
  if (pass == llvm::LoopRotatePass::name())
    return llvm::hasNItemsOrMore(function, max_blocks_for_rotation + 1);
  // For an instruction, it may search all the users of an operand.
  if (pass == llvm::InstCombinePass::name())
    return function.getInstructionCount() > max_combined_instructions;
  return false;
}

}  // namespace tic::codegen

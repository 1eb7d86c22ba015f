#include "passes/inline/inliner.h"

#include <algorithm>

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/check/check.h"
#include "passes/inline/inline.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_instructions = 500'000;
// In the whole module. A function is copied again at each level of calls.
constexpr size_t max_copied = 1'000'000;
// Each round resolves one more level of functions passed to functions.
constexpr int max_rounds = 64;

// The passes' time grows with depth, and SPIR-V allows 1,023 levels.
constexpr int max_nesting = 512;

void check_nesting(const Function& function, const Region& region, int depth) {
  for (const Instruction* instruction : region.body) {
    if (depth == max_nesting && !instruction->regions.empty())
      throw SourceError(instruction->location ? instruction->location : function.location,
                        "branches and loops nest more than " + std::to_string(max_nesting) +
                            " deep here, counting each 'else if' and early exit; use a switch or a table");
    for (const Region& inner : instruction->regions) check_nesting(function, inner, depth + 1);
  }
}

[[noreturn]] void refuse_recursion(Location call, const Function& callee) {
  throw SourceError(call ? call : callee.location,
                    "recursion through '" + callee.name +
                        "' is not supported in kernels; write a loop, or recurse on a template argument");
}

}  // namespace

void Inliner::flatten(Function& function, bool is_root) {
  state[function.id] = State::open;
  int rounds = 0;
  for (bool progress = true; progress;) {
    bool inlined = inline_known_callees(function);
    if (inlined && ++rounds > max_rounds) refuse_recursion(last_call, function);
    check_nesting(function, function.body, 0);
    accept_examined_appends(function);
    simplify(function);
    progress = is_root && (resolve_references(function) || has_known_callee(function) ||
                           expand_small_indexing(function));
  }
  check_nesting(function, function.body, 0);
  sizes[function.id] = count_instructions(function.body);
  state[function.id] = State::done;
}

Function* Inliner::callee_of(const Instruction& instruction) const {
  if (instruction.op == Op::call) return module.functions[instruction.callee()].get();
  const Instruction* named =
      instruction.op == Op::call_indirect ? instruction.reference()->made_by(Op::function) : nullptr;
  if (named == nullptr) return nullptr;
  return module.functions[instruction.is_parallel() ? named->parallel_id() : named->id()].get();
}

bool Inliner::has_known_callee(const Function& function) const {
  return std::ranges::any_of(find_all(function.body, Op::call_indirect),
                             [&](const Instruction* call) { return callee_of(*call) != nullptr; });
}

bool Inliner::inline_known_callees(Function& function) {
  size_t size = count_instructions(function.body);
  return expand_each(function, [&](Rewriter& rewriter, Instruction& call) {
    Function* callee = callee_of(call);
    if (callee == nullptr) return false;
    if (state[callee->id] == State::open) refuse_recursion(call.location, *callee);
    if (state[callee->id] == State::unseen) flatten(*callee, false);
    size += sizes[callee->id];
    if (size > max_instructions)
      throw SourceError(call.location ? call.location : function.location,
                        "inlining makes '" + function.name + "' larger than " +
                            std::to_string(max_instructions) +
                            " instructions; call large functions from a loop, or split the kernel");
    if (call.location) last_call = call.location;
    copied += sizes[callee->id];
    if (copied > max_copied)
      throw SourceError(
          call.location ? call.location : last_call,
          "inlining has copied more than " + std::to_string(max_copied) +
              " instructions in this file; call large functions from a loop, or split the file");
    rewriter.replace(call, Cloner(rewriter).splice(callee->body, call.arguments()));
    return true;
  });
}

}  // namespace tic::passes

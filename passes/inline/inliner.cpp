#include "passes/inline/inliner.h"

#include <algorithm>

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/check/check.h"
#include "passes/inline/inline.h"
#include "passes/inline/kept/kept_calls.h"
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

}  // namespace

void limit_inlined_size(const Function& caller, const Instruction& call, size_t instructions) {
  if (instructions > max_instructions)
    throw SourceError(call.location ? call.location : caller.location,
                      "inlining makes '" + caller.name + "' larger than " + std::to_string(max_instructions) +
                          " instructions; call large functions from a loop, or split the kernel");
}

// Library code has no lines, so the message stands at the call that entered it.
void Inliner::refuse_recursion(Location call, const Function& callee) const {
  auto short_name = [](const Function& function) { return function.name.substr(0, function.name.find('<')); };
  std::string text = "recursion through '" + (callee.location ? callee.name : short_name(callee)) +
                     "' is not supported in kernels; ";
  auto entry = std::ranges::find_if(open_calls.rbegin(), open_calls.rend(),
                                    [](const auto& each) { return bool(each.first); });
  if (call || callee.location || entry == open_calls.rend())
    throw SourceError(call ? call : callee.location,
                      text + "write a loop, or recurse on a template argument");
  throw SourceError(entry->first,
                    "'" + short_name(*entry->second) + "' cannot be used here: " + text + "write a loop");
}

void Inliner::flatten(Function& function, bool is_root) {
  state[function.id] = State::open;
  bool ends_calls = kept != nullptr && function.kind == FunctionKind::kernel;
  int rounds = 0;
  for (bool progress = true; progress;) {
    bool inlined = inline_known_callees(function);
    if (inlined && ++rounds > max_rounds) refuse_recursion(last_call, function);
    check_nesting(function, function.body, 0);
    accept_examined_appends(function);
    simplify(function);
    progress =
        lower_views(function) ||
        (is_root && (resolve_references(function) || has_known_callee(function) ||
                     (ends_calls && kept->expand(function, *this)) || expand_small_indexing(function)));
  }
  check_nesting(function, function.body, 0);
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

void Inliner::prepare_callee(Function& callee) {
  flatten(callee, kept != nullptr && callee.inlining == Inlining::rare);
  if (kept != nullptr) kept->consider(callee);
}

bool Inliner::inline_known_callees(Function& function) {
  size_t size = count_instructions(function.body);
  return expand_each(function, [&](Rewriter& rewriter, Instruction& call) {
    Function* callee = callee_of(call);
    if (callee == nullptr) return false;
    if (state[callee->id] == State::open) refuse_recursion(call.location, *callee);
    if (state[callee->id] == State::unseen) {
      open_calls.emplace_back(call.location, callee);
      prepare_callee(*callee);
      open_calls.pop_back();
    }
    if (call.location) last_call = call.location;
    if (kept == nullptr || !kept->has(*callee)) {
      inline_call(rewriter, call, *callee, size);
      return true;
    }
    if (call.op == Op::call) return false;
    Instruction& direct = rewriter.emit(Op::call, call.arguments(), {callee->id});
    for (Value* result : call.results) rewriter.replace(result, function.add_result(direct, result->type));
    return true;
  });
}

void Inliner::inline_call(Rewriter& rewriter, Instruction& call, const Function& callee, size_t& size) {
  size_t added = count_instructions(callee.body);
  limit_inlined_size(rewriter.function, call, size += added);
  copied += added;
  if (copied > max_copied)
    throw SourceError(call.location ? call.location : last_call,
                      "inlining has copied more than " + std::to_string(max_copied) +
                          " instructions in this file; call large functions from a loop, or split the file");
  rewriter.replace(call, Cloner(rewriter).splice(callee.body, call.arguments()));
}

}  // namespace tic::passes

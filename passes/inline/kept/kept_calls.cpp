#include "passes/inline/kept/kept_calls.h"

#include <set>

#include "ir/clone.h"
#include "passes/inline/kept/computations.h"
#include "passes/inline/kept/share_calls.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// A call costs a few dozen instructions, and hides the function from its caller's analyses.
constexpr size_t min_length = 500;
// So many take some seconds to compile.
constexpr double min_saved = 16'000;
// Only functions that call each other through function values need more.
constexpr int max_expansions = 256;

class CopyCounter {
 public:
  explicit CopyCounter(const Module& module) : callers(module.functions.size()), counts(callers.size(), -1) {
    std::vector<int> calling_values, named;
    for (const auto& function : module.functions) {
      if (!function) continue;
      if (function->kind == FunctionKind::kernel) counts[function->id] = 1;
      walk(function->body, [&](const Instruction& each) {
        if (each.op == Op::call) callers[each.callee()].push_back(function->id);
        if (each.op == Op::call_indirect) calling_values.push_back(function->id);
        if (each.op == Op::function)
          named.insert(named.end(), {static_cast<int>(each.id()), static_cast<int>(each.parallel_id())});
      });
    }
    for (int id : std::set(named.begin(), named.end()))
      callers[id].insert(callers[id].end(), calling_values.begin(), calling_values.end());
  }

  std::vector<double> count_all() {
    for (size_t id = 0; id < counts.size(); ++id) count(id);
    return counts;
  }

 private:
  double count(size_t id) {
    if (counts[id] >= 0) return counts[id];
    counts[id] = 0;  // for a cycle
    double total = 0;
    for (int caller : callers[id]) total += count(caller);
    return counts[id] = total;
  }

  std::vector<std::vector<int>> callers;  // once for each call
  std::vector<double> counts;
};

// Each call of `append` decides for itself whether a full list fails the launch.
bool gives_append_result(const Function& helper) {
  bool gives = false;
  auto is_result = [](const Value* value) { return value->made_by(Op::check_room) != nullptr; };
  walk(helper.body, [&](const Instruction& each) {
    gives |= std::ranges::any_of(each.operands, is_result);
    for (const Region& inner : each.regions) gives |= std::ranges::any_of(inner.yields, is_result);
  });
  return gives || std::ranges::any_of(helper.body.yields, is_result);
}

bool can_be_kept(const Function& helper) {
  return std::ranges::none_of(helper.body.body,
                              [](const Instruction* each) { return must_stay_in_place(*each); }) &&
         !gives_append_result(helper);
}

}  // namespace

KeptCalls::KeptCalls(Module& module) : module(module), copies(CopyCounter(module).count_all()) {}

bool KeptCalls::is_worth_keeping(const Function& helper) const {
  // The library, which has no lines, relies on its branches being decided where it is called.
  if (!helper.location) return false;
  size_t length = length_of_copy(helper), usual = length;
  for (const Instruction* call : find_all(helper.body, Op::compute))
    usual -= call->is_rare() ? call->length() : 0;
  return helper.inlining == Inlining::unwanted ||
         (usual >= min_length && (copies[helper.id] - 1) * static_cast<double>(length) >= min_saved);
}

int KeptCalls::height_of_calls(const Function& function) const {
  int height = 0;
  for (const Instruction* call : find_all(function.body, Op::call))
    height = std::max(height, heights.at(static_cast<int>(call->callee())));
  return height;
}

void KeptCalls::consider(Function& helper) {
  if (helper.inlining == Inlining::rare) outliner.run(helper);
  if (is_worth_keeping(helper) && can_be_kept(helper)) heights[helper.id] = height_of_calls(helper) + 1;
}

const Function& KeptCalls::outlined(const Function& version) {
  auto [entry, is_new] = outlines.emplace(version.id, module.functions.size());
  if (is_new) outliner.run(clone_into(module, version));
  return *module.functions[entry->second];
}

bool KeptCalls::expand(Function& kernel, Inliner& inliner) {
  int height = height_of_calls(kernel);
  if (height == 0) return inline_examined_computations(kernel);
  if (++expansions[kernel.id] > max_expansions)
    throw SourceError(
        find_all(kernel.body, Op::call)[0]->location,
        "recursion is not supported in kernels; write a loop, or recurse on a template argument");
  auto is_due = [&](const Instruction& each) {
    return each.op == Op::call && heights.at(static_cast<int>(each.callee())) == height;
  };
  versions.specialize(kernel, is_due, [&](Function& version) {
    inliner.flatten(version);
    heights[version.id] = height;
  });
  // A function value may have shown a version to hold a parallel loop.
  share_calls(kernel, [&](const Instruction& each) {
    return is_due(each) && can_be_kept(*module.functions[each.callee()]);
  });
  size_t size = count_instructions(kernel.body);
  expand_each(kernel, [&](Rewriter& rewriter, Instruction& call) {
    if (!is_due(call)) return false;
    inliner.inline_call(rewriter, call, outlined(*module.functions[call.callee()]), size);
    return true;
  });
  return true;
}

}  // namespace tic::passes

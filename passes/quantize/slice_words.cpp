#include "passes/quantize/slice_words.h"

#include "ir/activity.h"
#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/analysis/affine.h"
#include "passes/optimize/optimize.h"
#include "passes/quantize/sliced_body.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

// With fewer in a word, a CPU's lanes do as well.
constexpr int64_t min_cells = 8, max_reach = 8;
// In instructions, to gather one cell or one item of a table in each lane.
constexpr size_t access_cost = 10;

using Numbers = std::set<size_t>;  // of a kernel's parallel loops
using Obstacles = std::map<size_t, std::string>;

bool may_be_sliced(const Instruction& loop, const CodedFields& coded, const Module& module) {
  const std::optional<Strip> strip = strip_to_slice(loop, coded, module);
  bool suits = strip && strip->cells >= min_cells;
  walk(loop.body(), [&](const Instruction& each) {
    if (!suits || !is_place_access(each) || !each.has_any(writes) ||
        coded_field(each, coded, module) != nullptr)
      return;
    for (Value* index : accessed_place(each).indices)
      suits &= affine_of(index).factor_of(loop.body().arguments.back()) == 0;
  });
  return suits;
}

// Of a word's cells.
size_t unsliced_cost(const Instruction& loop, const CodedFields& coded, const Module& module) {
  size_t cost = 0;
  walk(loop.body(), [&](const Instruction& each) { cost += is_place_access(each) ? access_cost : 1; });
  return cost * strip_to_slice(loop, coded, module).value_or(Strip{}).cells;
}

// A guess at how far along a row the body looks.
int64_t reach_of(const Instruction& loop) {
  std::vector<Wide> turns{0};
  walk(loop.body(), [&](const Instruction& each) {
    if ((each.has_any(divides) || each.op == Op::and_) && each.right()->is_constant())
      turns.push_back(each.right()->bits + (each.op == Op::and_ ? 1 : 0));
  });
  Wide reach = 0;
  walk(loop.body(), [&](const Instruction& each) {
    if (each.op != Op::add && each.op != Op::sub) return;
    const Affine sum = affine_of(each.result());
    if (sum.factor_of(loop.body().arguments.back()) != 1) return;
    for (Wide turn : turns)
      if (Wide distance = magnitude(sum.constant - turn); distance <= max_reach)
        reach = std::max(reach, distance);
  });
  return static_cast<int64_t>(reach);
}

// The loop itself is left with what lies between them, under a condition that shows that no index wraps.
void split_off_borders(Rewriter& b, Instruction& loop, int64_t width) {
  constexpr int64_t limit = int64_t{1} << 30;
  const ParallelLoop whole(loop);
  const size_t last = whole.rank() - 1;
  const Int low(b, whole.low(last)), high(b, whole.high(last));
  const Truth has_middle = (low >= -limit) & (low <= limit) & (high <= limit) & (high >= low + 2 * width);
  auto copy_for = [&](Value* first, Value* end) {
    const ParallelLoop border(Cloner(b).clone(loop));
    border.low(last) = first;
    border.high(last) = end;
  };
  copy_for(low, select(has_middle, low + width, high));
  copy_for(select(has_middle, high - width, high), high);
  b.when(has_middle, [&] {
    whole.low(last) = low + width;
    whole.high(last) = high - width;
    b.insert(loop);
  });
}

// Gives those that could not be sliced, or not with a gain. They are left in pieces.
Obstacles slice(Function& kernel, const Numbers& chosen, const CodedFields& coded) {
  const std::vector<Instruction*> all = find_all(kernel.body, Op::parallel_for);
  std::map<const Instruction*, size_t> numbers;
  Obstacles obstacles;
  for (size_t number : chosen) {
    obstacles[number] = "an inner loop is too long, or its trips vary";
    if (unroll_windows(kernel, *all[number])) numbers[all[number]] = number;
  }
  simplify(kernel);
  std::map<const Instruction*, int64_t> borders;
  for (const Instruction* loop : find_all(kernel.body, Op::parallel_for))
    if (numbers.contains(loop)) borders[loop] = reach_of(*loop);
  expand_each(kernel, [&](Rewriter& b, Instruction& loop) {
    const int64_t width = borders.contains(&loop) ? borders[&loop] : 0;
    if (width > 0) split_off_borders(b, loop, width);
    return width > 0;
  });
  // A wrapped index takes several rounds to become plain.
  constexpr int max_rounds = 4;
  for (int round = 0; round < max_rounds; ++round) {
    simplify(kernel);
    if (!canonicalize(kernel)) break;
  }
  simplify(kernel);
  std::map<const Instruction*, const Region*> sliced;
  std::vector<std::tuple<size_t, const Instruction*, size_t>> budgets;
  for (const Instruction* loop : find_all(kernel.body, Op::parallel_for)) {
    if (!numbers.contains(loop)) continue;
    const auto [stand_in, obstacle] = build_sliced_loop(kernel, *loop, coded);
    obstacles[numbers[loop]] =
        stand_in != nullptr
            ? "that would be slower"
            : "line " + std::to_string(obstacle.line) +
                  (obstacle.file == loop->location.file ? "" : " of " + kernel.module.files[obstacle.file]) +
                  " needs a cell at a time";
    if (stand_in == nullptr) continue;
    sliced[loop] = stand_in;
    budgets.emplace_back(numbers[loop], stand_in->body.back(), unsliced_cost(*loop, coded, kernel.module));
  }
  expand_each(kernel, [&](Rewriter& b, const Instruction& loop) {
    if (!sliced.contains(&loop)) return false;
    kernel.module.remark(loop.location, "each instruction works on all the cells of a word");
    for (Instruction* each : sliced[&loop]->body) b.insert(*each);
    return true;
  });
  simplify(kernel);
  for (const auto& [number, loop, budget] : budgets)
    if (count_instructions(loop->body()) <= budget) obstacles.erase(number);
  return obstacles;
}

}  // namespace

void slice_words(Module& module, const CodedFields& coded) {
  std::unique_ptr<Module> trial;
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    const std::vector<Instruction*> loops = find_all(kernel->body, Op::parallel_for);
    Numbers chosen;
    for (size_t k = 0; k < loops.size(); ++k)
      if (may_be_sliced(*loops[k], coded, module)) chosen.insert(k);
    if (chosen.empty()) continue;
    if (!trial) trial = clone(module);
    const Obstacles obstacles = slice(*trial->functions[kernel->id], chosen, coded);
    std::erase_if(chosen, [&](size_t number) { return obstacles.contains(number); });
    // A loop may have copies for cases that are rare or never arise.
    std::set<Location> told;
    for (size_t number : chosen) told.insert(loops[number]->location);
    for (const auto& [number, obstacle] : obstacles)
      if (told.insert(loops[number]->location).second)
        module.remark(loops[number]->location, "not on whole words of cells: " + obstacle);
    if (!chosen.empty()) slice(*kernel, chosen, coded);
  }
}

}  // namespace tic::passes

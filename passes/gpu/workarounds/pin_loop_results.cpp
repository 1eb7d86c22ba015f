#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

// Whether a lane that has left would compute the same results again on each later trip.
bool keeps_its_results(const Instruction& loop) {
  const Region& body = loop.body();
  auto exit = std::ranges::find(body.body, Op::break_if, &Instruction::op);
  if (exits_of(loop).size() != 1) return false;
  auto comes_first = [&](const Instruction* instruction) {
    return std::find(body.body.begin(), exit, instruction) != exit;
  };
  auto is_settled = [&](const Value* result) {
    if (!body.defines(*result)) return true;
    std::optional<size_t> position = Loop(loop).position_of(result);
    if (!position) return false;
    const Value* next = Loop(loop).next()[*position];
    return next->definition != nullptr && !comes_first(next->definition);
  };
  // The driver may also reuse an earlier read for one after the loop.
  return std::all_of(body.body.begin(), exit, [](const Instruction* each) { return each->has_any(pure); }) &&
         std::ranges::all_of((*exit)->values(), is_settled);
}

}  // namespace

bool pin_loop_results(Function& function) {
  if (function.kind != FunctionKind::task || function.group_size <= largest_serial_group ||
      (function.features & sound_driver) != 0)
    return false;
  int pinned = 0;
  expand_each(function, [&](Rewriter& b, Instruction& loop) {
    if (loop.op != Op::loop || loop.results.empty() || contains_op(loop.body(), Op::barrier) ||
        keeps_its_results(loop))
      return false;
    // Each has its own test, since the driver knows the outcome of one that an outer loop has made.
    int impossible_group = -1 - pinned++;
    Value* never = Word(b, b.make(Op::group_id, i32, {})) == impossible_group;
    Values zeros;
    for (const Value* result : loop.results) zeros.push_back(b.constant(result->type, 0));
    b.inside(loop.body(), [&] { prepend(b, [&] { b.break_if(never, zeros); }); });
    return false;
  });
  return pinned > 0;
}

}  // namespace tic::passes

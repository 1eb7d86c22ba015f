#include "passes/gradients/normalize/normalize.h"

#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/analysis/induction.h"
#include "passes/analysis/updates.h"
#include "passes/gradients/rules.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

bool is_differentiated(const Instruction& instruction) {
  return instruction.enclosing(Op::differentiate) != nullptr;
}

bool only_reads(const Instruction* instruction) {
  bool reads_only = true;
  walk_from(*instruction, [&](const Instruction& each) {
    reads_only &= !Touches::is_write(each) &&
                  (!each.has_any(effect) || each.has_any(reports) || Touches::is_read(each));
  });
  return reads_only;
}

// The code before the exit runs once more after the loop, for the results.
void move_results_out(Rewriter& b, Instruction& loop, Instruction& exit) {
  const Region& body = loop.body();
  Values results = std::exchange(loop.results, {}), leaving = exit.values();
  exit.operands = joined({exit.condition()}, body.arguments);
  for (const Value* argument : body.arguments) b.function.add_result(loop, argument->type);
  b.insert(loop);
  Cloner after(b);
  after.bind(body.arguments, loop.results);
  for (size_t k = 0; body.body[k] != &exit; ++k) after.clone(*body.body[k]);
  for (size_t k = 0; k < results.size(); ++k) b.replace(results[k], after(leaving[k]));
}

// A trip sets a flag in place of leaving. The state is the flag, the old arguments, then the old results.
Values run_until_exit(Builder& b, Cloner& cloner, const Region& body, size_t next, const Values& state) {
  size_t carried = 1 + body.arguments.size();
  for (; next < body.body.size() && body.body[next]->op != Op::break_if; ++next)
    cloner.clone(*body.body[next]);
  if (next == body.body.size())
    return joined(joined({b.truth(false)}, cloner(body.yields)), tail(state, carried));
  const Instruction& exit = *body.body[next];
  Values leaving = joined({b.truth(true)}, tail(state, 1));
  std::ranges::copy(cloner(exit.values()), leaving.begin() + static_cast<ptrdiff_t>(carried));
  Values merged = b.branch(
      cloner(exit.condition()), [&] { return leaving; },
      [&] { return run_until_exit(b, cloner, body, next + 1, state); });
  // A counter does not depend on the exit, and so stays one.
  for (size_t k = 0; k < body.arguments.size(); ++k)
    if (std::optional<Counter> counter = as_counter(body.arguments[k]))
      merged[1 + k] =
          Int(b, state[1 + k]) + build_invariant(b, counter->step, state[1 + k]->type, body, std::identity());
  return merged;
}

void leave_by_flag(Rewriter& b, const Instruction& loop) {
  const Region& body = loop.body();
  Values initial = joined({b.truth(false)}, loop.operands);
  for (const Value* result : loop.results) initial.push_back(b.constant(result->type, 0));
  Values last = b.loop(initial, [&](const Values& state) {
    b.break_if(state[0], state);
    Cloner cloner(b);
    cloner.bind(body.arguments, tail(state, 1));
    return run_until_exit(b, cloner, body, 0, state);
  });
  b.replace(loop, tail(last, 1 + loop.operands.size()));
}

bool expand_clear_list(Rewriter& b, const Instruction& clear) {
  const Module& module = b.function.module;
  Place list = place_of(clear.reference());
  const Field& named = *field_of(list, module);
  if (named.node == no_node || module.nodes[named.node].kind != NodeKind::dynamic) return false;
  Value* length = b.make(Op::list_length, i32, {clear.reference()});
  b.for_range(b.word(0), length, [&](Value* item) {
    for (auto [part, id] : module.nodes[named.node].contents) {
      Value* whole = b.field(id);
      Values indices;
      for (size_t axis = 0; axis + 1 < list.indices.size(); ++axis)
        indices.push_back(Int(b, list.indices[axis]) + (module.fields[id].origin[axis] - named.origin[axis]));
      Value* element = b.element(whole, joined(indices, {item}));
      for (auto [offset, type] : module.fields[id].scalars)
        b.store(b.member(element, offset), b.constant(type, 0));
    }
  });
  b.emit(Op::resize_list, {clear.reference(), b.word(0)});
  return true;
}

// `a += b` with a float `a` and a double `b`.
bool narrow_update(Rewriter& b, const Instruction& update) {
  std::optional<Change> change = change_by(update);
  if (!change) return false;
  b.replace(update, {b.atomic(change->op, update.reference(),
                              convert_float(b, change->term, update.result()->type))});
  return true;
}

}  // namespace

void normalize_loops(Function& kernel) {
  expand_each(kernel, [](Rewriter& b, Instruction& loop) {
    if (loop.op != Op::loop || !is_differentiated(loop)) return false;
    const auto& body = loop.body().body;
    std::vector<Instruction*> exits = exits_of(loop);
    if (exits.size() == 1 && std::all_of(body.begin(), std::ranges::find(body, exits[0]), only_reads))
      move_results_out(b, loop, *exits[0]);
    else
      leave_by_flag(b, loop);
    return true;
  });
}

void normalize_writes(Function& kernel) {
  std::vector<bool> used = used_values(kernel);
  expand_each(kernel, [&](Rewriter& b, Instruction& write) {
    if (!Touches::is_write(write) || !is_differentiated(write)) return false;
    if (write.op == Op::clear_list) return expand_clear_list(b, write);
    if (write.op == Op::update) return narrow_update(b, write);
    if (write.op != Op::atomic || write.combiner() != Op::second || used[write.result()->id]) return false;
    b.store(write.reference(), write.value());
    return true;
  });
}

}  // namespace tic::passes

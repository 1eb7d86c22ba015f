#include "passes/gradients/normalize.h"

#include <algorithm>

#include "ir/clone.h"
#include "ir/rewriter.h"

namespace tic::passes {
using namespace ir;
namespace {

bool is_differentiated(const Instruction& instruction) {
  return instruction.enclosing(Op::differentiate) != nullptr;
}

bool only_reads(const Instruction* instruction) {
  bool reads_only = true;
  walk_from(*instruction, [&](const Instruction& each) {
    reads_only &= !Touches::is_write(each) && (!each.has_any(effect) || Touches::is_read(each));
  });
  return reads_only;
}

// The code before the exit runs once more after the loop, for the results.
void move_results_out(Rewriter& b, Instruction& loop, Instruction& exit) {
  const Region& body = loop.regions[0];
  Values results = std::exchange(loop.results, {}), leaving = tail(exit.operands, 1);
  exit.operands = joined({exit.operands[0]}, body.arguments);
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
  Values exit = cloner(body.body[next]->operands), leaving = joined({b.truth(true)}, tail(state, 1));
  std::ranges::copy(tail(exit, 1), leaving.begin() + static_cast<ptrdiff_t>(carried));
  // An argument that does not depend on the exit stays a plain counter.
  std::vector<size_t> counters;
  for (size_t k = 0; k < body.arguments.size(); ++k)
    if (const Instruction* sum = body.yields[k]->made_by(Op::add);
        sum != nullptr && sum->operands[0] == body.arguments[k] && !body.defines(*sum->operands[1]))
      counters.push_back(k);
  Values merged = b.branch(
      exit[0], [&] { return leaving; }, [&] { return run_until_exit(b, cloner, body, next + 1, state); });
  for (size_t k : counters)
    merged[1 + k] = b.apply(Op::add, state[1 + k], cloner(body.yields[k]->definition->operands[1]));
  return merged;
}

void leave_by_flag(Rewriter& b, const Instruction& loop) {
  const Region& body = loop.regions[0];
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
  Place list = place_of(clear.operands[0]);
  const Field& named = *field_of(list, module);
  if (named.node == no_node || module.nodes[named.node].kind != NodeKind::dynamic) return false;
  Value* length = b.make(Op::list_length, i32, {clear.operands[0]});
  b.for_range(b.word(0), length, [&](Value* item) {
    for (auto [part, id] : module.nodes[named.node].contents) {
      Values operands{b.field(id)};
      for (size_t axis = 0; axis + 1 < list.indices.size(); ++axis)
        operands.push_back(
            b.apply(Op::add, list.indices[axis], module.fields[id].origin[axis] - named.origin[axis]));
      Value* element = b.make(Op::element, ref, joined(operands, {item}));
      for (auto [offset, type] : module.fields[id].scalars)
        b.store(b.member(element, offset), b.constant(type, 0));
    }
  });
  b.emit(Op::resize_list, {clear.operands[0], b.word(0)});
  return true;
}

// `a += b` with a float `a` and a double `b`.
bool narrow_update(Rewriter& b, const Instruction& update) {
  const Instruction* narrowed = update.regions[0].yields[0]->made_by(Op::fconvert);
  const Instruction* change = narrowed != nullptr ? narrowed->operands[0]->definition : nullptr;
  if (change == nullptr || change->operands.size() != 2 || !change->result()->type.is_float()) return false;
  Value* operand = change->operands[update.regions[0].defines(*change->operands[1]) ? 0 : 1];
  Type type = update.result()->type;
  b.replace(update, {b.make(Op::atomic, type, {update.operands[0], b.make(Op::fconvert, type, {operand})},
                            {static_cast<int64_t>(change->op)})});
  return true;
}

}  // namespace

void normalize_loops(Function& kernel) {
  expand_each(kernel, [](Rewriter& b, Instruction& loop) {
    if (loop.op != Op::loop || !is_differentiated(loop)) return false;
    const auto& body = loop.regions[0].body;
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
    if (write.op != Op::atomic || write.immediate_op(0) != Op::second || used[write.result()->id])
      return false;
    b.store(write.operands[0], write.operands[1]);
    return true;
  });
}

}  // namespace tic::passes

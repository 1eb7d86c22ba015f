#include "passes/gradients/reverse/sweep.h"

#include <algorithm>
#include <ranges>

#include "ir/arithmetic.h"
#include "passes/gradients/reverse/loop_reversal.h"
#include "passes/gradients/rules.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

bool is_in_sight(const Value& value, const Region* from) {
  const Region* defining = value.definition != nullptr ? value.definition->parent : value.argument_of;
  while (from != defining && from->owner != nullptr) from = from->owner->parent;
  return from == defining;
}

}  // namespace

Slice Reversal::adjoint_slice(const Region& region, bool repeats) const {
  Slice slice(touches, order, region, repeats);
  slice.add_for_adjoint(activity);
  return slice;
}

void Reversal::replay(Cloner& cloner, const Slice& slice, const Instruction& instruction, UndoLog* log) {
  b.location = instruction.location;
  bool may_drop = instruction.has_any(writes | effect | reads) || !instruction.regions.empty();
  if ((may_drop && !slice.keeps(instruction)) || (instruction.op == Op::print && !prints))
    return leave_out(b, cloner, instruction);
  if (log != nullptr && log->has(instruction)) return log->write(cloner, instruction);
  if (!instruction.regions.empty() && instruction.op != Op::update) {
    copy_owner(b, cloner, instruction, [&](const Instruction& inner) { replay(cloner, slice, inner, log); });
    return;
  }
  cloner.clone(instruction);
  if (instruction.op == Op::break_if && log != nullptr)
    b.break_if(log->is_full(), cloner(instruction.values()));
}

Sweep::Sweep(Reversal& reversal, const Region& region, Slice slice, Current outer, bool is_coarse)
    : reversal(reversal),
      b(reversal.b),
      slice(std::move(slice)),
      is_coarse(is_coarse),
      cloner(b, std::move(outer)),
      region(region),
      home(*b.region) {}

Sweep::~Sweep() = default;

Value* Sweep::declare(int64_t bytes) {
  Value* local = nullptr;
  build_first_in(b.function, home, [&](Builder& first) { local = first.local(bytes); });
  return local;
}

Value* Sweep::reach(Value* copy) {
  if (copy->is_constant() || is_in_sight(*copy, b.region)) return copy;
  const Instruction& source = *copy->definition;
  if (copy->type.is_ref()) {
    Values operands;
    for (Value* operand : source.operands) operands.push_back(reach(operand));
    return b.make(source.op, ref, operands, source.immediates);
  }
  Value*& local = exported[copy];
  if (local == nullptr) {
    local = declare(copy->type.bytes());
    b.inside(*source.parent, [&] { b.store(local, copy); });
  }
  return b.load(copy->type, local);
}

void Sweep::forward() {
  for (const Instruction* instruction : region.body)
    if (instruction->op != Op::break_if) forward(*instruction);
}

void Sweep::forward(const Instruction& instruction) {
  b.location = instruction.location;
  if (instruction.op == Op::local) {
    cloner.bind(instruction.result(), declare(instruction.bytes()));
    return build_first_in(b.function, home, [&](Builder& first) {
      reversal.shadows.add_local(first, instruction.result(), cloner(instruction.result()));
    });
  }
  if (!slice.keeps(instruction)) return reversal.replay(cloner, slice, instruction);
  if (instruction.op == Op::if_) return forward_branch(instruction);
  if (instruction.op == Op::parallel_for) return forward_parallel_loop(instruction);
  if (instruction.op == Op::loop) return forward_serial_loop(instruction);
  std::optional<Touch> write =
      Touches::is_write(instruction) ? reversal.touches.of(instruction) : std::nullopt;
  write ? forward_write(*write) : reversal.replay(cloner, slice, instruction);
}

void Sweep::forward_branch(const Instruction& branch) {
  // A copy that only one arm makes meets no demand after the branch.
  std::vector<Touch> before = demands, after = demands;
  const Region* arm = nullptr;
  auto enter = [&](const Region* next) {
    if (std::exchange(arm, next) == next) return;
    for (Touch& each : std::exchange(demands, before))
      if (std::ranges::find(after, each.instruction, &Touch::instruction) == after.end())
        after.push_back(std::move(each));
  };
  copy_owner(b, cloner, branch, [&](const Instruction& inner) {
    enter(inner.parent);
    forward(inner);
  });
  enter(nullptr);
  demands = std::move(after);
}

std::vector<Touch> Sweep::kept_writes(const Instruction& instruction) const {
  std::vector<Touch> found = reversal.touches.writes_in(instruction);
  std::erase_if(found, [&](const Touch& write) { return !slice.keeps(*write.instruction); });
  return found;
}

bool Sweep::is_demanded(const Touch& write) const {
  return std::ranges::any_of(demands, [&](const Touch& read) { return may_feed(write, read); });
}

bool Sweep::must_undo(const Touch& write) const {
  bool outlasts_sweep = write.place.local() == nullptr || !region.defines(*write.place.root);
  return is_demanded(write) || (!is_coarse && outlasts_sweep);
}

void Sweep::demand(const Slice& inner, const Instruction& owner) {
  for (const Touch& read : inner.reads())
    if (read.place.local() == nullptr || !declares(owner, *read.place.root)) demands.push_back(read);
}

void Sweep::save_demanded(const Instruction& statement, std::vector<Touch> writes) {
  std::erase_if(writes, [&](const Touch& write) { return !is_demanded(write); });
  if (writes.empty()) return;
  const Copies& copies = saved[&statement] = Copies(reversal.scratch, false, writes, statement);
  copies.save(b, current, b.word(0));
  std::erase_if(demands, [&](const Touch& read) { return copies.covers(read); });
}

void Sweep::forward_parallel_loop(const Instruction& loop) {
  demand(reversal.adjoint_slice(loop.body()), loop);
  save_demanded(loop, kept_writes(loop));
  reversal.replay(cloner, slice, loop);
}

void Sweep::forward_serial_loop(const Instruction& loop) {
  LoopReversal& reversed = *(loops[&loop] = std::make_unique<LoopReversal>(*this, loop));
  std::vector<Touch> written = kept_writes(loop), copied = written;
  if (!reversed.is_coarse) {
    demand(reversed.slice, loop);
    std::erase_if(copied, [&](const Touch& write) { return !is_coarse || !write.unit.is_tree(); });
  }
  save_demanded(loop, copied);
  demand(reversed.slice, loop);
  reversed.forward(written);
}

void Sweep::forward_write(const Touch& write) {
  const Instruction& instruction = *write.instruction;
  if (is_coarse && write.unit.is_tree()) {
    save_demanded(instruction, {write});
  } else if (must_undo(write) && can_undo(instruction)) {
    remembered[&instruction] = write_and_remember(b, cloner, instruction);
    return;
  }
  cloner.clone(instruction);
}

void Sweep::reverse(const std::function<void()>& seed, const std::function<void()>& collect) {
  reversal.adjoints.within(region, [&] {
    if (seed) seed();
    reverse(region);
    if (collect) collect();
  });
}

void Sweep::reverse(const Region& primal_region) {
  for (const Instruction* instruction : std::views::reverse(primal_region.body)) {
    b.location = instruction->location;
    if (has_reverse(*instruction)) reverse(*instruction);
  }
}

bool Sweep::has_reverse(const Instruction& instruction) const {
  if (reversal.activity.has_work(instruction) || remembered.contains(&instruction) ||
      saved.contains(&instruction) || loops.contains(&instruction))
    return true;
  return instruction.op == Op::if_ && std::ranges::any_of(instruction.regions, [&](const Region& arm) {
           return std::ranges::any_of(arm.body,
                                      [&](const Instruction* inner) { return has_reverse(*inner); });
         });
}

void Sweep::restore(const Instruction& statement) {
  if (auto copies = saved.find(&statement); copies != saved.end())
    copies->second.restore(b, current, b.word(0));
}

void Sweep::reverse(const Instruction& instruction) {
  if (instruction.op == Op::if_) return reverse_branch(instruction);
  if (instruction.op == Op::parallel_for) return reverse_parallel_loop(instruction);
  if (instruction.op == Op::loop) {
    loops.at(&instruction)->reverse();
  } else if (is_deactivation(instruction)) {
    if (reversal.only_deactivates || !is_in_parallel(*b.region))
      reversal.shadows.deactivate(b, instruction, current);
  } else if (is_place_access(instruction)) {
    if (reversal.activity.takes_part(instruction) && !reversal.only_deactivates) reverse_access(instruction);
  } else if (Value* sum =
                 instruction.has_any(pure) ? reversal.adjoints.take(instruction.result()) : nullptr) {
    for (size_t k = 0; k < instruction.operands.size(); ++k) {
      Value* operand = instruction.operands[k];
      if (has_derivative(instruction, k) && reversal.activity.is_active(operand))
        reversal.adjoints.add(
            operand, convert_float(b, times_partial(b, instruction, k, sum, current), operand->type));
    }
  }
  if (auto old = remembered.find(&instruction); old != remembered.end())
    undo(b, instruction, primal(instruction.reference()), reach(old->second));
  restore(instruction);
}

void Sweep::reverse_branch(const Instruction& branch) {
  Values sums;
  for (Value* result : branch.results) sums.push_back(reversal.adjoints.take(result));
  Branch reversed(b.emit(Op::if_, {primal(branch.condition())}));
  for (bool holds : {true, false}) {
    const Region& arm = Branch(branch).arm(holds);
    b.inside(reversed.arm(holds), [&] {
      reversal.adjoints.within(arm, [&] {
        for (size_t result = 0; result < sums.size(); ++result)
          reversal.adjoints.add(arm.yields[result], sums[result]);
        reverse(arm);
      });
    });
  }
}

void Sweep::reverse_parallel_loop(const Instruction& loop) {
  restore(loop);
  if (!reversal.activity.has_work(loop)) return;
  const Region& body = loop.body();
  Slice needed = reversal.adjoint_slice(body);
  // An iteration can take back only its own plain writes.
  bool leaves_traces = std::ranges::any_of(reversal.touches.writes_in(loop), [&](const Touch& write) {
    return needed.keeps(*write.instruction) && (write.unit.is_tree() || is_atomic_access(*write.instruction));
  });
  auto run_sweeps = [&] {
    Values bounds;
    for (Value* bound : loop.operands) bounds.push_back(primal(bound));
    b.location = loop.location;
    Region& copy = b.emit(Op::parallel_for, bounds).body();
    b.inside(copy, [&] {
      Sweep iteration(reversal, body, needed, current, false);
      for (const Value* axis : body.arguments)
        iteration.cloner.bind(axis, b.function.add_argument(copy, i32));
      iteration.forward();
      iteration.reverse();
    });
    if (leaves_traces) restore(loop);
  };
  if (contains_op(body, Op::deactivate) || contains_op(body, Op::deactivate_all)) {
    reversal.only_deactivates = true;
    run_sweeps();
    reversal.only_deactivates = false;
  }
  run_sweeps();
}

void Sweep::reverse_access(const Instruction& access) {
  Type type = accessed_place(access).type;
  auto place = [&] { return reversal.shadows.place_for(b, access, current); };

  if (access.op == Op::load) {
    if (Value* sum = reversal.adjoints.take(access.result())) b.atomic(Op::fadd, place(), sum);
  } else if (!reversal.activity.is_active(access.value())) {
    if (access.op == Op::store) b.store(place(), b.constant(type, 0));
  } else if (access.op == Op::store) {
    // Of iterations that store equal values, only one may have the gradient.
    reversal.adjoints.add(access.value(), b.atomic(Op::second, place(), b.constant(type, 0)));
  } else {
    Real sum(b, b.load(type, place()));
    reversal.adjoints.add(access.value(), access.combiner() == Op::fsub ? -sum : sum);
  }
}

}  // namespace tic::passes

#include "passes/gradients/loop_reversal.h"

#include <algorithm>

#include "passes/gradients/schedule.h"
#include "passes/lower/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// Writes to locals beyond this go to the log.
constexpr int64_t max_kept_local_bytes = 512;

bool needs_whole_copies(const Instruction& loop, const Touches& touches) {
  bool looks = false, changes = false, must = false;
  walk_from(loop, [&](const Instruction& each) {
    must |= each.op == Op::parallel_for || is_deactivation(each);
    std::optional<Touch> touch = touches.of(each);
    if (!touch || !touch->unit.is_tree()) return;
    looks |= each.op == Op::is_active || each.op == Op::visits;
    changes |= Touches::is_write(each);
  });
  return must || (looks && changes);
}

// Whether each trip sets all that the write may change, before it reads any of it.
bool is_set_first(const Touch& write, const Region& body, const Touches& touches, const Module& module) {
  for (const Instruction* statement : body.body) {
    bool is_read = false, is_set = false;
    walk_from(*statement, [&](const Instruction& each) {
      std::optional<Touch> touch = touches.of(each);
      if (!touch || touch->unit != write.unit) return;
      is_read |= Touches::is_read(each) && may_feed(write, *touch);
      if (write.unit.is_tree()) {
        is_set |= &each == statement && each.op == Op::deactivate_all &&
                  field_of(touch->place, module)->node == write.unit.key.second;
      } else if (each.op == Op::store && touch->place.steps.empty() &&
                 part_of(touch->place) == part_of(write.place)) {
        is_set |= &each == statement ? touch->place.indices.empty()
                                     : statement->op == Op::parallel_for && each.parent->owner == statement &&
                                           covers_storage(touch->place, *statement, module);
      }
    });
    if (is_read || is_set) return !is_read;
  }
  return false;
}

}  // namespace

LoopReversal::LoopReversal(Sweep& outer, const Instruction& loop)
    : slice(outer.reversal.adjoint_slice(loop.regions[0], true)),
      is_coarse(outer.is_coarse && needs_whole_copies(loop, outer.reversal.touches)),
      outer(outer),
      reversal(outer.reversal),
      b(outer.b),
      loop(loop),
      body(loop.regions[0]) {
  for (size_t k = 0; k < body.arguments.size(); ++k) {
    const Instruction* sum = body.yields[k]->made_by(Op::add);
    if (sum != nullptr && sum->operands[0] == body.arguments[k] && !body.defines(*sum->operands[1]))
      steps[k] = sum->operands[1];
    else if (slice.needs(body.arguments[k]))
      kept.push_back(k);
    if (reversal.activity.is_active(body.arguments[k])) active.push_back(k);
  }
}

bool LoopReversal::try_stripes(const std::vector<Touch>& writes) {
  if (writes[0].unit.is_tree()) return false;
  for (size_t axis = 0; axis < writes[0].place.indices.size(); ++axis) {
    std::pair index = split_shift(writes[0].place.indices[axis]);
    size_t k = std::ranges::find(body.arguments, index.first) - body.arguments.begin();
    if (!steps.contains(k) || !steps[k]->is_constant() || steps[k]->is(0) ||
        !std::ranges::all_of(
            writes, [&](const Touch& each) { return split_shift(each.place.indices[axis]) == index; }))
      continue;
    striped.push_back(
        {Copies(b.function.module, reversal.scratch, false, writes, loop), axis, k, index.second});
    striped.back().start.save(b, outer.current, b.word(0));
    return true;
  }
  return false;
}

void LoopReversal::plan_copies(std::vector<Touch> writes) {
  std::erase_if(writes, [&](const Touch& write) {
    return !slice.keeps(*write.instruction) || is_set_first(write, body, reversal.touches, b.function.module);
  });
  std::map<Unit, std::vector<Touch>> by_unit;
  for (Touch& write : writes) by_unit[write.unit].push_back(write);
  for (const auto& entry : by_unit)
    if (try_stripes(entry.second))
      std::erase_if(writes, [&](const Touch& write) { return write.unit == entry.first; });
  copies = Copies(b.function.module, reversal.scratch, true, writes, loop);
  slots = copies.count_slots(b, reversal.scratch);
  first_bits = Schedule::first_bits(b, slots);
  local_slots = Claim::most_slots;
}

void LoopReversal::plan_undoing(const std::vector<Touch>& writes) {
  std::vector<const Instruction*> logged;
  int64_t local_bytes = 0;
  for (const Touch& write : writes) {
    if (!can_undo(*write.instruction) || !outer.must_undo(write)) continue;
    const Instruction* local = write.place.local();
    auto known = std::ranges::find(locals, write.place.root, &KeptLocal::original);
    if (known == locals.end() && local != nullptr && !is_atomic_access(*write.instruction) &&
        local_bytes + local->immediates[0] <= max_kept_local_bytes) {
      local_bytes += local->immediates[0];
      known = locals.insert(known, {write.place.root});
    }
    if (known != locals.end())
      known->parts.insert(part_of(write.place));
    else
      logged.push_back(write.instruction);
  }
  if (!logged.empty()) log.emplace(b, reversal.scratch, logged, outer.declare(4));
  int64_t bytes = local_bytes + 4 * std::ssize(kept);
  int bits = bytes <= 64 ? 4 : bytes <= 256 ? 3 : 2;
  local_slots = reversal.activity.has_work(loop) ? Schedule::slots_for_any_count(bits) : 1;
  slots = b.word(local_slots);
  first_bits = b.word(bits);
  for (KeptLocal& local : locals)
    local.slots = outer.declare(local_slots * round_up(local.original->definition->immediates[0], 8));
}

bool LoopReversal::has_checkpoints() const {
  return reversal.activity.has_work(loop) &&
         (!kept.empty() || !copies.empty() || !striped.empty() || !locals.empty() || log);
}

Value* LoopReversal::slot_in(Value* all, int64_t bytes, Value* slot) {
  return b.make(Op::index, ref, {all, slot}, {bytes, local_slots});
}

void LoopReversal::copy_locals(Value* slot, bool restores) {
  for (const KeptLocal& local : locals) {
    Value* live = outer.primal(local.original);
    Value* copy = slot_in(local.slots, round_up(local.original->definition->immediates[0], 8), slot);
    for (const Part& part : local.parts)
      for_each_scalar(b, part, [&](const Reach& reach) {
        Value* value = b.load(part.type, reach(restores ? copy : live));
        b.store(reach(restores ? live : copy), value);
      });
  }
}

void LoopReversal::save(Value* slot, const Values& state) {
  Values values = log ? joined(state, {log->mark()}) : state;
  for (size_t k = 0; k < values.size(); ++k)
    b.store(slot_in(kept_slots[k], values[k]->type.bytes(), slot), values[k]);
  copy_locals(slot, false);
  copies.save(b, outer.current, slot);
}

Values LoopReversal::restore(Value* slot) {
  Values state;
  for (size_t k : kept) {
    Type type = body.arguments[k]->type;
    state.push_back(b.load(type, slot_in(kept_slots[state.size()], type.bytes(), slot)));
  }
  if (log) log->rewind(outer.current, b.load(i32, slot_in(kept_slots.back(), 4, slot)));
  copy_locals(slot, true);
  copies.restore(b, outer.current, slot);
  return state;
}

void LoopReversal::restore_stripes(Value* first_trip, Value* end_trip) {
  for (const Striped& each : striped)
    each.start.restore_stripes(b, outer.current,
                               {each.axis, b.apply(Op::add, counter_at(each.counter, first_trip), each.shift),
                                b.apply(Op::sub, end_trip, first_trip), steps[each.counter]->signed_bits()});
}

void LoopReversal::forward(const std::vector<Touch>& writes) {
  if (!is_coarse)
    plan_undoing(writes);
  else if (reversal.activity.has_work(loop))
    plan_copies(writes);
  if (has_checkpoints()) {
    for (size_t k : kept) kept_slots.push_back(outer.declare(local_slots * body.arguments[k]->type.bytes()));
    if (log) kept_slots.push_back(outer.declare(local_slots * 4));
  } else {
    copy_locals(b.word(0), false);
  }
  Cloner& cloner = outer.cloner;
  b.location = loop.location;
  Values last = b.loop(joined({b.word(0)}, cloner(loop.operands)), [&](const Values& arguments) {
    Value* trip = arguments[0];
    cloner.bind(body.arguments, tail(arguments, 1));
    for (const Instruction* each : body.body) {
      if (each->op != Op::break_if) {
        reversal.replay(cloner, outer.slice, *each, log ? &*log : nullptr);
        continue;
      }
      b.location = each->location;
      b.break_if(cloner(each->operands[0]), arguments);
      if (log) b.break_if(log->is_full(), arguments);
      if (!has_checkpoints()) continue;
      Schedule schedule(b, first_bits);
      Value* slot = schedule.slot_of(trip);
      Values state;
      for (size_t k : kept) state.push_back(arguments[1 + k]);
      b.when(b.apply(Op::and_, schedule.is_kept_at_first(trip), b.apply(Op::slt, slot, slots)),
             [&] { save(slot, state); });
    }
    return joined({b.apply(Op::add, trip, 1)}, cloner(body.yields));
  });
  trips = last[0];
  for (size_t k = 0; k < loop.results.size(); ++k) cloner.bind(loop.results[k], last[1 + k]);
}

Value* LoopReversal::counter_at(size_t argument, Value* trip) {
  Value* step = outer.primal(steps.at(argument));
  return b.apply(Op::add, outer.primal(loop.operands[argument]),
                 b.apply(Op::mul, b.resize(trip, step->type, false), step));
}

void LoopReversal::enter_trip(Cloner& cloner, Value* trip, const Values& state) {
  for (size_t k = 0; k < body.arguments.size(); ++k)
    cloner.bind(body.arguments[k],
                steps.contains(k) ? counter_at(k, trip) : b.constant(body.arguments[k]->type, 0));
  for (size_t k = 0; k < kept.size(); ++k) cloner.bind(body.arguments[kept[k]], state[k]);
}

Values LoopReversal::run_trip(Value* trip, const Values& state) {
  Cloner cloner(b, outer.current);
  enter_trip(cloner, trip, state);
  for (const Instruction* each : body.body)
    if (each->op != Op::break_if) reversal.replay(cloner, slice, *each, log ? &*log : nullptr);
  Values next;
  for (size_t k : kept) next.push_back(cloner(body.yields[k]));
  return next;
}

Values LoopReversal::sweep_trip(Value* trip, const Values& state, const Values& sums) {
  Sweep sweep(reversal, body, reversal.adjoint_slice(body), outer.current, is_coarse);
  enter_trip(sweep.cloner, trip, state);
  sweep.forward();
  Values earlier;
  auto seed = [&] {
    for (size_t k = 0; k < active.size(); ++k) reversal.adjoints.add(body.yields[active[k]], sums[k]);
  };
  sweep.reverse(seed, [&] {
    for (size_t k : active) {
      Value* sum = reversal.adjoints.take(body.arguments[k]);
      earlier.push_back(sum != nullptr ? sum : b.constant(body.arguments[k]->type, 0));
    }
  });
  b.location = loop.location;
  return earlier;
}

Values LoopReversal::reverse_trips(const Values& sums) {
  Value *count = outer.reach(trips), *bits = nullptr;
  auto last_trip = [&] { return b.apply(Op::sub, count, 1); };
  if (!has_checkpoints())
    return b.fold_range(b.word(0), count, sums, [&](Value* done, const Values& later) {
      return sweep_trip(b.apply(Op::sub, last_trip(), done), {}, later);
    });
  Value* planned = bits = outer.reach(first_bits);
  if (is_coarse) {
    bits = Schedule::bits_for(b, count, outer.reach(slots), planned);
    reversal.scratch.require(b, b.apply(Op::ne, bits, 0), "a loop has too many steps");
    count = b.select(b.apply(Op::ne, bits, 0), count, b.word(0));
  }
  Schedule schedule(b, bits);
  // With other digits than were planned, only the first checkpoint is of use.
  Value* first_start =
      b.select(b.apply(Op::eq, bits, planned), schedule.last_kept_at_first(last_trip()), b.word(0));
  Values last =
      b.fold_range(b.word(0), count, joined({first_start}, sums), [&](Value* done, const Values& carried) {
        Value *trip = b.apply(Op::sub, last_trip(), done), *start = carried[0];
        restore_stripes(start, b.apply(Op::smin, b.apply(Op::add, trip, 2), count));
        Values state = b.fold_range(
            start, trip, restore(schedule.slot_of(start)), [&](Value* passed, const Values& now) {
              b.when(b.apply(Op::and_, b.apply(Op::ne, passed, start), schedule.is_on_way_to(passed, trip)),
                     [&] { save(schedule.slot_of(passed), now); });
              return run_trip(passed, now);
            });
        Values earlier = sweep_trip(trip, state, tail(carried, 1));
        return joined({schedule.before(trip)}, earlier);
      });
  return tail(last, 1);
}

void LoopReversal::reverse() {
  if (!reversal.activity.has_work(loop)) {
    if (log) log->rewind(outer.current, log->start());
    return copy_locals(b.word(0), true);
  }
  Values sums;
  for (size_t k : active) {
    Value* sum = reversal.adjoints.take(loop.results[k]);
    sums.push_back(sum != nullptr ? sum : b.constant(body.arguments[k]->type, 0));
  }
  sums = reverse_trips(sums);
  for (size_t k = 0; k < active.size(); ++k) reversal.adjoints.add(loop.operands[active[k]], sums[k]);
}

}  // namespace tic::passes

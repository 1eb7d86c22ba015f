#include "passes/gradients/reverse/loop_reversal.h"

#include <algorithm>

#include "passes/analysis/sizes.h"
#include "passes/gradients/checkpoints/schedule.h"
#include "passes/support/support.h"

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

// An index that each trip moves by the same constant.
struct Progression {
  Affine first;
  int64_t step;
};

std::optional<Progression> progression_of(Value* index, const Region& body) {
  Affine first = affine_of(index);
  Wide step = 0;
  for (Value* argument : body.arguments) {
    Wide factor = first.factor_of(argument);
    std::optional<Counter> counter = factor != 0 ? as_counter(argument) : std::nullopt;
    if (!counter || !counter->step.is_constant()) continue;
    step += factor * counter->step.constant;
    first = first + (Affine::of_term(counter->first) - Affine::of_term(argument)) * factor;
  }
  if (step == 0 || magnitude(step) > INT32_MAX ||
      !first.all_values([&](const Value* each) { return is_invariant(*each, body); }))
    return std::nullopt;
  return Progression{first, static_cast<int64_t>(step)};
}

}  // namespace

LoopReversal::LoopReversal(Sweep& outer, const Instruction& loop)
    : slice(outer.reversal.adjoint_slice(loop.body(), true)),
      is_coarse(outer.is_coarse && needs_whole_copies(loop, outer.reversal.touches)),
      outer(outer),
      reversal(outer.reversal),
      b(outer.b),
      loop(loop),
      body(loop.body()) {
  for (size_t k = 0; k < body.arguments.size(); ++k) {
    if (std::optional<Counter> counter = as_counter(body.arguments[k]))
      counters.emplace(k, *counter);
    else if (slice.needs(body.arguments[k]))
      kept.push_back(k);
    if (reversal.activity.is_active(body.arguments[k])) active.push_back(k);
  }
}

bool LoopReversal::try_stripes(const std::vector<Touch>& writes) {
  if (writes[0].unit.is_tree()) return false;
  for (size_t axis = 0; axis < writes[0].place.indices.size(); ++axis) {
    Value* index = writes[0].place.indices[axis];
    std::optional<Progression> stripes = progression_of(index, body);
    if (!stripes || !std::ranges::all_of(writes, [&](const Touch& each) {
          return constant_difference(each.place.indices[axis], index) == 0;
        }))
      continue;
    striped.push_back({Copies(reversal.scratch, false, writes, loop), axis, stripes->first, stripes->step});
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
  copies = Copies(reversal.scratch, true, writes, loop);
  slots = copies.slots(b);
  stride_bits = copies.stride_bits(b);
  first_bits = Schedule::first_bits(Int(b, slots));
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
        local_bytes + local->bytes() <= max_kept_local_bytes) {
      local_bytes += local->bytes();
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
  stride_bits = b.word(0);
  bound_log(logged, bits);
  for (KeptLocal& local : locals)
    local.slots = outer.declare(local_slots * round_up(local.original->definition->bytes(), 8));
}

// Serial code gives entries back as it goes. A parallel loop keeps them all until it ends, also those of
// trips that have run again.
void LoopReversal::bound_log(const std::vector<const Instruction*>& logged, int bits) {
  const Instruction* parallel = loop.enclosing(Op::parallel_for);
  for (const Instruction* write : logged) {
    std::optional<Size> runs = 1;
    for (const Instruction* at = write; runs && at != (parallel != nullptr ? parallel : &loop);) {
      at = at->parent->owner;
      if (at->op != Op::loop && at->op != Op::parallel_for) continue;
      std::optional<Size> count = trips_of(*at, b.function);
      if (count && at == &loop && parallel != nullptr && has_checkpoints())
        count = min(*count * Schedule::digits(*count, bits), most_counted);
      // Around the call, a loop may have code before its exit.
      if (count && at->op == Op::loop && at->enclosing(Op::differentiate) == nullptr) *count += 1;
      runs = count ? std::optional(min(*runs * *count, most_counted)) : std::nullopt;
    }
    const Instruction* branch = write->enclosing(Op::if_);
    reversal.scratch.expect_entries(runs,
                                    branch != nullptr && branch->enclosing(Op::differentiate) != nullptr);
  }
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
    Value* copy = slot_in(local.slots, round_up(local.original->definition->bytes(), 8), slot);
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
  for (const Striped& each : striped) {
    Int first = build_invariant(b, each.first, i32, body, outer.current) + Int(b, first_trip) * each.step;
    each.start.restore_stripes(b, outer.current,
                               {each.axis, first, Int(b, end_trip) - first_trip, each.step});
  }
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
  Values last = b.loop(joined({b.word(0)}, cloner(Loop(loop).initial())), [&](const Values& arguments) {
    Int trip(b, arguments[0]);
    cloner.bind(body.arguments, tail(arguments, 1));
    for (const Instruction* each : body.body) {
      if (each->op != Op::break_if) {
        reversal.replay(cloner, outer.slice, *each, log ? &*log : nullptr);
        continue;
      }
      b.location = each->location;
      b.break_if(cloner(each->condition()), arguments);
      if (log) b.break_if(log->is_full(), arguments);
      if (!has_checkpoints()) continue;
      Schedule schedule(Word(b, first_bits), Word(b, stride_bits));
      Int slot = schedule.slot_of(trip);
      Values state;
      for (size_t k : kept) state.push_back(arguments[1 + k]);
      b.when(schedule.is_kept_at_first(trip) & (slot < slots), [&] { save(slot, state); });
    }
    return joined({trip + 1}, cloner(body.yields));
  });
  trips = last[0];
  for (size_t k = 0; k < loop.results.size(); ++k) cloner.bind(loop.results[k], last[1 + k]);
}

Value* LoopReversal::counter_at(const Counter& counter, Value* trip) {
  Value* step = build_invariant(b, counter.step, counter.value->type, body, outer.current);
  return outer.primal(counter.first) + Word(b, trip).resized(step->type) * step;
}

void LoopReversal::enter_trip(Cloner& cloner, Value* trip, const Values& state) {
  for (size_t k = 0; k < body.arguments.size(); ++k)
    cloner.bind(body.arguments[k], counters.contains(k) ? counter_at(counters.at(k), trip)
                                                        : b.constant(body.arguments[k]->type, 0));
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
  Int count(b, outer.reach(trips));
  if (!has_checkpoints())
    return b.fold_range(b.word(0), count, sums, [&](Value* done, const Values& later) {
      return sweep_trip(count - 1 - done, {}, later);
    });
  Word planned(b, outer.reach(first_bits)), bits = planned, stride(b, outer.reach(stride_bits));
  if (is_coarse) {
    bits = Schedule::bits_for(count, stride, Int(b, outer.reach(slots)), Int(planned));
    reversal.scratch.require(b, bits != 0, "a loop has too many steps");
    count = select(bits != 0, count, 0);
  }
  Schedule schedule(bits, stride);
  // With other digits than were planned, only the first checkpoint is of use.
  Value* first_start = select(bits == planned, schedule.last_kept_at_first(count - 1), 0);
  Values last =
      b.fold_range(b.word(0), count, joined({first_start}, sums), [&](Value* done, const Values& carried) {
        Int trip = count - 1 - done, start(b, carried[0]);
        restore_stripes(start, min(trip + 2, count));
        Values state = b.fold_range(start, trip, restore(schedule.slot_of(start)),
                                    [&](Value* number, const Values& now) {
                                      Int passed(b, number);
                                      b.when((passed != start) & schedule.is_on_way_to(passed, trip),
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
  for (size_t k = 0; k < active.size(); ++k) reversal.adjoints.add(Loop(loop).initial()[active[k]], sums[k]);
}

}  // namespace tic::passes

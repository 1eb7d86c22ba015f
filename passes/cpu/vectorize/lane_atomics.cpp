#include "passes/cpu/vectorize/lane_atomics.h"

#include <algorithm>
#include <bit>
#include <set>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/cpu/threads/privatize_scatters.h"
#include "passes/cpu/vectorize/trusting_body.h"
#include "passes/cpu/vectorize/widener.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t max_window_bytes = 32, min_members = 2, max_members = 8;
constexpr size_t max_single_lane_arm = 48;

// Calls `run` with each lane of `bits` and what the call before returned.
void for_each_lane(Builder& b, Value* bits, const Values& initial,
                   const std::function<Values(Value*, const Values&)>& run) {
  b.loop(joined({bits}, initial), [&](const Values& state) {
    Word left(b, state[0]);
    b.break_if(left == 0);
    Word lowered = left - 1;
    Values next = run(b.apply(Op::popcount, ~left & lowered), tail(state, 1));
    return joined({left & lowered}, next);
  });
}

// Adds for all lanes of `bits`, and gives the first one's result.
Value* draw_tickets(Builder& b, const Instruction& update, const Values& operands, Value* bits) {
  b.function.module.remark(update.location, "one atomic serves all the lanes that reach this counter");
  Word total = Word(b, b.apply(Op::popcount, bits)).resized(update.result()->type) * operands[2];
  return b.rmw(update.combiner(), operands[0], operands[1], update.offset(), total);
}

bool is_sum(const Instruction& atomic) {
  return atomic.op == Op::rmw && (atomic.combiner() == Op::add || atomic.combiner() == Op::sub);
}

const Instruction* leading_counter(const Region& arm, const LaneShapes& shapes) {
  auto first =
      std::ranges::find_if_not(arm.body, [](const Instruction* each) { return each->has_any(pure); });
  return first != arm.body.end() && is_counter_update(**first, shapes) ? *first : nullptr;
}

// A masked scatter has a branch for each lane. Only under a test of data are those hard to predict.
bool only_scatters(const Region& arm, const LaneShapes& shapes) {
  const Value* condition = arm.owner->condition();
  if (shapes.is_known_on_entry(condition) || !checks_of(*arm.owner).empty()) return false;
  int scatters = 0, others = 0;
  walk(arm, [&](const Instruction& each) {
    bool is_scatter =
        each.op == Op::write && shapes(each.index()).varying && !shapes.is_known_on_entry(each.index());
    scatters += is_scatter ? 1 : 0;
    others += is_scatter || each.has_any(pure) || each.op == Op::if_ || each.op == Op::fail ? 0 : 1;
  });
  return scatters > 0 && others == 0;
}

// Additions to neighbouring scalars of a private copy, which a lane does as one short vector. It covers no
// others, since a load that overlaps part of a recent store must wait for it.
struct Window {
  std::vector<const Instruction*> members;  // by rising offset
  Value* amounts = nullptr;                 // a local with all of lane 0's, then lane 1's
  bool gives_old_values = false;            // which then replace the amounts

  Type scalar() const { return members[0]->result()->type; }
  int64_t slot_of(const Instruction* update) const {
    return (update->offset() - members[0]->offset()) / scalar().bytes();
  }
  int size() const { return static_cast<int>(members.size()); }
  bool takes(const Instruction* update) const {
    return slot_of(update) == size() && size() < std::min(max_members, max_window_bytes / scalar().bytes());
  }
};

std::vector<Window> find_windows(const std::vector<const Instruction*>& atomics, const Module& module) {
  // By the index's id, which unlike its address is the same in every build.
  std::map<std::tuple<int64_t, uint32_t, Type, Op>, std::vector<const Instruction*>> kinds;
  for (const Instruction* update : atomics)
    if (is_copy_update(*update, module) && update->result()->type.bytes() >= 4)
      kinds[{Access(*update).storage().id(), update->index()->id, update->result()->type, update->combiner()}]
          .push_back(update);
  std::vector<Window> windows;
  for (auto& [kind, alike] : kinds) {
    std::ranges::sort(alike, {}, [](const Instruction* update) {
      return std::pair(update->offset(), update->result()->id);
    });
    for (const Instruction* update : alike) {
      if (update == alike[0] || !windows.back().takes(update)) windows.emplace_back();
      windows.back().members.push_back(update);
    }
  }
  // By number, since the list grows.
  for (size_t k = 0; k < windows.size(); ++k) {
    auto& members = windows[k].members;
    auto end = members.begin() + static_cast<int>(std::bit_floor(members.size()));
    Window rest{{end, members.end()}};
    members.erase(end, members.end());
    if (!rest.members.empty()) windows.push_back(rest);
  }
  std::erase_if(windows, [](const Window& window) { return window.size() < min_members; });
  return windows;
}

class LaneLoop {
 public:
  LaneLoop(Builder& builder, const Widened& widened, int width)
      : b(builder), widened(widened), width(width) {}

  Values run(const std::vector<const Instruction*>& atomics, Value* mask) {
    windows = find_windows(atomics, b.function.module);
    std::set<const Instruction*> in_windows;
    for (Window& window : windows) {
      in_windows.insert(window.members.begin(), window.members.end());
      prepare(window);
    }
    for (const Instruction* atomic : atomics) {
      if (in_windows.contains(atomic)) continue;
      singles.push_back(atomic);
      for (Value* operand : atomic->operands) spill(operand);
      old_values[atomic] = b.local(atomic->result()->type.bytes() * width);
    }
    Value* bits = mask != nullptr ? b.make(Op::mask_bits, i32, {mask}) : b.word((int64_t{1} << width) - 1);
    Values tickets;
    if (const Instruction& first = *atomics[0]; is_sum(first) && !spilled.contains(first.index()) &&
                                                !spilled.contains(first.value()) &&
                                                !in_windows.contains(&first))
      tickets = {draw_tickets(
          b, first, {widened(first.reference()), widened(first.index()), widened(first.value())}, bits)};
    auto run = [&](Value* lane, const Values& ticket) { return run_lane(lane, ticket); };
    if (mask != nullptr)
      for_each_lane(b, bits, tickets, run);
    else
      b.fold_range(b.word(0), b.word(width), tickets, run);
    std::map<const Instruction*, Value*> from_windows;
    for (const Window& window : windows) {
      Values old = old_values_in(window);
      for (const Instruction* update : window.members) from_windows[update] = old[window.slot_of(update)];
    }
    Values results;
    for (const Instruction* atomic : atomics)
      results.push_back(in_windows.contains(atomic) ? from_windows[atomic]
                                                    : b.read(atomic->result()->type.with_lanes(width),
                                                             old_values[atomic], b.word(0), 0));
    return results;
  }

 private:
  Values old_values_in(const Window& window) {
    Type type = window.scalar().with_lanes(width);
    Values unused(window.size(), b.constant(type, 0));
    if (!window.gives_old_values) return unused;
    Instruction& read =
        b.emit(Op::read_strided, {window.amounts, b.word(0), b.constant(boolean.with_lanes(width), 1)},
               {0, window.size(), (1 << window.size()) - 1});
    while (read.results.size() < unused.size()) b.function.add_result(read, type);
    return read.results;
  }

  void spill(Value* original) {
    if (original->type.is_ref() || spilled.contains(original)) return;
    Value* value = widened(original);
    if (value->type.is_vector()) spilled[original] = spill_lanes(b, value);
  }

  void prepare(Window& window) {
    spill(window.members[0]->index());
    window.gives_old_values =
        b.function.module.fields[Access(*window.members[0]).storage().id()].role == FieldRole::shares;
    Type type = window.scalar().with_lanes(width);
    Values columns(window.size(), b.constant(type, 0));
    for (const Instruction* update : window.members) {
      Value* amount = widened(update->value());
      columns[window.slot_of(update)] =
          amount->type.is_vector() ? amount : b.make(Op::broadcast, type, {amount});
    }
    window.amounts = b.local(int64_t{type.bytes()} * width * window.size());
    b.emit(Op::write_strided,
           joined({window.amounts, b.word(0), b.constant(boolean.with_lanes(width), 1)}, columns),
           {0, window.size(), (1 << window.size()) - 1});
  }

  // A ticket is the result of the first atomic, if that has run for all lanes.
  Values run_lane(Value* lane, Values tickets) {
    std::map<const Value*, Value*> loaded;
    auto in_lane = [&](Value* original) {
      if (!spilled.contains(original)) return widened(original);
      Value*& value = loaded[original];
      if (value == nullptr) value = b.read(original->type, spilled[original], lane, 0);
      return value;
    };
    for (const Window& window : windows) {
      const Instruction& first = *window.members[0];
      Type type = window.scalar().with_lanes(window.size());
      Value *storage = widened(first.reference()), *index = in_lane(first.index());
      Value* old = b.read(type, storage, index, first.offset());
      Value* amounts = b.read(type, window.amounts, Word(b, lane) * window.size(), 0);
      b.write(storage, index, first.offset(), updated_privately(b, first, old, amounts));
      if (window.gives_old_values) b.write(window.amounts, Word(b, lane) * window.size(), 0, old);
    }
    for (const Instruction* atomic : singles) {
      Values operands = atomic->operands;
      for (Value*& operand : operands) operand = in_lane(operand);
      bool has_run = !tickets.empty() && atomic == singles[0];
      b.write(
          old_values[atomic], lane, 0,
          has_run ? tickets[0] : b.make(atomic->op, atomic->result()->type, operands, atomic->immediates));
      if (has_run) tickets[0] = b.apply(atomic->combiner(), tickets[0], widened(atomic->value()));
    }
    return tickets;
  }

  Builder& b;
  const Widened& widened;
  int width;
  std::vector<Window> windows;
  std::vector<const Instruction*> singles;
  std::map<const Value*, Value*> spilled;
  std::map<const Instruction*, Value*> old_values;
};

}  // namespace

Values run_atomics(Builder& builder, const std::vector<const Instruction*>& atomics, const Widened& widened,
                   Value* mask, int width) {
  return LaneLoop(builder, widened, width).run(atomics, mask);
}

bool is_counter_update(const Instruction& atomic, const LaneShapes& shapes) {
  return is_sum(atomic) && std::ranges::all_of(atomic.operands, [&](const Value* operand) {
           return shapes(operand).is_uniform();
         });
}

bool suits_single_lanes(const Region& arm, const LaneShapes& shapes) {
  if (!arm.yields.empty()) return false;
  bool suits =
      is_rare(arm) || (count_instructions(arm) <= max_single_lane_arm && !contains_op(arm, Op::loop) &&
                       (leading_counter(arm, shapes) != nullptr || only_scatters(arm, shapes)));
  if (!suits) return false;
  walk(arm, [&](const Instruction& each) {
    suits &=
        !each.has_any(reads | writes) || !shapes(each.reference()).varying || arm.defines(*each.reference());
  });
  return suits;
}

void run_in_single_lanes(Builder& b, const Region& arm, const LaneShapes& shapes, const Widened& widened,
                         Value* mask) {
  std::map<const Value*, Value*> spilled;
  auto in_memory = [](Type type) { return type.is_bool() ? Type{Scalar::i8, type.lanes} : type; };
  auto spill = [&](Value* value) {
    if (arm.defines(*value) || shapes(value).is_uniform() || spilled.contains(value)) return;
    Value* vector = widened(value);
    spilled[value] =
        spill_lanes(b, vector->type.is_bool() ? b.resize(vector, in_memory(vector->type), false) : vector);
  };
  walk(arm, [&](const Instruction& each) {
    std::ranges::for_each(each.operands, spill);
    for (const Region& inner : each.regions) std::ranges::for_each(inner.yields, spill);
  });
  auto in_lane = [&](Value* lane, Value* value) {
    if (!spilled.contains(value)) return widened(value);
    Value* stored = b.read(in_memory(value->type), spilled[value], lane, 0);
    return value->type.is_bool() ? (Word(b, stored) != 0).value() : stored;
  };

  Value* bits = b.make(Op::mask_bits, i32, {mask});
  const Instruction* counter = leading_counter(arm, shapes);
  if (counter == nullptr) {
    return for_each_lane(b, bits, {}, [&](Value* lane, const Values&) {
      return Cloner(b, [&](Value* value) { return in_lane(lane, value); }).splice(arm, {});
    });
  }
  const Instruction& update = *counter;
  Cloner ahead(b, [&](Value* value) { return in_lane(b.word(0), value); });
  Values operands = update.operands;
  for (Value*& operand : operands) operand = recompute(ahead, arm, operand);
  for_each_lane(b, bits, {draw_tickets(b, update, operands, bits)}, [&](Value* lane, const Values& ticket) {
    Cloner copy(b, [&](Value* value) { return in_lane(lane, value); });
    copy.bind(update.result(), ticket[0]);
    for (const Instruction* each : arm.body)
      if (each != &update) copy.clone(*each);
    return Values{b.apply(update.combiner(), ticket[0], operands[2])};
  });
}

}  // namespace tic::passes

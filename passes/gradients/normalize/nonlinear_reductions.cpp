// A contended minimum, maximum or product becomes a store of the total, whose derivative is a sum over the
// winners or the factors. Copies of the loop that write only scratch fields find the totals and sums first.
//
// If the loop also reads such a scalar, or changes it in another way, only a race could make iterations share
// it. The update is then doubtful: the copies find out which scalars have one visitor, and there it is made
// plainly.
#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/gradients/analysis/refusals.h"
#include "passes/gradients/normalize/normalize.h"
#include "passes/gradients/normalize/stand_ins.h"
#include "passes/gradients/rules.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// The scratch copies of one reduced storage.
// `count` is of the factors that are zero, or of the winners.
// The last two come once for each piece of an iteration's number.
enum Table : uint8_t { total, count, slope, outcome, first_visitor, last_visitor };

// The tables hold floats of the place's type, and a piece becomes the bits of a normal one below 8.
constexpr int half_piece_bits = 14;
int pieces_for(Type type) { return type == f16 ? 3 : 1; }

bool is_product(const Instruction& atomic) {
  return atomic.combiner() == Op::fmul || atomic.combiner() == Op::fdiv;
}

class Expander {
 public:
  Expander(Rewriter& b, Scratch& scratch, const Instruction& loop, const Slice& slice,
           std::vector<const Instruction*> updates, std::vector<const Instruction*> doubtful,
           std::vector<const Instruction*> contested, StandIns stand_ins)
      : b(b),
        scratch(scratch),
        loop(loop),
        slice(slice),
        updates(std::move(updates)),
        doubtful(std::move(doubtful)),
        contested(std::move(contested)),
        stand_ins(std::move(stand_ins)) {}

  void run() {
    for (const Instruction* each : updates) {
      place = accessed_place(*each);
      for (Table table : {total, count, slope, outcome, first_visitor, last_visitor}) {
        bool is_needed = table >= first_visitor ? is_doubtful(*each) : table == total || is_summed(*each);
        for (int piece = 0; is_needed && piece < (table >= first_visitor ? pieces_for(place.type) : 1);
             ++piece)
          if (std::tuple key(storage_key(*place.storage()), table, piece); !tables.contains(key))
            tables.emplace(key, scratch.add_table(b, place));
      }
    }
    copy_loop(&Expander::start);
    copy_loop(&Expander::reduce);
    if (std::ranges::any_of(updates, [&](const Instruction* each) { return is_summed(*each); })) {
      copy_loop(&Expander::sum_slopes);
      copy_loop(&Expander::find_outcome);
    }
    copy_loop(&Expander::finish, true);
  }

 private:
  using Phase = void (Expander::*)();

  void copy_loop(Phase phase, bool is_whole = false) {
    if (!is_whole) stand_ins.refresh(b);
    Cloner cloner(b);
    std::function<void(const Instruction&)> copy = [&](const Instruction& each) {
      b.location = each.location;
      bool is_update = std::ranges::count(updates, &each) != 0;
      bool is_rehearsed = !is_whole && slice.keeps(each) && is_place_access(each);
      if (is_update || is_rehearsed) {
        place = place_of(cloner(each.reference()));
        place.type = accessed_place(each).type;
        storage = storage_key(*accessed_place(each).storage());
        if (has_visitors(each) && phase == &Expander::start) clear_visitors();
        if (has_visitors(each) && phase == &Expander::reduce) note_visitor(cloner);
      }
      Value* stand_in = is_rehearsed ? stand_ins.find(b, place, false) : nullptr;
      // The loop itself visits the cells from before it.
      if (!is_whole && slice.keeps(each) && is_structure_op(each) &&
          (each.op != Op::visits || !each.is_parallel()))
        stand_in = stand_ins.find(b, place_of(cloner(each.reference())), true);
      if (is_update) {
        update = &each;
        operand = cloner(each.value());
        (this->*phase)();
        if (stand_in != nullptr) update_plainly(stand_in);
      } else if (stand_in != nullptr) {
        cloner.clone(each).reference() = stand_in;
      } else if (each.op == Op::if_ || each.op == Op::loop) {
        copy_owner(b, cloner, each, copy);
      } else if (is_whole || slice.keeps(each) || !each.has_any(writes | effect)) {
        cloner.clone(each);
      } else {
        leave_out(b, cloner, each);
      }
    };
    const Region& body = copy_owner(b, cloner, loop, copy).body();
    // Every copy must compute the same bits, whatever else it uses them for.
    walk(body, [](Instruction& each) {
      if (each.has_any(pure) && each.has_any(takes_floats)) each.mode = FloatMode::precise;
    });
  }

  Real number(int value) { return {b, b.make(Op::stof, place.type, {b.word(value)})}; }
  Value* in(Table table, int piece = 0) { return tables.at({storage, table, piece})(b, place); }
  Real get(Table table, int piece = 0) { return {b, b.load(place.type, in(table, piece))}; }
  Value* target() { return same_place_in(b, place.root, place, std::identity()); }
  Value* factor() { return update->combiner() == Op::fdiv ? number(1) / operand : operand; }
  Truth is_zero(Value* value) { return value == number(0); }
  void combine(Table table, Op op, Value* value) { b.atomic(op, in(table), value); }

  void update_plainly(Value* at) {
    b.store(at, b.apply(update->combiner(), b.load(place.type, at), operand));
  }

  bool is_doubtful(const Instruction& each) const { return std::ranges::count(doubtful, &each) != 0; }
  // If the extreme so far decides who takes part, the copies may see different winners. The one that stores
  // last then has the whole derivative.
  bool is_summed(const Instruction& each) const {
    return is_product(each) || std::ranges::count(contested, &each) == 0;
  }
  // Reads count too, so that `if (v > m[k]) atomic_max(m[k], v)` is shared however few iterations pass the
  // test.
  bool has_visitors(const Instruction& access) const {
    return std::ranges::any_of(doubtful, [&](const Instruction* each) {
      return may_share_scalar(accessed_place(*each), accessed_place(access));
    });
  }

  void clear_visitors() {
    for (int piece = 0; piece < pieces_for(place.type); ++piece) {
      b.store(in(first_visitor, piece), number(8));
      b.store(in(last_visitor, piece), number(0));
    }
  }

  void note_visitor(Cloner& cloner) {
    ParallelLoop range(loop);
    Word iteration(b, b.word(0));
    for (size_t axis = 0; axis < range.rank(); ++axis) {
      Word extent = Word(b, cloner(range.high(axis))) - cloner(range.low(axis));
      iteration = iteration * (extent | 1) + cloner(range.indices()[axis]);
    }
    for (int piece = 0; piece < pieces_for(place.type); ++piece) {
      Value* visitor = nullptr;
      if (place.type == f16) {
        Word bits = ((iteration >> (piece * half_piece_bits)) & ((1 << half_piece_bits) - 1)) + 0x400;
        visitor = b.bitcast(bits.resized(i16), f16);
      } else {
        visitor = convert_float(b, b.bitcast((iteration & 0x3fffffff) + 0x800000, f32), place.type);
      }
      b.atomic(Op::fmin, in(first_visitor, piece), visitor);
      b.atomic(Op::fmax, in(last_visitor, piece), visitor);
    }
  }

  void start() {
    b.store(in(total), is_product(*update) ? number(1) : stopped(b, b.load(place.type, target())));
    if (!is_summed(*update)) return;
    for (Table table : {count, slope}) b.store(in(table), number(0));
  }

  void reduce() {
    if (!is_product(*update)) return combine(total, update->combiner(), stopped(b, operand));
    Value* value = stopped(b, factor());
    combine(total, Op::fmul, select(is_zero(value), number(1), value));
    combine(count, Op::fadd, select(is_zero(value), number(1), number(0)));
  }

  Truth wins(Value* value) { return value == get(total); }

  void sum_slopes() {
    if (!is_summed(*update)) return;
    if (!is_product(*update)) {
      return b.when(wins(operand), [&] {
        combine(count, Op::fadd, number(1));
        combine(slope, Op::fadd, derived(b, number(0), operand));
      });
    }
    Value *value = factor(), *fixed = stopped(b, value);
    Real zeros = get(count);
    Truth is_only_zero = is_zero(fixed) & (zeros == number(1));
    Real others = select(is_zero(zeros), get(total) / fixed, select(is_only_zero, get(total), number(0)));
    combine(slope, Op::fadd, derived(b, number(0), others * value));
  }

  void find_outcome() {
    if (!is_summed(*update)) return;
    Real old(b, b.load(place.type, target()));
    if (is_product(*update)) {
      Value* product = derived(b, select(is_zero(get(count)), get(total), number(0)), get(slope));
      return b.store(in(outcome), old * product);
    }
    Truth old_wins = wins(old) | is_zero(get(count));
    Real sum = get(slope) + select(old_wins, old, number(0));
    Real winners = get(count) + select(old_wins, number(1), number(0));
    b.store(in(outcome), derived(b, get(total), sum / winners));
  }

  void finish() {
    if (!is_doubtful(*update)) return store_outcome();
    Truth is_shared(b, b.truth(false));
    for (int piece = 0; piece < pieces_for(place.type); ++piece) {
      Real first = get(first_visitor, piece);
      is_shared = is_shared | (first < get(last_visitor, piece));
    }
    Branch branch(b.emit(Op::if_, {is_shared.value()}));
    b.inside(branch.then(), [&] { store_outcome(); });
    b.inside(branch.otherwise(), [&] { update_plainly(target()); });
  }

  void store_outcome() {
    if (is_summed(*update)) return b.store(target(), get(outcome));
    if (const Field* field = field_of(place, b.function.module);
        field != nullptr && is_sparse(b.function.module.nodes, field->node))
      b.emit(Op::activate, {b.element(place.root, place.indices)});
    b.when(wins(operand), [&] { b.store(target(), operand); });
  }

  Rewriter& b;
  Scratch& scratch;
  const Instruction& loop;
  const Slice& slice;
  std::vector<const Instruction*> updates, doubtful, contested;
  StandIns stand_ins;
  std::map<std::tuple<StorageKey, Table, int>, Scratch::Table> tables;
  // Of the access that a phase is at.
  const Instruction* update = nullptr;
  StorageKey storage;
  Place place;
  Value* operand = nullptr;
};

bool commute(const Instruction& update, const Instruction& other) {
  return other.op == Op::atomic &&
         (other.combiner() == update.combiner() || (is_product(other) && is_product(update)));
}

// The loop's accesses that would race with the update, if another iteration made them to its scalar.
std::vector<Touch> rivals_of(const Instruction& update, const Instruction& loop, const Touches& touches) {
  std::optional<Touch> own = touches.of(update);
  std::vector<Touch> found;
  walk(loop.body(), [&](const Instruction& each) {
    std::optional<Touch> other = touches.of(each);
    if (own && other && !commute(update, each) && may_feed(*other, *own)) found.push_back(*other);
  });
  return found;
}

// The trees whose cells or lists the slice changes, or asks about after a change.
std::set<Unit> changed_trees(const Instruction& loop, const Slice& slice, const Order& order,
                             const std::vector<Touch>& written) {
  std::set<Unit> trees;
  auto comes_before = [&](const Touch& write, const Touch& read) {
    const Instruction* repeated = read.instruction->enclosing(Op::loop);
    return order.first(*write.instruction) < order.first(*read.instruction) ||
           (repeated != nullptr && loop.body().contains(*repeated));
  };
  for (const Touch& write : written) {
    auto sees_change = [&](const Touch& read) {
      return read.is_structure && may_feed(write, read) && comes_before(write, read);
    };
    if (slice.keeps(*write.instruction) &&
        (write.is_structure || std::ranges::any_of(slice.reads(), sees_change)))
      trees.insert(write.unit);
  }
  return trees;
}

}  // namespace

void expand_nonlinear_reductions(Function& kernel, const Instruction& root, const Activity& activity,
                                 Scratch& scratch) {
  Touches touches(kernel);
  Order order(root.body());
  std::vector<bool> used = used_values(kernel);
  expand_each(kernel, [&](Rewriter& b, Instruction& loop) {
    if (loop.op != Op::parallel_for || !root.body().contains(loop)) return false;
    std::vector<const Instruction*> updates, doubtful;
    for (const Instruction* each : find_all(loop.body(), Op::atomic)) {
      bool is_extreme = each->combiner() == Op::fmin || each->combiner() == Op::fmax;
      if (!(is_extreme || is_product(*each)) || used[each->result()->id] || !activity.takes_part(*each))
        continue;
      std::vector<Touch> rivals = rivals_of(*each, loop, touches);
      // refuse_races reports those that stay.
      if (std::ranges::any_of(rivals, [&](const Touch& rival) {
            return all_iterations_meet(*each, *rival.instruction, loop);
          }))
        continue;
      updates.push_back(each);
      if (!rivals.empty()) doubtful.push_back(each);
    }
    if (updates.empty()) return false;
    Slice slice(touches, order, loop.body());
    for (const Instruction* update : updates) {
      for (const Value* operand : update->operands) slice.add(operand);
      if (update->parent != &loop.body()) slice.add(*update->parent->owner);
    }
    std::vector<Touch> written = touches.writes_in(loop);
    std::vector<const Instruction*> contested = doubtful;
    std::erase_if(contested, [&](const Instruction* each) {
      std::optional<Touch> write = touches.of(*each);
      return !write || !slice.reads_from(*write);
    });
    Expander(b, scratch, loop, slice, updates, doubtful, contested,
             StandIns(b, scratch, slice, written, changed_trees(loop, slice, order, written)))
        .run();
    return true;
  });
}

}  // namespace tic::passes

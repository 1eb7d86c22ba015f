// A contended minimum, maximum or product becomes a store of the total, whose derivative is a sum over the
// winners or the factors. Copies of the loop that write only scratch fields find the totals and sums first.
//
// If the loop also reads such a scalar, or changes it in another way, only a race could make iterations share
// it. The update is then doubtful: the copies find out which scalars have one visitor, and there it is made
// plainly.
#include <algorithm>

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/gradients/normalize.h"
#include "passes/gradients/rules.h"
#include "passes/gradients/stand_ins.h"

namespace tic::passes {
using namespace ir;
namespace {

// The scratch copies of one reduced storage.
// `count` is of the factors that are zero, or of the winners.
enum Table : uint8_t { total, count, slope, outcome, first_visitor, last_visitor };

bool is_product(const Instruction& atomic) {
  return atomic.immediate_op(0) == Op::fmul || atomic.immediate_op(0) == Op::fdiv;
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
        std::pair key(storage_key(*place.storage()), table);
        bool is_needed = table >= first_visitor ? is_doubtful(*each) : table == total || is_summed(*each);
        if (is_needed && !tables.contains(key)) tables.emplace(key, scratch.add_table(b, place));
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
        place = place_of(cloner(each.operands[0]));
        place.type = accessed_place(each).type;
        storage = storage_key(*accessed_place(each).storage());
        if (has_visitors(each) && phase == &Expander::start) clear_visitors();
        if (has_visitors(each) && phase == &Expander::reduce) note_visitor(cloner);
      }
      Value* stand_in = is_rehearsed ? stand_ins.find(b, place) : nullptr;
      if (is_update) {
        update = &each;
        operand = cloner(each.operands[1]);
        (this->*phase)();
        if (stand_in != nullptr) update_plainly(stand_in);
      } else if (stand_in != nullptr) {
        cloner.clone(each).operands[0] = stand_in;
      } else if (each.op == Op::if_ || each.op == Op::loop) {
        copy_owner(b, cloner, each, copy);
      } else if (is_whole || slice.keeps(each) || !each.has_any(writes | effect)) {
        cloner.clone(each);
      } else {
        leave_out(b, cloner, each);
      }
    };
    const Region& body = copy_owner(b, cloner, loop, copy).regions[0];
    // Every copy must compute the same bits, whatever else it uses them for.
    walk(body, [](Instruction& each) {
      if (each.has_any(pure) && info(each.op).operands.starts_with('f')) each.mode = FloatMode::precise;
    });
  }

  Value* number(int value) { return b.make(Op::stof, place.type, {b.word(value)}); }
  Value* in(Table table) { return tables.at({storage, table})(b, place); }
  Value* get(Table table) { return b.load(place.type, in(table)); }
  Value* target() { return same_place_in(b, place.root, place, std::identity()); }
  Value* factor() {
    return update->immediate_op(0) == Op::fdiv ? b.apply(Op::fdiv, number(1), operand) : operand;
  }
  Value* is_zero(Value* value) { return b.apply(Op::feq, value, number(0)); }
  void combine(Table table, Op op, Value* value) {
    b.make(Op::atomic, place.type, {in(table), value}, {static_cast<int64_t>(op)});
  }

  void update_plainly(Value* at) {
    b.store(at, b.apply(update->immediate_op(0), b.load(place.type, at), operand));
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
    b.store(in(first_visitor), number(8));
    b.store(in(last_visitor), number(0));
  }

  // The tables hold floats, so an iteration's number becomes the bits of a normal one below 4.
  void note_visitor(Cloner& cloner) {
    const Values& axes = loop.regions[0].arguments;
    Value* iteration = b.word(0);
    for (size_t k = 0; k < axes.size(); ++k) {
      Value* extent = b.apply(Op::sub, cloner(loop.operands[axes.size() + k]), cloner(loop.operands[k]));
      iteration = b.apply(Op::add, b.apply(Op::mul, iteration, b.apply(Op::or_, extent, 1)), cloner(axes[k]));
    }
    Value* bits = b.apply(Op::add, b.apply(Op::and_, iteration, 0x3fffffff), 0x800000);
    Value* visitor = convert_float(b, b.bitcast(bits, f32), place.type);
    combine(first_visitor, Op::fmin, visitor);
    combine(last_visitor, Op::fmax, visitor);
  }

  void start() {
    b.store(in(total), is_product(*update) ? number(1) : stopped(b, b.load(place.type, target())));
    if (!is_summed(*update)) return;
    for (Table table : {count, slope}) b.store(in(table), number(0));
  }

  void reduce() {
    if (!is_product(*update)) return combine(total, update->immediate_op(0), stopped(b, operand));
    Value* value = stopped(b, factor());
    combine(total, Op::fmul, b.select(is_zero(value), number(1), value));
    combine(count, Op::fadd, b.select(is_zero(value), number(1), number(0)));
  }

  Value* wins(Value* value) { return b.apply(Op::feq, value, get(total)); }

  void sum_slopes() {
    if (!is_summed(*update)) return;
    if (!is_product(*update)) {
      return b.when(wins(operand), [&] {
        combine(count, Op::fadd, number(1));
        combine(slope, Op::fadd, b.apply(Op::derive, number(0), operand));
      });
    }
    Value *value = factor(), *fixed = stopped(b, value), *zeros = get(count);
    Value* is_only_zero = b.apply(Op::and_, is_zero(fixed), b.apply(Op::feq, zeros, number(1)));
    Value* others = b.select(is_zero(zeros), b.apply(Op::fdiv, get(total), fixed),
                             b.select(is_only_zero, get(total), number(0)));
    combine(slope, Op::fadd, b.apply(Op::derive, number(0), b.apply(Op::fmul, others, value)));
  }

  void find_outcome() {
    if (!is_summed(*update)) return;
    Value* old = b.load(place.type, target());
    if (is_product(*update)) {
      Value* product = b.apply(Op::derive, b.select(is_zero(get(count)), get(total), number(0)), get(slope));
      return b.store(in(outcome), b.apply(Op::fmul, old, product));
    }
    Value* old_wins = b.apply(Op::or_, wins(old), is_zero(get(count)));
    Value* sum = b.apply(Op::fadd, get(slope), b.select(old_wins, old, number(0)));
    Value* winners = b.apply(Op::fadd, get(count), b.select(old_wins, number(1), number(0)));
    b.store(in(outcome), b.apply(Op::derive, get(total), b.apply(Op::fdiv, sum, winners)));
  }

  void finish() {
    if (!is_doubtful(*update)) return store_outcome();
    Value* first = get(first_visitor);
    Value* is_shared = b.apply(Op::flt, first, get(last_visitor));
    Instruction& branch = b.emit(Op::if_, {is_shared});
    b.inside(branch.regions[0], [&] { store_outcome(); });
    b.inside(branch.regions[1], [&] { update_plainly(target()); });
  }

  void store_outcome() {
    if (is_summed(*update)) return b.store(target(), get(outcome));
    if (const Field* field = field_of(place, b.function.module);
        field != nullptr && is_sparse(b.function.module.nodes, field->node))
      b.emit(Op::activate, {b.make(Op::element, ref, joined({place.root}, place.indices))});
    b.when(wins(operand), [&] { b.store(target(), operand); });
  }

  Rewriter& b;
  Scratch& scratch;
  const Instruction& loop;
  const Slice& slice;
  std::vector<const Instruction*> updates, doubtful, contested;
  StandIns stand_ins;
  std::map<std::pair<StorageKey, Table>, Scratch::Table> tables;
  // Of the access that a phase is at.
  const Instruction* update = nullptr;
  StorageKey storage;
  Place place;
  Value* operand = nullptr;
};

bool commute(const Instruction& update, const Instruction& other) {
  return other.op == Op::atomic &&
         (other.immediates == update.immediates || (is_product(other) && is_product(update)));
}

// The loop's accesses that would race with the update, if another iteration made them to its scalar.
std::vector<Touch> rivals_of(const Instruction& update, const Instruction& loop, const Touches& touches) {
  std::optional<Touch> own = touches.of(update);
  std::vector<Touch> found;
  walk(loop.regions[0], [&](const Instruction& each) {
    std::optional<Touch> other = touches.of(each);
    if (own && other && !commute(update, each) && may_feed(*other, *own)) found.push_back(*other);
  });
  return found;
}

// Stand-ins hold values only. The guard of the loop itself sees the structure from before it.
void refuse_changed_structure(const Instruction& update, const Instruction& loop, const Slice& slice,
                              const Order& order, const std::vector<Touch>& written) {
  auto comes_before = [&](const Touch& write, const Touch& read) {
    const Instruction* repeated = read.instruction->enclosing(Op::loop);
    return order.first(*write.instruction) < order.first(*read.instruction) ||
           (repeated != nullptr && loop.regions[0].contains(*repeated));
  };
  for (const Touch& write : written) {
    auto sees_change = [&](const Touch& read) {
      return read.is_structure && may_feed(write, read) && comes_before(write, read);
    };
    if (slice.keeps(*write.instruction) &&
        (write.is_structure || std::ranges::any_of(slice.reads(), sees_change)))
      throw SourceError(update.location,
                        "this minimum, maximum or product depends on cells or lists that its own parallel "
                        "loop adds or removes; move it to a loop of its own to differentiate it");
  }
}

}  // namespace

void expand_nonlinear_reductions(Function& kernel, const Instruction& root, const Activity& activity,
                                 Scratch& scratch) {
  Touches touches(kernel);
  Order order(root.regions[0]);
  std::vector<bool> used = used_values(kernel);
  expand_each(kernel, [&](Rewriter& b, Instruction& loop) {
    if (loop.op != Op::parallel_for || !root.regions[0].contains(loop)) return false;
    std::vector<const Instruction*> updates, doubtful;
    for (const Instruction* each : find_all(loop.regions[0], Op::atomic)) {
      bool is_extreme = each->immediate_op(0) == Op::fmin || each->immediate_op(0) == Op::fmax;
      if (!(is_extreme || is_product(*each)) || used[each->result()->id] || !activity.takes_part(*each))
        continue;
      std::vector<Touch> rivals = rivals_of(*each, loop, touches);
      // refuse_races reports those that stay. An f16 cannot hold an iteration's number.
      if (std::ranges::any_of(rivals, [&](const Touch& rival) {
            return each->result()->type == f16 || all_iterations_meet(*each, *rival.instruction, loop);
          }))
        continue;
      updates.push_back(each);
      if (!rivals.empty()) doubtful.push_back(each);
    }
    if (updates.empty()) return false;
    Slice slice(touches, order, loop.regions[0]);
    for (const Instruction* update : updates) {
      for (const Value* operand : update->operands) slice.add(operand);
      if (update->parent != loop.regions.data()) slice.add(*update->parent->owner);
    }
    std::vector<Touch> written = touches.writes_in(loop);
    refuse_changed_structure(*updates[0], loop, slice, order, written);
    std::vector<const Instruction*> contested = doubtful;
    std::erase_if(contested, [&](const Instruction* each) {
      std::optional<Touch> write = touches.of(*each);
      return !write || !slice.reads_from(*write);
    });
    Expander(b, scratch, loop, slice, updates, doubtful, contested, StandIns(b, scratch, slice, written))
        .run();
    return true;
  });
}

}  // namespace tic::passes

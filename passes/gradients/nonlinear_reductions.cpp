// A contended minimum or maximum becomes a store by the iterations that hold the winner. A product becomes a
// store of the total, whose derivative is a sum over the factors. Copies of the loop that write only scratch
// fields find the winners and totals first.
#include <algorithm>

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/gradients/normalize.h"
#include "passes/gradients/slice.h"

namespace tic::passes {
using namespace ir;
namespace {

// The scratch copies of one reduced storage.
enum Table : uint8_t { total, zeros, slope, outcome };

bool is_product(const Instruction& atomic) {
  return atomic.immediate_op(0) == Op::fmul || atomic.immediate_op(0) == Op::fdiv;
}

class Expander {
 public:
  Expander(Rewriter& b, Scratch& scratch, const Instruction& loop, const Slice& slice,
           std::vector<Instruction*> updates)
      : b(b), scratch(scratch), loop(loop), slice(slice), updates(std::move(updates)) {}

  void run() {
    for (const Instruction* each : updates) {
      place = accessed_place(*each);
      for (Table table : {total, zeros, slope, outcome}) {
        std::pair key(storage_key(*place.storage()), table);
        if (!tables.contains(key) && (table == total || is_product(*each)))
          tables.emplace(key, scratch.add_table(b, place));
      }
    }
    copy_loop(&Expander::start);
    copy_loop(&Expander::reduce);
    if (std::ranges::any_of(updates, [](const Instruction* each) { return is_product(*each); })) {
      copy_loop(&Expander::sum_slopes);
      copy_loop(&Expander::multiply);
    }
    copy_loop(&Expander::store_outcome, true);
  }

 private:
  using Phase = void (Expander::*)();

  void copy_loop(Phase phase, bool is_whole = false) {
    Cloner cloner(b);
    std::function<void(const Instruction&)> copy = [&](const Instruction& each) {
      b.location = each.location;
      if (std::ranges::count(updates, &each) != 0) {
        update = &each;
        place = place_of(cloner(each.operands[0]));
        place.type = each.result()->type;
        operand = cloner(each.operands[1]);
        (this->*phase)();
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
  Value* in(Table table) {
    return tables.at({storage_key(*accessed_place(*update).storage()), table})(b, place);
  }
  Value* get(Table table) { return b.load(place.type, in(table)); }
  Value* target() { return same_place_in(b, place.root, place, std::identity()); }
  Value* stopped(Value* value) { return b.apply(Op::derive, value, b.constant(value->type, 0)); }
  Value* factor() {
    return update->immediate_op(0) == Op::fdiv ? b.apply(Op::fdiv, number(1), operand) : operand;
  }
  Value* is_zero(Value* value) { return b.apply(Op::feq, value, number(0)); }
  void combine(Table table, Op op, Value* value) {
    b.make(Op::atomic, place.type, {in(table), value}, {static_cast<int64_t>(op)});
  }

  void start() {
    if (!is_product(*update)) return b.store(in(total), stopped(b.load(place.type, target())));
    for (Table table : {total, zeros, slope}) b.store(in(table), number(table == total ? 1 : 0));
  }

  void reduce() {
    if (!is_product(*update)) return combine(total, update->immediate_op(0), stopped(operand));
    Value* value = stopped(factor());
    combine(total, Op::fmul, b.select(is_zero(value), number(1), value));
    combine(zeros, Op::fadd, b.select(is_zero(value), number(1), number(0)));
  }

  void sum_slopes() {
    if (!is_product(*update)) return;
    Value *value = factor(), *fixed = stopped(value), *count = get(zeros);
    Value* is_only_zero = b.apply(Op::and_, is_zero(fixed), b.apply(Op::feq, count, number(1)));
    Value* others = b.select(is_zero(count), b.apply(Op::fdiv, get(total), fixed),
                             b.select(is_only_zero, get(total), number(0)));
    combine(slope, Op::fadd, b.apply(Op::derive, number(0), b.apply(Op::fmul, others, value)));
  }

  void multiply() {
    if (!is_product(*update)) return;
    Value* product = b.apply(Op::derive, b.select(is_zero(get(zeros)), get(total), number(0)), get(slope));
    b.store(in(outcome), b.apply(Op::fmul, b.load(place.type, target()), product));
  }

  void store_outcome() {
    if (is_product(*update)) return b.store(target(), get(outcome));
    if (const Field* field = field_of(place, b.function.module);
        field != nullptr && is_sparse(b.function.module.nodes, field->node))
      b.emit(Op::activate, {b.make(Op::element, ref, joined({place.root}, place.indices))});
    b.when(b.apply(Op::feq, operand, get(total)), [&] { b.store(target(), operand); });
  }

  Rewriter& b;
  Scratch& scratch;
  const Instruction& loop;
  const Slice& slice;
  std::vector<Instruction*> updates;
  std::map<std::pair<StorageKey, Table>, Scratch::Table> tables;
  // Of the update that a phase is at.
  const Instruction* update = nullptr;
  Place place;
  Value* operand = nullptr;
};

// All that writes the update's scalars must be updates of its kind, whose order does not matter.
bool commutes(const Instruction& update, const std::vector<Touch>& written) {
  Place place = accessed_place(update);
  return std::ranges::all_of(written, [&](const Touch& other) {
    const Instruction& write = *other.instruction;
    return other.is_structure || !may_share_scalar(place, other.place) ||
           (write.op == Op::atomic &&
            (write.immediates == update.immediates || (is_product(write) && is_product(update))));
  });
}

}  // namespace

void expand_nonlinear_reductions(Function& kernel, const Instruction& root, const Activity& activity,
                                 Scratch& scratch) {
  Touches touches(kernel);
  Order order(root.regions[0]);
  std::vector<bool> used = used_values(kernel);
  expand_each(kernel, [&](Rewriter& b, Instruction& loop) {
    if (loop.op != Op::parallel_for || !root.regions[0].contains(loop)) return false;
    std::vector<Touch> written = touches.writes_in(loop);
    std::vector<Instruction*> updates = find_all(loop.regions[0], Op::atomic);
    std::erase_if(updates, [&](const Instruction* each) {
      bool is_extreme = each->immediate_op(0) == Op::fmin || each->immediate_op(0) == Op::fmax;
      return !(is_extreme || is_product(*each)) || used[each->result()->id] || !activity.takes_part(*each) ||
             !commutes(*each, written);
    });
    if (updates.empty()) return false;
    Slice slice(touches, order, loop.regions[0]);
    for (const Instruction* update : updates) {
      for (const Value* operand : update->operands) slice.add(operand);
      if (update->parent != loop.regions.data()) slice.add(*update->parent->owner);
    }
    for (const Touch& write : written)
      if (slice.keeps(*write.instruction))
        throw SourceError(
            updates[0]->location,
            "this minimum, maximum or product depends on what its own parallel loop writes, which may "
            "be a race; move it to a loop of its own to differentiate it");
    Expander(b, scratch, loop, slice, updates).run();
    return true;
  });
}

}  // namespace tic::passes

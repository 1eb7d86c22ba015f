// A GPU adds each term to a wide sum. A CPU's thread adds it to a double of its own, which has 29 bits to
// spare. On the rare occasion that this rounds, what it loses goes to the wide sum, so the total is the same.
#include "ir/activity.h"
#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/analysis/place.h"
#include "passes/exact/exact.h"
#include "passes/exact/scratch.h"
#include "passes/exact/wide_sum.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// Pages that no thread touches cost nothing.
constexpr int64_t max_share_bytes = 128 << 20, min_copies = 4, max_copies = 32, cache_line = 64;

// What goes with one field of wide sums. All but the first two are fields.
struct Shares {
  int64_t copies, spacing;  // which keeps small copies out of each other's cache lines
  int doubles;
  int marks;  // whether a wide sum has anything
  int used;   // how many copies have ever been
};
using SharesBySums = std::map<int64_t, std::optional<Shares>>;

std::optional<Shares> add_shares(Module& module, int64_t sums) {
  const Field wide = module.fields[sums];
  int64_t bytes = 8;
  for (const Size& extent : wide.shape)
    bytes = std::min(bytes * std::max<int64_t>(extent.typical(), 1), max_share_bytes);
  const int64_t copies = std::min(max_share_bytes / bytes, max_copies), spacing = 1 + 2 * cache_line / bytes;
  if (module.target.has_cpu_caches == 0 || module.options.optimizes == 0 || is_per_launch(wide) ||
      wide.element_size != WideSum::bytes_for(f32) || copies < min_copies)
    return std::nullopt;
  Sizes shape = wide.shape;
  shape.insert(shape.begin(), copies * spacing);
  return Shares{copies, spacing, add_scratch(module, FieldRole::shares, shape, 8, wide.location),
                add_scratch(module, FieldRole::scratch, wide.shape, 4, wide.location),
                add_scratch(module, FieldRole::scratch, {}, 4, wide.location)};
}

struct Addition {
  // Bits that are zero, but for the sign, unless it has rounded or is not finite.
  Word doubt() const {
    Builder& b = old.builder();
    auto bits = [&](const Real& value) { return Word(b, b.bitcast(value, i64)); };
    Real sum = old + term;
    auto mismatch = [&](const Real& part, const Real& other) {
      Word own = bits(part);
      return own ^ bits(sum - other);
    };
    Word of_term = mismatch(term, old);
    return of_term | mismatch(old, term);
  }
  // Knuth's method. It is NaN if either is not finite.
  Real error() const {
    Real sum = old + term, taken = sum - old, from_old = old - (sum - taken);
    return from_old + (term - taken);
  }

  Real old, term;
  Values indices;
};

Truth is_in_doubt(const Word& doubt) { return (doubt << 1) != 0; }

class SumLowerer : public Rewriter {
 public:
  SumLowerer(Function& kernel, SharesBySums& all_shares) : Rewriter(kernel), all_shares(all_shares) {}

 private:
  const std::optional<Shares>& shares_of(int64_t sums) {
    if (!all_shares.contains(sums)) all_shares[sums] = add_shares(function.module, sums);
    return all_shares[sums];
  }

  void visit(Instruction& each) override {
    if (each.op == Op::add_to_sum || each.op == Op::take_sum) {
      changed = true;
      mode = FloatMode::precise;
      const Place place = place_of(each.reference());
      if (each.op == Op::add_to_sum) return add(place, each.value());
      return replace(each, {take(place.storage()->id(), place.indices, each.result()->type)});
    }
    if (each.op == Op::break_if) mend_roundings();
    if (each.op == Op::parallel_for && !ParallelLoop(each).is_inner()) return give_copies(each);
    for (Region& inner : each.regions) lower(inner);
    insert(each);
  }

  void lower(Region& inner) {
    auto outer = std::exchange(additions, {});
    rewrite(inner);
    inside(inner, [&] { mend_roundings(); });
    additions = std::move(outer);
  }

  void give_copies(Instruction& loop) {
    std::set<int> counts;
    int64_t copies = max_copies;
    for (const Instruction* addition : find_all(loop.body(), Op::add_to_sum)) {
      if (const auto& shares = shares_of(place_of(addition->reference()).storage()->id())) {
        counts.insert(shares->used);
        copies = std::min(copies, shares->copies);
      }
    }
    if (!counts.empty())
      inside(loop.body(), [&] { prepend(*this, [&] { own_copy = make(Op::own_copy, i32, {}, {copies}); }); });
    lower(loop.body());
    insert(loop);
    if (counts.empty()) return;
    loop.body().yields.push_back(std::exchange(own_copy, nullptr));
    loop.immediates.push_back(static_cast<int64_t>(Op::umax));
    Word used = Word(*this, function.add_result(loop, i32)) + 1;
    for (int count : counts) store(at(count, {}), max(used, load(i32, at(count, {}))));
  }

  Value* at(int64_t id, const Values& indices) { return element(field(static_cast<int>(id)), indices); }
  Value* share_at(const Shares& shares, Value* copy, const Values& indices) {
    return at(shares.doubles, joined({Word(*this, copy) * shares.spacing}, indices));
  }

  void add_to_wide(int64_t sums, const Values& indices, Type type, Value* term) {
    WideSum(*this, type, at(sums, indices)).add_atomically(term);
    if (const auto& shares = shares_of(sums)) store(at(shares->marks, indices), word(1));
  }

  void add(const Place& place, Value* term) {
    const int64_t sums = place.storage()->id();
    const auto& shares = shares_of(sums);
    if (!shares || own_copy == nullptr)
      return when(place.guard != nullptr ? place.guard : truth(true),
                  [&] { add_to_wide(sums, place.indices, term->type, term); });
    Value* wide = make(Op::fconvert, f64, {term});
    Value* old = atomic(Op::fadd, guarded(share_at(*shares, own_copy, place.indices), place.guard), wide);
    additions[sums].push_back({{*this, old}, {*this, wide}, place.indices});
  }

  // It waits for the last of them, so that lanes can make all of their additions in one go.
  void mend_roundings() {
    mode = FloatMode::precise;
    for (const auto& [sums, made] : std::exchange(additions, {})) {
      Word doubt(*this, constant(i64, 0));
      for (const Addition& addition : made) doubt = doubt | addition.doubt();
      when(is_in_doubt(doubt), [&] { add_errors(sums, made); });
    }
  }

  void add_errors(int64_t sums, const std::vector<Addition>& made) {
    emit(Op::rarely, {});
    const int64_t count = std::ssize(made), rank = std::ssize(made[0].indices);
    Value *olds = local(8 * count), *terms = local(8 * count),
          *places = local(4 * count * std::max<int64_t>(rank, 1));
    auto index_at = [&](Value* k, int64_t axis) {
      return member(item(places, k, 4 * rank, count), 4 * axis);
    };
    for (int64_t k = 0; k < count; ++k) {
      store(item(olds, word(k), 8, count), made[k].old);
      store(item(terms, word(k), 8, count), made[k].term);
      for (int64_t axis = 0; axis < rank; ++axis) store(index_at(word(k), axis), made[k].indices[axis]);
    }
    for_range(word(0), word(count), [&](Value* k) {
      Real error = Addition{
          {*this, load(f64, item(olds, k, 8, count))},
          {*this, load(f64, item(terms, k, 8, count))},
          {}}.error();
      when(error.abs() > 0, [&] {
        Values indices;
        for (int64_t axis = 0; axis < rank; ++axis) indices.push_back(load(i32, index_at(k, axis)));
        add_to_wide(sums, indices, f32, error);
      });
    });
  }

  Value* take(int64_t sums, const Values& indices, Type type) {
    WideSum wide(*this, type, at(sums, indices));
    const auto& shares = shares_of(sums);
    if (!shares)
      return branch(
          wide.is_empty(), [&] { return Values{real(type, 0)}; }, [&] { return Values{wide.take()}; })[0];
    Value *used = load(i32, at(shares->used, {})), *mark = at(shares->marks, indices);
    Values start{load(f64, share_at(*shares, word(0), indices)), Word(*this, load(i32, mark)) != 0};
    Values joint = fold_range(word(1), used, start, [&](Value* copy, const Values& state) {
      Addition next{{*this, state[0]}, {*this, load(f64, share_at(*shares, copy, indices))}, {}};
      return Values{next.old + next.term, is_in_doubt(next.doubt()) | state[1]};
    });
    auto take_all = [&] {
      emit(Op::rarely, {});
      for_range(word(0), used,
                [&](Value* copy) { wide.add_atomically(load(f64, share_at(*shares, copy, indices))); });
      store(mark, word(0));
      return Values{wide.take()};
    };
    Value* total = branch(joint[1], take_all, [&] { return Values{make(Op::fconvert, f32, {joint[0]})}; })[0];
    for_range(word(0), used, [&](Value* copy) { store(share_at(*shares, copy, indices), real(f64, 0)); });
    return total;
  }

  SharesBySums& all_shares;
  Value* own_copy = nullptr;
  std::map<int64_t, std::vector<Addition>> additions;  // of this region, by their field of sums
};

}  // namespace

bool lower_sums(Module& module) {
  SharesBySums shares;
  bool changed = false;
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    if (!contains_op(kernel->body, Op::take_sum)) continue;
    note_function(*kernel);
    changed |= SumLowerer(*kernel, shares).run();
    simplify(*kernel);
    demote_atomics(*kernel);
  }
  return changed;
}

}  // namespace tic::passes

#include <algorithm>
#include <unordered_set>

#include "ir/arithmetic.h"
#include "passes/analysis/affine.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/loop_ends.h"
#include "passes/safety/safety.h"

namespace tic::passes {
using namespace ir;
namespace {

// A loop asks only this often, so a shorter one gives the same result whatever other iterations did.
constexpr int trips_between_questions = 256;

// The values that a bad index could change.
class Spoilt {
 public:
  explicit Spoilt(Function& function) {
    walk(function.body, [&](const Instruction& each) {
      has_checks |= is_index_check(each);
      // A small array has become branches on its indices by now.
      if (each.op == Op::check_fixed)
        for (Value* index : FixedIndices(each).indices())
          affine_of(index).all_values([&](const Value* part) { return values.insert(part), true; });
    });
    for (size_t known = SIZE_MAX; has_checks && std::exchange(known, values.size()) != values.size();)
      spread(function.body);
  }

  bool operator()(const Value* value) const { return values.contains(value); }

  bool has_checks = false;

 private:
  bool any(const Values& list) const { return std::ranges::any_of(list, std::cref(*this)); }

  void spread(const Region& region) {
    for (const Instruction* each : region.body) {
      if (each->op == Op::loop) {
        spread_through_loop(*each);
        continue;
      }
      for (const Region& inner : each->regions) spread(inner);
      for (size_t k = 0; k < each->results.size(); ++k) {
        auto yields_one = [&](const Region& inner) { return (*this)(inner.yields[k]); };
        if (each->has_any(reads | effect) || any(each->operands) ||
            std::ranges::any_of(each->regions, yields_one))
          values.insert(each->results[k]);
      }
    }
  }

  void spread_through_loop(const Instruction& instruction) {
    Loop loop(instruction);
    for (size_t k = 0; k < loop.carried().size(); ++k)
      if ((*this)(loop.initial()[k]) || (*this)(loop.next()[k])) values.insert(loop.carried()[k]);
    spread(loop.body());
    if (std::ranges::any_of(loop.exits(), [&](const Instruction* exit) { return any(exit->operands); }))
      values.insert(instruction.results.begin(), instruction.results.end());
  }

  std::unordered_set<const Value*> values;
};

void add_way_out(Function& function, Instruction& instruction, Instruction& exit) {
  Builder b(function);
  b.location = instruction.location;
  Loop loop(instruction);
  loop.initial().push_back(b.word(1));
  Word trips(b, function.add_argument(loop.body(), i32));
  b.inside(loop.body(), [&] {
    for (Instruction* each : std::exchange(loop.body().body, {})) {
      if (each == &exit) {
        Values gives_up = b.branch((trips & (trips_between_questions - 1)) == 0,
                                   [&] { return Values{b.make(Op::has_strayed, boolean, {})}; },
                                   [&] { return Values{b.truth(false)}; });
        exit.condition() = Truth(b, exit.condition()) | gives_up[0];
      }
      b.insert(*each);
    }
    loop.next().push_back(trips + 1);
  });
}

}  // namespace

bool bound_faulty_loops(Function& function) {
  if (function.module.options.checks_bounds == 0 || !contains_op(function.body, Op::loop)) return false;
  Spoilt is_spoilt(function);
  bool changed = false;
  for (Instruction* loop : find_all(function.body, Op::loop)) {
    std::vector<Instruction*> exits = exits_of(*loop);
    auto exit =
        std::ranges::find_if(exits, [&](const Instruction* each) { return is_spoilt(each->condition()); });
    if (!is_spoilt.has_checks || exit == exits.end() || ends_by_count(*loop)) continue;
    add_way_out(function, *loop, **exit);
    changed = true;
  }
  return changed;
}

}  // namespace tic::passes

#include <algorithm>
#include <set>
#include <span>

#include "ir/rewriter.h"
#include "passes/analysis/dependence.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// A longer body is bound by its arithmetic, and would run out of registers.
constexpr size_t max_fused_body = 400;
constexpr size_t max_between = 200;

using Instructions = std::vector<Instruction*>;

bool has_parallel_loop(const Instruction& instruction) {
  return std::ranges::any_of(instruction.regions,
                             [](const Region& inner) { return contains_op(inner, Op::parallel_for); });
}

// Two loops of one region, and the serial code between them.
class Pair {
 public:
  Pair(Function& function, Instruction& first, std::span<Instruction* const> between, Instruction& second)
      : module(function.module), first(first), second(second), between(between) {}

  // Empty if they can be fused.
  std::string obstacle() {
    const Region &a = first.body(), &b = second.body();
    if (!std::ranges::equal(first.operands, second.operands, is_same_value)) return "their ranges differ";
    if (ParallelLoop(first).has_groups() || ParallelLoop(second).has_groups())
      return "one of them has groups";
    if (contains_op(a, Op::loop) || contains_op(b, Op::loop)) return "one of them has an inner loop";
    if (contains_op(a, Op::watch) || contains_op(b, Op::watch)) return "the race checker watches one of them";
    if (count_with_callees(a) + count_with_callees(b) > max_fused_body) return "together they are too long";
    Effects early(first), late(second);
    Ranges ranges;
    Iterations iterations(ranges, first, second);
    auto is_own = [&](const Use& x, const Use& y) { return iterations.between(x, y).is_distinct(); };
    if (const Use* conflict = early.find_conflict(late, is_own))
      return "different iterations of the two may meet in " + name_of(conflict->place);
    if (needs_too_many_buffers(early, late)) return "together they bind too many buffers";
    if (!clear_the_way(early, late)) return "it needs a result of that loop, or of the code between them";
    return "";
  }

  // Makes `first` do the work of both.
  void fuse(Rewriter& rewriter) {
    Region &a = first.body(), &b = second.body();
    for (size_t axis = 0; axis < b.arguments.size(); ++axis)
      rewriter.replace(b.arguments[axis], a.arguments[axis]);
    rewriter.inside(a, [&] {
      for (Instruction* instruction : b.body) rewriter.insert(*instruction);
    });
    a.yields = joined(a.yields, b.yields);
    first.immediates.insert(first.immediates.end(), second.immediates.begin(), second.immediates.end());
    for (Value* total : second.results)
      rewriter.replace(total, rewriter.function.add_result(first, total->type));
    // The next pair is compared by its indices.
    walk_uses(a, [](Value*& use) {
      while (use->replacement != nullptr) use = use->replacement;
    });
  }

  Instructions before, after;  // where the code between goes

 private:
  std::string name_of(const Place& place) const {
    const Field* field = field_of(place, module);
    if (field == nullptr) return place.local() != nullptr ? "a local" : "an array";
    if (is_declared(field->role)) return "'" + field->name + "'";
    return field->role == FieldRole::pool || field->role == FieldRole::structure ? "a sparse tree"
                                                                                 : "the log";
  }

  bool needs_too_many_buffers(const Effects& early, const Effects& late) const {
    if (module.target.binding_limit == 0) return false;
    auto count = [&](std::initializer_list<const Effects*> loops) {
      std::set<StorageKey> bound{{Op::field, 0}};
      for (const Effects* loop : loops)
        for (const auto& [key, uses] : loop->uses)
          if (key.first != Op::local)
            bound.emplace(key.first,
                          key.first == Op::field ? module.fields[key.second].placement.buffer : key.second);
      return static_cast<int>(bound.size());
    };
    return count({&early, &late}) >
           std::max({static_cast<int>(module.target.binding_limit), count({&early}), count({&late})});
  }

  bool clear_the_way(const Effects& early, const Effects& late) {
    std::set<const Value*> delayed(first.results.begin(), first.results.end());
    auto uses_delayed = [&](Instruction& user) {
      return std::ranges::any_of(free_values(user),
                                 [&](const Value* value) { return delayed.contains(value); });
    };
    Effects passed = early;
    for (Instruction* instruction : between) {
      Effects own(*instruction);
      if (!uses_delayed(*instruction) && passed.find_conflict(own) == nullptr) {
        before.push_back(instruction);
        continue;
      }
      if (late.find_conflict(own) != nullptr) return false;
      after.push_back(instruction);
      delayed.insert(instruction->results.begin(), instruction->results.end());
      passed.add(*instruction);
    }
    return !uses_delayed(second);
  }

  const Module& module;
  Instruction &first, &second;
  std::span<Instruction* const> between;
};

class Fuser : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  void visit(Instruction& instruction) override {
    if (instruction.op != Op::parallel_for) return keep(instruction);
    // Its body may use totals that have been replaced.
    keep(instruction);
    Instructions& body = region->body;
    auto earlier = std::find_if(body.rbegin() + 1, body.rend(), [](const Instruction* each) {
      return each->op == Op::parallel_for || each->op == Op::break_if || has_parallel_loop(*each);
    });
    if (earlier == body.rend() || (*earlier)->op != Op::parallel_for) return;
    std::span between(earlier.base(), body.end() - 1);
    if (between.size() > max_between) return;
    Instruction* first = *earlier;
    Pair pair(function, *first, between, instruction);
    std::string obstacle = pair.obstacle();
    function.module.remark(instruction.location, obstacle.empty()
                                                     ? "fused with the loop before it"
                                                     : "not fused with the loop before it: " + obstacle);
    if (!obstacle.empty()) return;
    pair.fuse(*this);
    body.erase(earlier.base() - 1, body.end());
    body.insert(body.end(), pair.before.begin(), pair.before.end());
    body.push_back(first);
    body.insert(body.end(), pair.after.begin(), pair.after.end());
  }
};

}  // namespace

bool fuse_loops(Function& function) {
  if (!Fuser(function).run()) return false;
  // The later loop need not load what the earlier has stored or loaded.
  merge_common(function);
  forward_memory(function);
  return true;
}

}  // namespace tic::passes

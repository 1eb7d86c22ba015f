// The values that an integer may have at a point of the code, as numbers and in terms of other integers. It
// learns from the branches and loops around the point, the exits before it, and the ops behind each value.
//
// Every integer is read as signed, and an Affine here is a sum that does not wrap. Nothing is computed until
// it is asked for, each value is studied once, and each question takes a bounded number of steps.
#pragma once

#include <deque>
#include <set>
#include <unordered_map>

#include "passes/analysis/affine.h"
#include "passes/analysis/conditions.h"

namespace tic::passes {

// Both ends are included.
struct Range {
  Wide low, high;

  static Range of(ir::Type type) { return {-period_of(type) / 2, period_of(type) / 2 - 1}; }
  bool contains(Range other) const { return low <= other.low && other.high <= high; }
  bool is_single() const { return low == high; }
  bool operator==(const Range&) const = default;
};

// What holds of a value wherever it can be used.
struct Definition {
  enum class Choice : uint8_t { none, least, greatest, by_condition };

  Range range;
  Affine exact;  // equals the value, which is its only term if nothing else is known to
  // Equals the value wherever it lies in `window`, as a sum does where it does not wrap.
  std::optional<Affine> unwrapped;
  Range window;
  std::vector<Affine> inequalities;  // none is negative, and the value is a term of each
  Choice choice = Choice::none;      // between `cases`; the first is for a true condition
  std::array<Affine, 2> cases;
  ir::Value* condition = nullptr;
  int height = 0;  // above that of each value in those forms
};

class Ranges;

// What is known at one point. Questions may name only values that have been computed by then. At a point that
// is never reached, any answer may come back.
class Facts {
 public:
  Facts(Ranges& ranges, Facts* outer) : ranges(ranges), outer(outer) {}

  // These take scalar integers.
  Affine exact(ir::Value* value);
  Range range(ir::Value* value) { return range(exact(value)); }
  Range range(const Affine& sum);
  // Whether a <= b is certain.
  bool proves_at_most(const Affine& a, const Affine& b);
  bool proves_within(const Affine& sum, Range range);
  // The condition's truth, if that is certain.
  std::optional<bool> decide(const ir::Value* condition);
  std::optional<bool> decide(const Comparison& comparison);

  // The same point, in the runs where the condition has this truth.
  Facts& assuming(const ir::Value* condition, bool truth);
  // And in those where the value is in this range.
  Facts& assuming(ir::Value* value, Range range);

  // Quicker and wider than `range`: each term on its own.
  Range rough_range(const Affine& sum);

  Ranges& ranges;

 private:
  friend class Ranges;
  class Search;

  void learn();
  void learn(const Comparison& comparison);
  void learn_nonnegative(const Affine& sum);
  Range range_of_term(ir::Value* value);

  Facts* outer;
  // What this point adds to `outer`: a condition, or that a `parallel_for` has iterations.
  const ir::Value* condition = nullptr;
  bool truth = true;
  const ir::Instruction* entered = nullptr;

  enum class State : uint8_t { fresh, learning, learnt } state = State::fresh;
  bool is_unreachable = false;
  // The latest of each, with those of `outer`.
  std::vector<std::pair<const ir::Value*, Range>> narrowed;
  std::vector<const Affine*> inequalities;  // none is negative
};

// Answers stay true while no instruction is moved out of its region or past an exit.
class Ranges {
 public:
  Ranges() = default;
  Ranges(const Ranges&) = delete;
  Ranges& operator=(const Ranges&) = delete;

  // Just before the instruction runs.
  Facts& at(const ir::Instruction& instruction);
  // Where the region yields.
  Facts& at_end(const ir::Region& region) { return *points_in(region).end; }

  const Definition& definition(ir::Value* value);

  // By id. The host refuses a negative value for these.
  std::set<int64_t> extent_settings;

 private:
  friend class Facts;

  struct Points {
    Facts *start, *end;
    std::unordered_map<const ir::Instruction*, Facts*> after_exits;
  };

  const Points& points_in(const ir::Region& region);

  std::deque<Facts> facts;
  std::deque<Affine> learnt;
  std::unordered_map<const ir::Region*, Points> points;
  std::map<std::tuple<const Facts*, const ir::Value*, bool>, Facts*> assumed;
  std::unordered_map<const ir::Value*, Definition> definitions, cut_short;
  int depth = 0;  // of the values and points that are being studied
};

// What the value's op and operands say of it. Only `Ranges` needs this.
Definition define(Ranges& ranges, ir::Value* value);

}  // namespace tic::passes

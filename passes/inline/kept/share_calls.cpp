#include "passes/inline/kept/share_calls.h"

#include <algorithm>

#include "passes/inline/kept/call_loop.h"

namespace tic::passes {
using namespace ir;
namespace {

// Below this, the copies' own constants and indices are worth more than the time to compile them.
constexpr size_t min_saved = 4000, min_length = 200;

// The host computes extents and the exits of such loops, which it could not do through a loop of calls.
bool needs_plain_serial_code(const Function& kernel) {
  return contains_op(kernel.body, Op::temporary) || contains_op(kernel.body, Op::differentiate) ||
         std::ranges::any_of(find_all(kernel.body, Op::parallel_for),
                             [](const Instruction* each) { return each->enclosing(Op::loop) != nullptr; });
}

class Sharer {
 public:
  Sharer(Function& kernel, const CallTest& is_chosen)
      : kernel(kernel), is_chosen(is_chosen), shares_serial_calls(!needs_plain_serial_code(kernel)) {}

  // From the end, so that the positions before stay valid.
  void share_in(Region& region) {
    for (size_t end = region.body.size(); end > 0;) {
      size_t first = end;
      while (first > 0 && !must_stay_in_place(*region.body[first - 1])) --first;
      share_among(region, first, end);
      if (first == 0) return;
      end = first - 1;
      for (Region& inner : region.body[end]->regions) share_in(inner);
    }
  }

 private:
  bool is_worth_sharing(const Calls& calls) const {
    const Function& callee = *kernel.module.functions[calls[0]->callee()];
    bool is_serial = calls[0]->enclosing(Op::parallel_for) == nullptr;
    if (calls.size() == 1 || (is_serial && !shares_serial_calls)) return false;
    size_t length = length_of_copy(callee);
    // A gradient would need checkpoints for the loop.
    bool is_cheap = !is_serial && calls[0]->enclosing(Op::differentiate) == nullptr;
    return (callee.inlining == Inlining::unwanted && is_cheap) ||
           (length >= min_length && (calls.size() - 1) * length >= min_saved);
  }

  std::vector<Calls> groups_in(const Region& region, size_t first, size_t end) const {
    std::vector<Calls> groups;
    std::map<std::pair<int64_t, Values>, size_t> numbers;
    auto note = [&](Instruction& call) {
      if (!is_chosen(call)) return;
      Values references = call.operands;
      std::erase_if(references, [](const Value* each) { return !each->type.is_ref(); });
      auto [entry, is_new] = numbers.emplace(std::pair(call.callee(), references), groups.size());
      (is_new ? groups.emplace_back() : groups[entry->second]).push_back(&call);
    };
    for (size_t k = first; k < end; ++k) {
      note(*region.body[k]);
      for (const Region& inner : region.body[k]->regions) walk(inner, note);
    }
    std::erase_if(groups, [&](const Calls& calls) { return !is_worth_sharing(calls); });
    return groups;
  }

  void share_among(Region& region, size_t first, size_t end) {
    // Groups whose calls alternate need one loop. Each range is that of the instructions that hold its calls.
    struct Range {
      size_t first, last;
      std::vector<Calls> groups;
    };
    std::vector<Range> ranges;
    for (Calls& calls : groups_in(region, first, end)) {
      size_t from = position_in(region, calls.front()), to = position_in(region, calls.back());
      if (ranges.empty() || from > ranges.back().last) ranges.push_back({from, to, {}});
      ranges.back().last = std::max(ranges.back().last, to);
      ranges.back().groups.push_back(std::move(calls));
    }
    for (auto range = ranges.rbegin(); range != ranges.rend(); ++range) {
      Instruction& holder = *region.body[range->first];
      auto is_in_one_region = [&](const Calls& calls) {
        return std::ranges::any_of(holder.regions, [&](const Region& inner) {
          return inner.contains(*calls.front()) && inner.contains(*calls.back());
        });
      };
      if (std::ranges::all_of(range->groups, is_in_one_region))
        for (Region& inner : holder.regions) share_in(inner);
      else
        build_call_loop(kernel, region, range->first, range->last + 1, range->groups);
    }
  }

  static size_t position_in(const Region& region, const Instruction* inner) {
    while (inner->parent != &region) inner = inner->parent->owner;
    return std::ranges::find(region.body, inner) - region.body.begin();
  }

  Function& kernel;
  const CallTest& is_chosen;
  bool shares_serial_calls;
};

}  // namespace

bool must_stay_in_place(const Instruction& instruction) {
  constexpr Op fixed[] = {Op::parallel_for, Op::differentiate,   Op::in_groups,
                          Op::accept_races, Op::illegal_exit,    Op::temporary,
                          Op::pair_arrays,  Op::shape_temporary, Op::name_temporary};
  return std::ranges::count(fixed, instruction.op) != 0 ||
         (instruction.op == Op::visits && instruction.is_parallel()) ||
         std::ranges::any_of(instruction.regions, [](const Region& inner) {
           return std::ranges::any_of(inner.body,
                                      [](const Instruction* each) { return must_stay_in_place(*each); });
         });
}

size_t length_of_copy(const Function& function) {
  constexpr size_t call_length = 120;  // its part of a loop of calls
  return count_with_callees(function.body) + call_length * find_all(function.body, Op::call).size();
}

void share_calls(Function& kernel, const CallTest& is_chosen) {
  // The region of an update is a formula, and no place for a loop.
  Sharer(kernel, [&](const Instruction& each) {
    return is_chosen(each) && each.enclosing(Op::update) == nullptr;
  }).share_in(kernel.body);
}

}  // namespace tic::passes

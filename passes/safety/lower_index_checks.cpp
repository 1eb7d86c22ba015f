#include <algorithm>
#include <set>
#include <span>

#include "ir/activity.h"
#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/analysis/bounds.h"
#include "passes/safety/indexed.h"
#include "passes/safety/safety.h"
#include "passes/support/positions.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_run = 128;

struct Check {
  std::vector<Position> positions;  // those in doubt
  Message message;
  Values shown;
};

// Constants go into the text, which saves a failing kernel from storing them.
void show_values(Check& check, const Values& values) {
  Message whole =
      std::exchange(check.message, {.kind = Message::Kind::bounds, .location = check.message.location});
  check.message.text = {whole.text[0]};
  for (size_t k = 0; k < values.size(); ++k) {
    if (values[k]->is_constant()) {
      check.message.text.back() += std::to_string(values[k]->signed_bits()) + whole.text[k + 1];
      continue;
    }
    check.shown.push_back(values[k]);
    check.message.values.push_back(whole.values[k]);
    check.message.text.push_back(whole.text[k + 1]);
  }
}

Check check_of_fixed(const Module& module, const Instruction& source, const Doubts& doubts) {
  Values indices = FixedIndices(source).indices(), extents = FixedIndices(source).extents();
  Check check{.message =
                  bounds_message(source.location, module.indexed_names.at(source.id()), indices.size())};
  for (size_t axis : doubts.axes) check.positions.push_back({indices[axis], extents[axis]});
  show_values(check, source.operands);
  return check;
}

Check check_of_element(Builder& b, const Kernel& kernel, const Instruction& source, const Doubts& doubts) {
  const Module& module = b.function.module;
  Place place = place_of(source.reference());
  if (source.op == Op::check_list) place.indices.pop_back();
  const Field* field = field_of(place, module);
  Check check;
  Values limits, origins;
  for (size_t axis = 0; axis < place.indices.size(); ++axis) {
    Position position = position_on(b, place, axis, is_list_item(place, module));
    if (std::ranges::count(doubts.axes, axis) != 0) check.positions.push_back(position);
    limits.push_back(position.limit);
    origins.push_back(b.word(field != nullptr ? field->origin[axis] : 0));
  }
  std::vector<Values> tuples{place.indices, limits};
  bool has_origin = field != nullptr && field->origin != std::vector<int64_t>(field->origin.size());
  if (has_origin) tuples.push_back(origins);
  Indexed indexed = describe(module, kernel, *place.storage());
  Values values;
  for (Values& tuple : tuples) {
    if (indexed.is_texture) std::ranges::reverse(tuple);
    values = joined(values, tuple);
  }
  check.message = bounds_message(source.location, indexed.name, place.indices.size(), has_origin);
  show_values(check, values);
  return check;
}

// Of indices that differ by constants and have one limit, those between two good ones are good. So a run
// needs only the checks that have a least or a greatest one. With `keeps_order`, only repeated ones go.
std::vector<Check> without_implied(std::vector<Check> run, bool keeps_order) {
  constexpr int64_t max_distance = 1 << 20;
  struct Family {
    Position first;
    int64_t least = 0, greatest = 0;
  };
  std::vector<Family> families;
  using Member = std::pair<size_t, int64_t>;  // a family, and how far from its first
  auto member_for = [&](const Position& position) -> Member {
    for (size_t k = 0; k < families.size(); ++k) {
      Family& family = families[k];
      if (!is_same_value(family.first.limit, position.limit)) continue;
      std::optional<int64_t> distance = constant_difference(position.index, family.first.index);
      if (!distance || std::abs(*distance) > (keeps_order ? 0 : max_distance)) continue;
      family.least = std::min(family.least, *distance);
      family.greatest = std::max(family.greatest, *distance);
      return {k, *distance};
    }
    families.push_back({position});
    return {families.size() - 1, 0};
  };
  std::vector<std::vector<Member>> members(run.size());
  for (size_t k = 0; k < run.size(); ++k)
    for (const Position& position : run[k].positions) members[k].push_back(member_for(position));
  std::set<Member> untested;
  for (size_t k = 0; k < families.size(); ++k)
    untested.insert({{k, families[k].least}, {k, families[k].greatest}});

  std::set<size_t> chosen;
  while (!untested.empty()) {
    auto best = std::ranges::max_element(members, {}, [&](const std::vector<Member>& own) {
      ptrdiff_t gain =
          std::ranges::count_if(own, [&](const Member& each) { return untested.contains(each); });
      return keeps_order ? std::min<ptrdiff_t>(gain, 1) : gain;
    });
    for (const Member& member : *best) untested.erase(member);
    chosen.insert(best - members.begin());
  }
  std::vector<Check> kept;
  kept.reserve(chosen.size());
  for (size_t k : chosen) kept.push_back(std::move(run[k]));
  return kept;
}

// The first that fails gives the message.
void report(Builder& b, const std::vector<Check>& run) {
  Values passes;
  Truth all(b, b.truth(true));
  size_t words = 0;
  for (const Check& check : run) {
    Truth own(b, b.truth(true));
    for (const Position& position : check.positions) own = own & position.is_in_range(b);
    passes.push_back(own);
    all = all & own;
    words = std::max(words, check.shown.size());
  }
  b.when(!all, [&] {
    Values record(1 + words, nullptr);
    for (size_t k = run.size(); k-- > 0;) {
      Values own = joined({b.word(b.function.module.message_id(run[k].message))}, run[k].shown);
      for (size_t word = 0; word < own.size(); ++word)
        record[word] = record[word] == nullptr ? own[word] : b.select(passes[k], record[word], own[word]);
    }
    b.emit(Op::fail, record, {1});
  });
}

class CheckLowering {
 public:
  CheckLowering(Function& function, const Kernel& kernel) : b(function), kernel(kernel) {
    Bounds bounds(function);
    walk(function.body, [&](const Instruction& each) {
      if (is_index_check(each)) doubts[&each] = bounds.of_check(each);
    });
  }

  bool run() {
    if (!doubts.empty()) lower(b.function.body, false);
    return !doubts.empty();
  }

 private:
  // A later failure must not overtake a check, and a loop must be able to ask about it.
  static bool ends_run(const Instruction& instruction) {
    return !instruction.regions.empty() || instruction.op == Op::break_if ||
           (instruction.has_any(effect) && !is_index_check(instruction));
  }

  void lower(Region& region, bool is_in_loop) {
    std::vector<Instruction*> code = std::exchange(region.body, {});
    std::vector<Check> checks;
    b.inside(region, [&] {
      for (auto each = code.begin(); each != code.end(); ++each) {
        Instruction& instruction = **each;
        if (!is_index_check(instruction)) {
          b.insert(instruction);
          for (Region& inner : instruction.regions) lower(inner, is_in_loop || instruction.op != Op::if_);
          continue;
        }
        b.location = instruction.location;
        if (const Doubts& own = doubts.at(&instruction); !own.empty()) {
          checks.push_back(instruction.op == Op::check_fixed
                               ? check_of_fixed(b.function.module, instruction, own)
                               : check_of_element(b, kernel, instruction, own));
          if (is_in_loop) b.function.module.remark(b.location, "this index is checked at run time");
        }
        auto next = std::find_if(each + 1, code.end(), [](const Instruction* later) {
          return is_index_check(*later) || ends_run(*later);
        });
        if (!checks.empty() && (next == code.end() || ends_run(**next) || checks.size() == max_run))
          report(b, without_implied(std::exchange(checks, {}), !is_in_loop));
      }
    });
  }

  Builder b;
  const Kernel& kernel;
  std::unordered_map<const Instruction*, Doubts> doubts;
};

}  // namespace

bool lower_index_checks(Module& module) {
  if (module.options.checks_bounds == 0) return false;
  bool changed = false;
  for (Function* function : module.functions_of(FunctionKind::kernel)) {
    note_function(*function);
    changed |= CheckLowering(*function, module.kernel_of(*function)).run();
  }
  return changed;
}

}  // namespace tic::passes

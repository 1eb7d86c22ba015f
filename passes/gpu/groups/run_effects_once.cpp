#include <ranges>
#include <span>
#include <unordered_set>

#include "ir/clone.h"
#include "passes/analysis/dependence.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/groups/statements.h"
#include "passes/optimize/optimize.h"
#include "passes/support/groups.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

using Code = std::span<Instruction* const>;
using ValueSet = std::unordered_set<const Value*>;

enum class Role : uint8_t {
  repeatable,  // it gives the same wherever it stands
  reader,      // of what only its own group changes, so all invocations agree
  once,
  declaration,
  boundary  // all invocations must come to it
};

class Isolator {
 public:
  Isolator(Function& function, Ranges& ranges, Instruction& loop)
      : b(function), loop(loop), written(Effects::writes_of(loop)), groups(ranges, loop) {
    classify(loop.body());
  }

  void run() { rebuild(loop.body()); }

  std::vector<std::pair<Value*, Value*>> passed;  // each value, and what stands for it

 private:
  void classify(const Region& region) {
    for (const Instruction* statement : region.body) {
      roles[statement] = role_of(*statement);
      if (!steers_group(*statement)) continue;
      for (const Region& inner : statement->regions) classify(inner);
    }
  }

  Role role_of(const Instruction& statement) {
    if (statement.op == Op::parallel_for || statement.op == Op::break_if || steers_group(statement))
      return Role::boundary;
    if (statement.op == Op::local || statement.op == Op::in_groups) return Role::declaration;
    Role role = Role::repeatable;
    auto consider = [&](const Instruction& each) {
      if (each.has_any(writes | effect) || each.op == Op::local ||
          (each.has_any(reads) && !is_place_access(each)))
        role = Role::once;
      else if (is_place_access(each))
        role = std::max(role, role_of_read(Use::of(each)));
    };
    consider(statement);
    for (const Region& inner : statement.regions) walk(inner, consider);
    return role;
  }

  Role role_of_read(const Use& read) {
    const std::vector<Use>& rivals = written.uses[storage_key(*read.place.storage())];
    if (rivals.empty() && read.place.local() == nullptr) return Role::repeatable;
    auto is_own = [&](const Use& write) { return groups.between(read, write).is_distinct(); };
    return std::ranges::all_of(rivals, is_own) ? Role::reader : Role::once;
  }

  bool is(Role role, const Instruction* statement) const { return roles.at(statement) == role; }

  void rebuild(Region& region) {
    const std::vector<Instruction*> code = std::exchange(region.body, {});
    b.inside(region, [&] {
      for (auto next = code.begin(); next != code.end();) {
        auto boundary = std::find_if(next, code.end(), [&](auto* each) { return is(Role::boundary, each); });
        auto end = boundary;
        while (end != next && !is(Role::once, end[-1])) --end;
        if (end != next) isolate({next, end}, values_used_by({end, code.end()}, region.yields));
        for (next = boundary == code.end() ? boundary : boundary + 1; end != next; ++end) b.insert(**end);
        if (boundary == code.end() || !steers_group(**boundary)) continue;
        for (Region& inner : (*boundary)->regions) rebuild(inner);
      }
    });
  }

  static ValueSet values_used_by(Code code, const Values& yields) {
    ValueSet used(yields.begin(), yields.end());
    for (Instruction* statement : code)
      for (const Value* value : free_values(*statement)) used.insert(value);
    return used;
  }

  static bool gives_any(const Instruction& statement, const ValueSet& values) {
    return std::ranges::any_of(statement.results,
                               [&](const Value* result) { return values.contains(result); });
  }

  // The code ends with a statement that must run once. Later code needs `needed`.
  void isolate(Code code, ValueSet needed) {
    for (Instruction* statement : std::views::reverse(code))
      if (is(Role::repeatable, statement) && gives_any(*statement, needed))
        for (const Value* value : free_values(*statement)) needed.insert(value);
    // What all may read for themselves beforehand need not be passed to them.
    size_t first = 0;
    for (size_t k = 0; !is(Role::once, code[k]); ++k)
      if (is(Role::reader, code[k]) && gives_any(*code[k], needed)) first = k + 1;
    for (Instruction* statement : code.first(first)) b.insert(*statement);
    code = code.subspan(first);

    b.location = code.back()->location;
    std::map<const Value*, Value*> slots;
    for (Instruction* statement : code) {
      if (is(Role::declaration, statement)) b.insert(*statement);
      for (const Value* result : statement->results)
        if (is(Role::reader, statement) || is(Role::once, statement))
          if (needed.contains(result)) slots[result] = b.local(word_type(result->type).bytes());
    }
    for_each_index(b, {b.word(1)}, [&](const Values&) {
      Cloner copy(b);
      for (const Instruction* statement : code) {
        if (!is(Role::declaration, statement)) copy.clone(*statement);
        for (Value* result : statement->results)
          if (slots.contains(result)) b.store(slots[result], to_word(b, copy(result)));
      }
    });
    for (Instruction* statement : code) {
      if (is(Role::repeatable, statement) && gives_any(*statement, needed)) b.insert(*statement);
      for (Value* result : statement->results)
        if (slots.contains(result))
          passed.emplace_back(result,
                              from_word(b, b.load(word_type(result->type), slots[result]), result->type));
    }
  }

  Builder b;
  Instruction& loop;
  Effects written;
  Iterations groups;
  std::unordered_map<const Instruction*, Role> roles;
};

}  // namespace

bool run_effects_once(Function& function) {
  Ranges ranges;
  std::deque<Isolator> isolators;
  for (Instruction* loop : loops_over_groups(function)) isolators.emplace_back(function, ranges, *loop);
  if (isolators.empty()) return false;
  for (Isolator& isolator : isolators) {
    isolator.run();
    for (auto [value, stand_in] : isolator.passed) value->replacement = stand_in;
  }
  walk_uses(function.body, [](Value*& use) {
    if (use->replacement != nullptr) use = use->replacement;
  });
  remove_dead_code(function);
  return true;
}

}  // namespace tic::passes

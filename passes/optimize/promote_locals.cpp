#include <algorithm>
#include <ranges>
#include <set>
#include <unordered_map>

#include "ir/rewriter.h"
#include "passes/analysis/place.h"
#include "passes/optimize/optimize.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

bool is_private(const Instruction& access, const Instruction& local) {
  return access.enclosing(Op::parallel_for) == local.enclosing(Op::parallel_for);
}

// A `differentiate` gives no values either, so what it writes from outside stays in memory.
bool may_write_as_value(const Instruction& access, const Instruction& local) {
  return is_private(access, local) &&
         access.enclosing(Op::differentiate) == local.enclosing(Op::differentiate);
}

// Compound assignment in a parallel loop is born atomic, whatever its target turns out to be.
bool make_private_atomics_plain(Function& function) {
  return expand_each(function, [](Rewriter& rewriter, Instruction& instruction) {
    if (!is_place_access(instruction) || !is_atomic_access(instruction)) return false;
    const Instruction* local = place_of(instruction.reference()).local();
    if (local == nullptr || !is_private(instruction, *local)) return false;
    make_plain(rewriter, instruction);
    return true;
  });
}

// A slot is one scalar of one local.
class Promoter : public Rewriter {
 public:
  explicit Promoter(Function& function) : Rewriter(function) {
    find_obstacles();
    assign_slots();
  }

  bool has_work() const { return !values.empty(); }

 private:
  struct Local {
    bool escapes = false;
    std::vector<Place> pinned;  // must stay in memory
    std::map<std::pair<int64_t, Type>, int> slots;
  };

  void escape(Value* value) {
    if (!value->type.is_ref()) return;
    if (const Instruction* local = place_of(value).local()) locals[local].escapes = true;
  }

  void find_obstacles() {
    for (Value* yielded : function.body.yields) escape(yielded);
    walk(function.body, [&](Instruction& instruction) {
      bool is_access = is_place_access(instruction);
      bool follows_reference = is_access || (instruction.has_any(place_step) &&
                                             instruction.op != Op::element && instruction.op != Op::window);
      for (Value* operand : instruction.operands | std::views::drop(follows_reference ? 1 : 0))
        escape(operand);
      for (const Region& inner : instruction.regions)
        for (Value* yielded : inner.yields) escape(yielded);
      hides_references |= instruction.op == Op::call || instruction.op == Op::call_indirect;
      if (!is_access) return;
      Place place = accessed_place(instruction);
      hides_references |= place.type.is_ref() && place.storage() == nullptr;
      if (place.local() == nullptr) return;
      if (place.steps.empty() &&
          (instruction.op == Op::load || may_write_as_value(instruction, *place.local())))
        candidates.emplace_back(&instruction, std::move(place));
      else
        locals[place.local()].pinned.push_back(place);
    });
  }

  void assign_slots() {
    for (const auto& [access, place] : candidates) {
      Local& local = locals[place.local()];
      const Place& wanted = place;
      auto overlaps = [&](const Place& pinned) { return may_share_scalar(pinned, wanted); };
      // So a struct may point into itself.
      bool is_reachable = local.escapes && (!place.type.is_ref() || hides_references);
      if (is_reachable || std::ranges::any_of(local.pinned, overlaps)) continue;
      auto [entry, is_new] = local.slots.emplace(std::pair(place.offset, place.type), values.size());
      int slot = entry->second;
      if (is_new) {
        values.push_back(constant(place.type, 0));
        homes.push_back(place.root);
      }
      slot_of[access] = slot;
      if (access->op == Op::load) continue;
      for (const Region* at = access->parent; at != place.local()->parent; at = at->owner->parent)
        if (!written[at->owner].insert(slot).second) break;
    }
  }

  void visit(Instruction& instruction) override {
    if (auto found = slot_of.find(&instruction); found != slot_of.end()) {
      if (instruction.op == Op::store) assign(found->second, instruction.value());
      return replace(instruction, {values[found->second]});
    }
    auto slots = written.find(instruction.op == Op::break_if ? region->owner : &instruction);
    if (slots == written.end()) return keep(instruction);
    insert(instruction);
    if (instruction.op != Op::if_) append_values(slots->second, instruction.operands);
    if (instruction.op == Op::break_if) return;
    Values before;
    append_values(slots->second, before);
    for (Region& inner : instruction.regions) {
      auto initial = before.begin();
      for (int slot : slots->second) {
        assign(slot, instruction.op == Op::loop ? function.add_argument(inner, (*initial)->type) : *initial);
        ++initial;
      }
      rewrite(inner);
      append_values(slots->second, inner.yields);
    }
    for (int slot : slots->second) assign(slot, function.add_result(instruction, values[slot]->type));
  }

  void assign(int slot, Value* value) {
    value->inherit_name(*homes[slot]);
    values[slot] = value;
  }

  void append_values(const std::set<int>& slots, Values& to) const {
    for (int slot : slots) to.push_back(values[slot]);
  }

  // Whether references may be read or written in places that are not known, by this function or its caller.
  bool hides_references = function.kind != FunctionKind::kernel;
  std::unordered_map<const Instruction*, Local> locals;
  std::vector<std::pair<Instruction*, Place>> candidates;
  std::unordered_map<const Instruction*, int> slot_of;
  // For each `if` and `loop`, the slots that it writes and that outlive it.
  std::unordered_map<const Instruction*, std::set<int>> written;
  Values homes;   // each slot's local
  Values values;  // what each slot holds at this point of the walk
};

}  // namespace

bool promote_locals(Function& function) {
  if (!contains_op(function.body, Op::local)) return false;
  bool changed = make_private_atomics_plain(function);
  Promoter promoter(function);
  return (promoter.has_work() && promoter.run()) || changed;
}

}  // namespace tic::passes

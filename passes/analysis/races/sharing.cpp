#include "passes/analysis/races/sharing.h"

#include <algorithm>
#include <set>

namespace tic::passes {
using namespace ir;
namespace {

// These keep the time for one loop near linear.
constexpr size_t max_compared = 100'000, max_suspects = 512;
constexpr int max_followed = 64;

bool is_extreme(Op op) {
  return op == Op::smin || op == Op::smax || op == Op::umin || op == Op::umax || op == Op::fmin ||
         op == Op::fmax;
}

bool repeats_idly(const Instruction& atomic) {
  Op op = atomic.combiner();
  return op == Op::second || op == Op::or_ || op == Op::and_ || is_extreme(op);
}

std::vector<Premise> with(std::vector<Premise> premises, Value* condition, bool truth) {
  premises.push_back({condition, truth});
  return premises;
}

}  // namespace

Sharing::Sharing(Ranges& ranges, const Instruction& loop)
    : loop(loop), iterations(ranges, loop), effects(loop) {
  for (const auto& [storage, uses] : effects.uses) study(uses);
}

void Sharing::study(const std::vector<Use>& uses) {
  std::vector<const Use*> writes;
  for (const Use& use : uses)
    if (use.is_write()) writes.push_back(&use);
  std::set<const Shared*> listed;
  auto list = [&](const Shared& access) {
    if (!access.occasions.empty() && listed.insert(&access).second) accesses.push_back(&access);
  };
  for (const Use& read : uses) {
    if (read.is_write() || writes.empty()) continue;
    if (compared > max_compared) {
      list(shared(read));
      continue;
    }
    compared += writes.size();
    std::vector<const Use*> rivals = writes;
    std::erase_if(rivals, [&](const Use* write) { return !may_share_scalar(read.place, write->place); });
    if (is_flag(read, rivals)) continue;
    for (const Use* write : rivals) {
      Dependence dependence = iterations.between(read, *write);
      if (dependence.is_distinct() || shared(*write).occasions.empty()) continue;
      list(shared(read));
      list(shared(*write));
      if (suspects.size() < max_suspects)
        suspects.push_back({&shared(read), &shared(*write), std::move(dependence),
                            are_equal(read.instruction->reference(), write->instruction->reference())});
    }
  }
  if (compared > max_compared)
    for (const Use* write : writes) list(shared(*write));
}

const Shared& Sharing::shared(const Use& use) {
  auto [entry, is_new] = studied.try_emplace(use.instruction, use);
  Shared& found = entry->second;
  const Instruction& access = *use.instruction;
  if (!is_new) return found;
  if (access.op == Op::store) {
    find_changes(use, access.value(), {}, found, max_depth);
    return found;
  }
  if (access.op == Op::load) {
    find_users();
    int budget = max_followed;
    find_uses(access.result(), {}, found, budget);
    bool is_always_used = std::ranges::any_of(found.occasions, [&](const Occasion& each) {
      return each.region == access.parent && each.premises.empty();
    });
    if (!is_always_used && budget >= 0) return found;
    found.are_exact = is_always_used;
  }
  found.occasions = {{&access, access.parent}};
  return found;
}

void Sharing::find_users() {
  if (!users.empty()) return;
  auto note_yields = [&](const Region& region) {
    for (const Value* yielded : region.yields) users.emplace(yielded, std::pair(nullptr, &region));
  };
  note_yields(loop.body());
  walk(loop.body(), [&](const Instruction& each) {
    for (const Value* operand : each.operands) users.emplace(operand, std::pair(&each, each.parent));
    std::ranges::for_each(each.regions, note_yields);
  });
}

void Sharing::find_uses(const Value* value, const std::vector<Premise>& premises, Shared& read, int& budget) {
  for (auto [each, end] = users.equal_range(value); each != end && --budget >= 0; ++each) {
    auto [user, region] = each->second;
    if (user == nullptr || !only_computes(*user)) {
      // Checks come and go with what can be proved, so they must not decide this.
      if (user == nullptr || user->op == Op::check || !user->has_any(reports))
        read.occasions.push_back({user, region, premises});
    } else if (user->op == Op::select && user->condition() != value) {
      find_uses(user->result(), with(premises, user->condition(), user->if_true() == value), read, budget);
    } else if (value->type.is_bool() && (user->op == Op::and_ || user->op == Op::or_)) {
      Value* other = user->left() == value ? user->right() : user->left();
      find_uses(user->result(), with(premises, other, user->op == Op::and_), read, budget);
    } else {
      for (const Value* result : user->results) find_uses(result, premises, read, budget);
    }
  }
}

bool Sharing::is_old_value(const Value* value, const Use& write) const {
  const Instruction* load = value->made_by(Op::load);
  return load != nullptr && loop.body().contains(*load) &&
         are_equal(load->reference(), write.instruction->reference());
}

void Sharing::find_changes(const Use& write, Value* value, const std::vector<Premise>& premises,
                           Shared& found, int depth) {
  if (is_old_value(value, write)) return;
  const Instruction* source = value->definition;
  Occasion occasion{write.instruction, write.instruction->parent, premises};
  if (source != nullptr && depth > 0 && (source->op == Op::select || source->op == Op::if_)) {
    size_t position = std::ranges::find(source->results, value) - source->results.begin();
    Shared arms{write};
    for (bool truth : {true, false}) {
      bool is_select = source->op == Op::select;
      Value* arm = is_select ? (truth ? source->if_true() : source->if_false())
                             : Branch(*source).arm(truth).yields[position];
      // What a branch defines cannot be named at the write.
      bool is_visible = is_select || !Branch(*source).arm(truth).defines(*arm);
      std::vector<Premise> chosen = with(premises, source->condition(), truth);
      if (is_visible)
        find_changes(write, arm, chosen, arms, depth - 1);
      else if (!is_old_value(arm, write))
        arms.occasions.push_back({occasion.before, occasion.region, chosen});
    }
    auto is_whole_arm = [&](const Occasion& each) {
      return each.premises.size() == premises.size() + 1 && each.replaced == nullptr &&
             each.copied == nullptr;
    };
    if (std::ranges::count_if(arms.occasions, is_whole_arm) < 2) {
      found.occasions.insert(found.occasions.end(), arms.occasions.begin(), arms.occasions.end());
      return;
    }
  }
  if (source != nullptr && is_extreme(source->op))
    for (Value* operand : source->operands)
      if (is_old_value(operand, write)) occasion.replaced = operand;
  if (source != nullptr && source->op == Op::load && loop.body().contains(*source)) {
    Place from = accessed_place(*source);
    if (may_share_scalar(from, write.place) && from.offset == write.place.offset && from.steps.empty() &&
        write.place.steps.empty())
      occasion.copied = source;
  }
  found.occasions.push_back(occasion);
}

// Whether the value decides on, or goes into, an update that shows how often it is made.
bool Sharing::leads_to_counting(const Instruction& load) {
  find_users();
  auto counts = [](const Instruction& each) {
    return each.op == Op::extend_list || each.op == Op::update ||
           (each.op == Op::atomic && !repeats_idly(each));
  };
  std::vector<const Value*> waiting{load.result()};
  std::set<const Instruction*> seen;
  while (!waiting.empty()) {
    auto [each, end] = users.equal_range(waiting.back());
    waiting.pop_back();
    for (; each != end; ++each) {
      auto [user, region] = each->second;
      if (user == nullptr || user->op == Op::break_if) user = region->owner;
      if (user == &loop || !seen.insert(user).second) continue;
      bool is_decided = each->second.first != nullptr, found = counts(*user);
      for (const Region& inner : user->regions)
        walk(inner, [&](const Instruction& inside) { found |= is_decided && counts(inside); });
      if (found) return true;
      waiting.insert(waiting.end(), user->results.begin(), user->results.end());
    }
  }
  return false;
}

// As in `if (!seen[k]) seen[k] = true`. Several iterations may find it clear, so they must not be counted.
bool Sharing::is_flag(const Use& read, const std::vector<const Use*>& writes) {
  auto sets_the_same = [&](const Use* write) {
    const Instruction &own = *write->instruction, &first = *writes[0]->instruction;
    return (own.op == Op::store || (own.op == Op::atomic && repeats_idly(own))) && is_steady(own.value()) &&
           are_equal(own.value(), first.value());
  };
  auto is_the_place = [&](const Use* write) {
    return are_equal(read.instruction->reference(), write->instruction->reference());
  };
  return std::ranges::all_of(writes, sets_the_same) && std::ranges::any_of(writes, is_the_place) &&
         !leads_to_counting(*read.instruction);
}

bool Sharing::is_unchanged(const Instruction& load) const {
  Place place = accessed_place(load);
  if (!loop.body().contains(load) || (place.local() != nullptr && loop.body().defines(*place.root)))
    return false;
  auto found = effects.uses.find(storage_key(*place.storage()));
  return found == effects.uses.end() || std::ranges::none_of(found->second, [&](const Use& use) {
           return use.is_write() && may_share_scalar(use.place, place);
         });
}

bool Sharing::are_equal(const Value* a, const Value* b, int depth) const {
  const Instruction *x = a->definition, *y = b->definition;
  if (a == b || x == nullptr || y == nullptr || depth == 0) return a == b;
  if (x->op != y->op || a->type != b->type || x->immediates != y->immediates) return false;
  if (!x->has_any(pure) && (x->op != Op::load || !is_unchanged(*x) || !is_unchanged(*y))) return false;
  return std::ranges::equal(x->operands, y->operands,
                            [&](const Value* p, const Value* q) { return are_equal(p, q, depth - 1); });
}

bool Sharing::is_steady(const Value* value, int depth) const {
  const Instruction* source = value->definition;
  if (!loop.body().defines(*value)) return true;
  if (source == nullptr || depth == 0 ||
      (!source->has_any(pure) && (source->op != Op::load || !is_unchanged(*source))))
    return false;
  return std::ranges::all_of(source->operands,
                             [&](const Value* operand) { return is_steady(operand, depth - 1); });
}

}  // namespace tic::passes

// A promoted place lives in a local, with a flag that says whether it has been stored, and `simplify` then
// turns both into values. Each is studied through a probe: a load at the top of the body, where no condition
// holds.
#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/analysis/bounds.h"
#include "passes/analysis/dependence.h"
#include "passes/analysis/own_indices.h"
#include "passes/cpu/cpu.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_uses = 256, max_places = 32;
constexpr int max_index_length = 64;

struct OwnPlace {
  Place place;  // without a guard
  std::vector<const Instruction*> accesses;
  const Instruction* probe = nullptr;
  // Set once it is promoted.
  Value *reference = nullptr, *guard = nullptr, *value = nullptr, *is_stored = nullptr;
  bool is_preloaded = false;
};

bool is_same_element(const Place& a, const Place& b) {
  return storage_key(*a.storage()) == storage_key(*b.storage()) &&
         std::ranges::equal(a.indices, b.indices,
                            [](const Value* x, const Value* y) { return is_same_value(x, y); });
}

bool is_same_scalar(const Place& a, const Place& b) {
  return a.offset == b.offset && a.type == b.type && a.steps.empty() && b.steps.empty() &&
         is_same_element(a, b);
}

Value* unguarded(Value* reference) {
  const Instruction* guard = reference->made_by(Op::guard);
  return guard != nullptr ? guard->reference() : reference;
}

class Promoter {
 public:
  Promoter(Function& function, Instruction& loop) : b(function), loop(loop), body(loop.body()) {
    b.location = loop.location;
    Effects effects(loop);
    if (effects.writes_anything || contains_op(body, Op::watch)) return;
    for (const auto& [storage, uses] : effects.uses)
      if ((storage.first == Op::field || storage.first == Op::array) && uses.size() <= max_uses)
        find_places(uses);
    drop_unpromising();
    at_top([&] {
      for (OwnPlace& own : places)
        own.probe = b.load(own.place.type, early(unguarded(own.accesses[0]->reference())))->definition;
    });
  }

  // While all code stands still.
  void decide(Bounds& bounds, Ranges& ranges) {
    if (places.empty()) return;
    Iterations iterations(ranges, loop);
    Effects written = Effects::writes_of(loop);
    std::erase_if(places, [&](OwnPlace& own) {
      Use mine = Use::of(*own.probe);
      auto stays_apart = [&](const Use& other) { return iterations.between(mine, other).is_distinct(); };
      if (!std::ranges::all_of(written.uses[storage_key(*own.place.storage())], stays_apart)) return true;
      // An access that every iteration makes has all the guard that the place needs.
      auto certain = std::ranges::find(own.accesses, &body, &Instruction::parent);
      own.reference = certain != own.accesses.end() ? (*certain)->reference() : own.probe->reference();
      return certain == own.accesses.end() && !bounds.of_access(*own.probe).empty();
    });
  }

  bool promote() {
    if (places.empty()) return false;
    at_top([&] { std::ranges::for_each(places, [&](OwnPlace& own) { declare(own); }); });
    redirect(body);
    b.inside(body, [&] { store_all(); });
    return true;
  }

 private:
  void at_top(const std::function<void()>& build) {
    ahead = std::make_unique<Cloner>(b);
    ahead->bind(body.arguments, body.arguments);
    b.inside(body, [&] { prepend(b, build); });
  }
  Value* early(Value* value) { return recompute(*ahead, body, value); }

  bool is_in_inner_loop(const Instruction* access) const {
    return access->enclosing(Op::loop) != loop.enclosing(Op::loop);
  }

  void find_places(const std::vector<Use>& uses) {
    for (const Use& store : uses) {
      auto is_known = [&](const OwnPlace& own) { return is_same_scalar(own.place, store.place); };
      if (store.instruction->op != Op::store || places.size() == max_places ||
          std::ranges::any_of(places, is_known))
        continue;
      OwnPlace own{.place = store.place};
      bool is_alone = std::ranges::all_of(uses, [&](const Use& other) {
        if (!is_same_scalar(other.place, store.place)) return !may_alias(other.place, store.place);
        own.accesses.push_back(other.instruction);
        int budget = max_index_length;
        return !is_atomic_access(*other.instruction) &&
               follows_from_indices(other.instruction->reference(), body, budget);
      });
      if (is_alone && !own.accesses.empty()) places.push_back(std::move(own));
    }
  }

  // A lone store that every iteration makes moves only to stay with the others of its element.
  void drop_unpromising() {
    std::vector<Place> promising;
    for (const OwnPlace& own : places) {
      int stores = 0;
      for (const Instruction* access : own.accesses)
        if (access->op == Op::store) stores += access->parent == &body ? 1 : 2;
      if (stores > 1) promising.push_back(own.place);
    }
    std::erase_if(places, [&](const OwnPlace& own) {
      return std::ranges::none_of(promising,
                                  [&](const Place& other) { return is_same_element(own.place, other); });
    });
  }

  void declare(OwnPlace& own) {
    Type type = own.place.type;
    own.reference = early(own.reference);
    own.guard = place_of(own.reference).guard;
    own.value = b.local(type.bytes());
    own.is_stored = b.local(1);
    own.is_preloaded =
        std::ranges::any_of(own.accesses, [&](const Instruction* each) { return is_in_inner_loop(each); });
    b.store(own.value, own.is_preloaded ? b.load(type, own.reference) : b.constant(type, 0));
    b.store(own.is_stored, b.truth(false));
    for (const Instruction* access : own.accesses) owners[access] = &own;
  }

  // What the place holds, given what it held in memory.
  Value* current(const OwnPlace& own, Value* reference) {
    Value* kept = b.load(own.place.type, own.value);
    if (own.is_preloaded) return kept;
    Value* is_stored = b.load(boolean, own.is_stored);
    return b.select(is_stored, kept, b.load(own.place.type, reference));
  }

  void redirect(Region& region) {
    b.inside(region, [&] {
      for (Instruction* each : std::exchange(region.body, {})) {
        auto owner = owners.find(each);
        if (owner == owners.end()) {
          b.insert(*each);
          for (Region& inner : each->regions) redirect(inner);
          continue;
        }
        const OwnPlace& own = *owner->second;
        b.location = each->location;
        if (each->op == Op::load) {
          each->result()->replacement = current(own, each->reference());
          continue;
        }
        // A bad write leaves nothing to read back.
        Value* zero = b.constant(own.place.type, 0);
        b.store(own.value, own.guard != nullptr ? b.select(own.guard, each->value(), zero) : each->value());
        b.store(own.is_stored, b.truth(true));
      }
    });
  }

  // Lanes that have stored nothing write back what they find, which spares the vector a mask.
  void store_all() {
    for (auto first = places.begin(); first != places.end();) {
      auto last = std::partition(first, places.end(), [element = first->place](const OwnPlace& own) {
        return is_same_element(own.place, element);
      });
      Truth is_stored(b, b.truth(false));
      for (auto own = first; own != last; ++own) is_stored = is_stored | b.load(boolean, own->is_stored);
      b.location = first->accesses.back()->location;
      b.when(b.make(Op::any_lane, boolean, {is_stored}), [&] {
        Values values;
        for (auto own = first; own != last; ++own) values.push_back(current(*own, own->reference));
        for (auto own = first; own != last; ++own) b.store(own->reference, values[own - first]);
      });
      first = last;
    }
  }

  Builder b;
  Instruction& loop;
  Region& body;
  std::unique_ptr<Cloner> ahead;
  std::vector<OwnPlace> places;
  std::unordered_map<const Instruction*, const OwnPlace*> owners;
};

}  // namespace

bool promote_own_places(Function& function) {
  std::deque<Promoter> promoters;
  for (Instruction* loop : find_all(function.body, Op::parallel_for))
    if (ParallelLoop(*loop).is_plain()) promoters.emplace_back(function, *loop);
  Bounds bounds(function);
  Ranges ranges;
  for (Promoter& promoter : promoters) promoter.decide(bounds, ranges);
  bool changed = false;
  for (Promoter& promoter : promoters) changed |= promoter.promote();
  walk_uses(function.body, [](Value*& use) {
    if (use->replacement != nullptr) use = use->replacement;
  });
  remove_dead_code(function);
  return changed;
}

}  // namespace tic::passes

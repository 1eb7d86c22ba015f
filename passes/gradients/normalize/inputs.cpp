#include <algorithm>

#include "ir/clone.h"
#include "passes/gradients/normalize/boundary.h"
#include "passes/gradients/rules.h"
#include "passes/support/marks.h"

namespace tic::passes {
using namespace ir;
namespace {

// What has become of a value in memory, from an earlier access to the start of the call.
enum class Fate : uint8_t { kept, overwritten, unknown };

bool is_put_back(const Instruction& instruction) {
  const Instruction* root = instruction.enclosing(Op::differentiate);
  return root != nullptr &&
         (mode_of(*root) == Differentiation::backward || mode_of(*root) == Differentiation::trial);
}

bool may_change(const Instruction& instruction, const Place& place, const Module& module) {
  const Field* field = field_of(place, module);
  bool found = false;
  walk_from(instruction, [&](const Instruction& each) {
    bool clears = is_deactivation(each) && field != nullptr && field->node != no_node;
    bool overwrites = is_place_access(each) && each.has_any(writes) && may_alias(accessed_place(each), place);
    found |= (clears || overwrites) && !is_put_back(each);
  });
  return found;
}

bool is_store_to(const Instruction& instruction, const Place& place) {
  return instruction.op == Op::store && must_alias(accessed_place(instruction), place);
}

bool is_inside(const Instruction& instruction, const Instruction& owner) {
  return std::ranges::any_of(owner.regions, [&](const Region& inner) { return inner.contains(instruction); });
}

// Walks back from the call, over the statements that surely run before it.
Fate fate_of(const Instruction& access, const Instruction& root, const Module& module) {
  Place place = accessed_place(access);
  bool is_disturbed = false;
  for (const Instruction* at = &root; at != nullptr; at = at->parent->owner) {
    if (at->op == Op::loop || at->op == Op::parallel_for) {
      if (place.local() != nullptr && declares(*at, *place.root)) break;
      if (is_inside(access, *at)) return Fate::unknown;
      is_disturbed |= may_change(*at, place, module);
    }
    const std::vector<Instruction*>& body = at->parent->body;
    for (auto next = std::ranges::find(body, at); next != body.begin();) {
      const Instruction& earlier = **--next;
      if (&earlier == &access) return is_disturbed ? Fate::unknown : Fate::kept;
      if (is_store_to(earlier, place)) return Fate::overwritten;
      is_disturbed |= may_change(earlier, place, module);
      if (is_inside(access, earlier)) return is_disturbed ? Fate::unknown : Fate::kept;
    }
  }
  return Fate::overwritten;
}

class Importer {
 public:
  Importer(Function& kernel, Instruction& root, const Activity& activity)
      : module(kernel.module), root(root), region(root.body()), activity(activity), b(kernel) {
    b.region = &region;
    b.location = root.location;
    find_varied(kernel);
  }

  bool run() {
    Values entering = entering_values();
    std::vector<const Instruction*> stores = entering_stores();
    if (entering.empty() && stores.empty()) return false;
    ValueSet influences = activity.influences();
    std::erase_if(stores, [&](const Instruction* store) { return !is_read(*store, influences); });

    std::vector<Instruction*> body = std::exchange(region.body, {});
    std::unordered_map<const Value*, Value*> imported;
    for (Value* value : entering) {
      Origin origin = import(value);
      if (origin.obstacle != nullptr && influences.contains(value)) refuse(*origin.obstacle);
      if (origin.is_copied()) imported[value] = derived(b, value, cloner(value));
    }
    bool changed = !imported.empty();
    for (const Instruction* store : stores) changed |= import_store(*store);

    std::vector<Instruction*> start = std::exchange(region.body, std::move(body));
    walk_uses(region, [&](Value*& use) {
      if (auto found = imported.find(use); found != imported.end()) use = found->second;
    });
    if (changed) region.body.insert(region.body.begin(), start.begin(), start.end());
    return changed;
  }

 private:
  struct Origin {
    bool varies = false;
    const Instruction* obstacle = nullptr;

    bool is_copied() const { return varies && obstacle == nullptr; }
    void operator|=(Origin other) {
      varies |= other.varies;
      if (obstacle == nullptr) obstacle = other.obstacle;
    }
  };

  [[noreturn]] void refuse(const Instruction& obstacle) const {
    throw SourceError(
        {{Severity::error, root.location,
          "the function uses a value that was computed before this call from a field or an array with "
          "derivatives, which would not get them; compute the value inside the function, or make it a "
          "constant with ad::stop"},
         {Severity::note, obstacle.location, "this is as far as the value can be followed"}});
  }

  void find_varied(const Function& kernel) {
    Flows flows;
    std::vector<const Value*> sources;
    walk(kernel.body, [&](const Instruction& each) {
      if (region.contains(each) || is_put_back(each)) return;
      flows.add(each);
      if (is_turn(each)) flows.connect(each.value(), each.result());
      if (!is_place_access(each)) return;
      Place place = accessed_place(each);
      if (place.local() != nullptr && place.type.is_float()) {
        flows.add_access(each);
        if (each.has_any(writes)) local_writes.push_back(&each);
      } else if (each.has_any(reads) && activity.is_exposed(place)) {
        sources.push_back(each.result());
      }
    });
    for (const Value* source : sources) flows.spread(source, varied);
  }

  static bool is_turn(const Instruction& each) {
    return each.op == Op::derive && mark_of(*each.result()) == Mark::turn;
  }

  Values entering_values() const {
    Values found;
    ValueSet seen;
    auto note = [&](Value* value, const Value*) {
      if (varied.contains(value) && seen.insert(value).second) found.push_back(value);
    };
    walk(region, [&](const Instruction& each) {
      for_each_flow(each, note);
      if (is_place_access(each)) note(written_value(each), nullptr);
    });
    return found;
  }

  std::vector<const Instruction*> entering_stores() const {
    std::vector<const Instruction*> found = local_writes;
    std::erase_if(found, [&](const Instruction* write) { return !varied.contains(written_value(*write)); });
    return found;
  }

  // Whether a derivative depends on what the store leaves in its local.
  bool is_read(const Instruction& store, const ValueSet& influences) const {
    Place place = accessed_place(store);
    for (const Instruction* statement : region.body) {
      if (is_store_to(*statement, place)) return false;
      bool found = false;
      walk_from(*statement, [&](const Instruction& each) {
        found |= each.op == Op::load && influences.contains(each.result()) &&
                 may_alias(accessed_place(each), place);
      });
      if (found) return fate_of(store, root, module) != Fate::overwritten;
    }
    return false;
  }

  bool import_store(const Instruction& store) {
    if (store.op != Op::store || fate_of(store, root, module) != Fate::kept ||
        store.enclosing(Op::parallel_for) != root.enclosing(Op::parallel_for))
      refuse(store);
    Value *place = store.reference(), *value = store.value();
    Origin origin = import(value);
    if (origin.obstacle != nullptr) refuse(*origin.obstacle);
    if (origin.varies) b.store(place, derived(b, b.load(value->type, place), cloner(value)));
    return origin.varies;
  }

  Origin import(const Value* value) {
    if (!varied.contains(value)) return {};
    if (value->definition == nullptr) return {true, value->argument_of->owner};
    Instruction& source = *value->definition;
    if (auto known = origins.find(&source); known != origins.end()) return known->second;
    Origin origin = source.has_any(pure) ? import_operands(source) : import_reads(source);
    if (origin.is_copied()) cloner.clone(source);
    return origins[&source] = origin;
  }

  Origin import_operands(const Instruction& source) {
    Origin origin;
    for (size_t k = 0; k < source.operands.size(); ++k)
      if (has_derivative(source, k) || is_turn(source)) origin |= import(source.operands[k]);
    return origin;
  }

  // A load, or a branch or a loop, which must find the same memory again and change none.
  Origin import_reads(Instruction& source) {
    if (source.op == Op::load && fate_of(source, root, module) == Fate::overwritten) return {};
    Origin origin{.varies = true};
    walk_from(source, [&](const Instruction& each) {
      if (is_place_access(each) && accessed_place(each).local() != nullptr &&
          declares(source, *accessed_place(each).root))
        return;
      bool can_repeat = each.op == Op::load ? fate_of(each, root, module) == Fate::kept
                                            : each.has_any(reports) || !each.has_any(writes | effect);
      if (!can_repeat) origin |= {true, &each};
    });
    for (const Value* value : free_values(source))
      if (value->type.is_float()) origin |= import(value);
    return origin;
  }

  const Module& module;
  const Instruction& root;
  Region& region;
  const Activity& activity;
  Builder b;
  Cloner cloner{b};
  ValueSet varied;  // outside the call
  std::vector<const Instruction*> local_writes;
  std::unordered_map<const Instruction*, Origin> origins;
};

}  // namespace

bool import_inputs(Function& kernel, Instruction& root, const Activity& activity) {
  return Importer(kernel, root, activity).run();
}

}  // namespace tic::passes

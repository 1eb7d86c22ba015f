#include "passes/exact/dry_run.h"

#include "passes/analysis/place.h"

namespace tic::passes {
using namespace ir;
namespace {

class Needs {
 public:
  Needs(const Instruction& loop, const Module& module) : body(loop.body()), module(module) {
    walk(body, [&](const Instruction& each) {
      order.emplace(&each, order.size());
      if (is_place_access(each) && each.has_any(writes)) changes.push_back(&each);
      if (is_structure_op(each) && !only_looks(each)) changes.push_back(&each);
    });
  }

  std::optional<Instructions> of(const std::vector<Instruction*>& goals) {
    for (const Instruction* goal : goals) {
      needed.insert(goal);
      need_control(*goal);
      values = joined(values, tail(goal->operands, 1));
    }
    // A goal's own result is not known yet.
    while (!values.empty() && is_possible) {
      Value* value = values.back();
      values.pop_back();
      if (!body.defines(*value) || !seen.insert(value).second) continue;
      is_possible &= std::ranges::count(goals, value->definition) == 0;
      need_sources(*value);
    }
    return is_possible ? std::optional(needed) : std::nullopt;
  }

 private:
  static bool only_looks(const Instruction& each) {
    return each.op == Op::visits || each.op == Op::is_active || each.op == Op::list_length;
  }

  void need_control(const Instruction& each) {
    if (each.parent != &body) need(*each.parent->owner);
  }

  void need_sources(const Value& value) {
    if (value.argument_of == &body) return;
    const Instruction& source = value.argument_of != nullptr ? *value.argument_of->owner : *value.definition;
    need(source);
    size_t k = std::ranges::find(source.results, &value) - source.results.begin();
    if (source.op == Op::if_) {
      for (const Region& arm : source.regions) values.push_back(arm.yields[k]);
    } else if (source.op == Op::loop) {
      if (std::optional<size_t> carried = Loop(source).position_of(&value))
        values.insert(values.end(), {Loop(source).initial()[*carried], Loop(source).next()[*carried]});
      else
        for (const Instruction* exit : exits_of(source)) values.push_back(Exit(*exit).result(k));
    }
  }

  void need(const Instruction& each) {
    if (!needed.insert(&each).second) return;
    need_control(each);
    if (each.op == Op::loop) {
      for (const Instruction* exit : exits_of(each)) need(*exit);
      return;
    }
    values = joined(values, each.op == Op::break_if ? Values{each.condition()} : each.operands);
    if (each.op == Op::update) values.push_back(each.body().yields[0]);
    if (is_place_access(each)) {
      need_contents(each);
    } else if (each.op == Op::has_strayed) {
      for (const Instruction* failure : find_all(body, Op::fail)) need(*failure);
    } else if (only_looks(each)) {
      // A loop that could change which cells it visits follows a map of them, or is refused.
      is_possible &= each.op == Op::visits ||
                     !follows_change(each, [&](const Instruction& change) { return is_in_tree(change); });
    } else {
      is_possible &= !each.has_any(effect) || each.op == Op::fail;
    }
  }

  void need_contents(const Instruction& access) {
    const Place place = accessed_place(access);
    if (place.local() != nullptr && body.contains(*place.local())) {
      for (const Instruction* change : changes)
        if (is_place_access(*change) && place_of(change->reference()).root == place.root) need(*change);
      return;
    }
    is_possible &= !access.has_any(writes) && !follows_change(access, [&](const Instruction& change) {
      return is_place_access(change) ? may_alias(place, accessed_place(change))
                                     : change.op == Op::clear_list && is_in_tree(access);
    });
  }

  bool is_in_tree(const Instruction& each) const {
    const Field* field = field_of(place_of(each.reference()), module);
    return field != nullptr && is_sparse(module.nodes, field->node);
  }

  // What other iterations change does not count, since to read that is a race.
  bool follows_change(const Instruction& read, const std::function<bool(const Instruction&)>& matters) const {
    const Instruction* repeated = nullptr;
    for (const Instruction* loop = read.enclosing(Op::loop); loop != nullptr && body.contains(*loop);
         loop = loop->enclosing(Op::loop))
      repeated = loop;
    return std::ranges::any_of(changes, [&](const Instruction* change) {
      bool may_come_first =
          order.at(change) < order.at(&read) || (repeated != nullptr && repeated->body().contains(*change));
      return may_come_first && matters(*change);
    });
  }

  const Region& body;
  const Module& module;
  std::unordered_map<const Instruction*, size_t> order;
  std::vector<const Instruction*> changes;
  Values values;  // yet to be looked at
  std::unordered_set<const Value*> seen;
  Instructions needed;
  bool is_possible = true;
};

}  // namespace

std::optional<Instructions> needed_ahead(const Instruction& loop, const std::vector<Instruction*>& goals,
                                         const Module& module) {
  return Needs(loop, module).of(goals);
}

void keep_only(Function& function, Region& body, const Instructions& kept) {
  Instructions dropped;
  std::function<void(Region&)> prune = [&](Region& region) {
    std::erase_if(region.body, [&](const Instruction* each) {
      return !kept.contains(each) && !each->has_any(pure | storage) && dropped.insert(each).second;
    });
    for (Instruction* each : region.body)
      for (Region& inner : each->regions) prune(inner);
  };
  prune(body);
  walk_uses(body, [&](Value*& use) {
    if (dropped.contains(use->definition)) use = function.constant(use->type, 0);
  });
}

}  // namespace tic::passes

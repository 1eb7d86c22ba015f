#include <algorithm>

#include "passes/gradients/normalize/boundary.h"
#include "passes/support/marks.h"

namespace tic::passes {
using namespace ir;
namespace {

// The writes of values that vary, by where they go.
struct Outputs {
  Outputs(const Instruction& root, const Activity& activity) {
    for (const Instruction* access : activity.all_accesses()) {
      if (!activity.is_varied(written_value(*access))) continue;
      Place place = accessed_place(*access);
      if (activity.is_own_temporary(place)) continue;
      if (activity.is_exposed(place))
        exposed.push_back(access);
      else if (place.local() == nullptr)
        unpaired.push_back(access);
      else if (!declares(root, *place.root))
        locals.push_back(access);
    }
  }

  std::vector<const Instruction*> exposed, unpaired, locals;
};

[[noreturn]] void refuse_dropped(const Instruction& root, const Instruction& write) {
  const std::string remedy = "; store it in a field, which has ad::grad and ad::tangent";
  if (stores_result(&write))
    throw SourceError(root.location, "the function's result is dropped, and its derivative with it" + remedy +
                                         ", and return nothing");
  throw SourceError({{Severity::error, root.location,
                      "the function leaves its outcome in a local, which has no derivative" + remedy},
                     {Severity::note, write.location, "it is written here"}});
}

using Filter = std::function<bool(const Instruction* access)>;

// Whether the value also goes into an exposed place that passes the filter, or is read from one.
bool is_also_kept(const Instruction& write, const Activity& activity, const Flows& flows,
                  const Filter& counts) {
  const Value* value = written_value(write);
  if (stores_result(&write)) value = value->definition->value();
  ValueSet reached;
  flows.spread(value, reached);
  return std::ranges::any_of(activity.all_accesses(), [&](const Instruction* access) {
    bool is_linked = access == value->definition || reached.contains(written_value(*access));
    return is_linked && activity.is_exposed(accessed_place(*access)) && counts(access);
  });
}

}  // namespace

Consumers::Consumers(const Function& kernel) {
  walk(kernel.body, [&](const Instruction& each) {
    if (!is_place_access(each) || !each.has_any(writes) || written_value(each)->is(0)) return;
    auto [op, id] = key_of(each);
    if (op != Op::field) return;
    if (const auto& link = kernel.module.fields[id].derivative_of) seeded.emplace(op, link->first);
  });
  for (const Instruction* root : find_all(kernel.body, Op::differentiate)) {
    if (!has_derivatives(*root)) continue;
    std::map<StorageKey, bool> is_written;
    walk(root->body(), [&](const Instruction& each) {
      if (is_place_access(each)) is_written[key_of(each)] |= each.has_any(writes);
    });
    for (auto [key, written] : is_written)
      if (!written && key.first != Op::local) (key.first == Op::field ? seeded : arrays).insert(key);
  }
}

void settle_outputs(Instruction& root, const Activity& activity, const Consumers& own,
                    const std::set<StorageKey>& seeded) {
  Outputs outputs(root, activity);
  std::vector<Instruction*>& body = root.body().body;
  bool is_reverse = activity.kind == Companion::gradient;
  if (is_reverse && outputs.exposed.empty() && std::ranges::count_if(body, stores_result) == 1 &&
      std::ranges::any_of(outputs.locals, stores_result))
    return;

  auto is_seeded_by = [&](const std::set<StorageKey>& fields) {
    return [&](const Instruction* access) {
      return !is_reverse || key_of(*access).first == Op::array || fields.contains(key_of(*access));
    };
  };
  bool has_loss = std::ranges::any_of(outputs.exposed, is_seeded_by(seeded));

  for (const Instruction* write : outputs.unpaired)
    if (!has_loss || own.arrays.contains(key_of(*write)))
      throw SourceError(write->location,
                        "the derivative of this value leaves the function through an array that has no "
                        "partner, and is lost; give the array one with ad::pair, or use ad::stop");

  Flows flows = outputs.locals.empty() ? Flows() : activity.flows_through_memory();
  // A seed in another kernel may be meant for another call.
  bool has_own_loss = std::ranges::any_of(outputs.exposed, is_seeded_by(own.seeded));
  for (const Instruction* write : std::views::reverse(outputs.locals)) {
    bool is_safe =
        stores_result(write)
            ? has_own_loss || is_also_kept(*write, activity, flows, is_seeded_by(seeded))
            : has_loss || is_also_kept(*write, activity, flows, [](const Instruction*) { return true; });
    if (!is_safe) refuse_dropped(root, *write);
  }
  std::erase_if(body, stores_result);
}

}  // namespace tic::passes

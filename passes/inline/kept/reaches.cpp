#include "passes/inline/kept/reaches.h"

#include "ir/views.h"
#include "passes/analysis/path_sets.h"
#include "passes/analysis/place.h"

namespace tic::passes {
using namespace ir;
namespace {

// Copying more than these in and out of a call would outweigh the call.
constexpr size_t max_scalars = 128;

bool only_follows(const Instruction& user, size_t position) {
  return user.op == Op::apart || (position == 0 && has_part(user.op, OpPart::reference));
}

// Empty if there are too many.
std::vector<int64_t> offsets_of(const Place& place) {
  std::vector<int64_t> offsets{place.offset};
  for (const Instruction* step : place.steps) {
    if (offsets.size() * step->length() > max_scalars) return {};
    for (int64_t first : std::exchange(offsets, {}))
      for (int64_t k = 0; k < step->length(); ++k) offsets.push_back(first + k * step->stride());
  }
  return offsets;
}

}  // namespace

Value* root_of(Value* reference) {
  while (is_step(reference->definition)) reference = reference->definition->reference();
  return reference;
}

std::set<const Value*> Reaches::escaping_roots(const Function& function) {
  std::set<const Value*> roots;
  auto escape = [&](Value* value) {
    if (value->type.is_ref()) roots.insert(root_of(value));
  };
  std::ranges::for_each(function.body.yields, escape);
  walk(function.body, [&](const Instruction& user) {
    for (const Region& inner : user.regions) std::ranges::for_each(inner.yields, escape);
    for (size_t k = 0; k < user.operands.size(); ++k) {
      if (!user.operands[k]->type.is_ref() || only_follows(user, k)) continue;
      if (user.op != Op::call || escapes_from(*function.module.functions[user.callee()], k))
        escape(user.operands[k]);
    }
  });
  return roots;
}

bool Reaches::escapes_from(const Function& callee, size_t argument) {
  if (!escaping.contains(callee.id)) escaping.emplace(callee.id, escaping_roots(callee));
  return escaping.at(callee.id).contains(callee.body.arguments[argument]);
}

bool Reaches::add_scalars(const Module& module, const Instruction& user, size_t position, Scalars& scalars) {
  Place place = place_of(user.operands[position]);
  std::vector<int64_t> offsets = offsets_of(place);
  if (place.root != root_of(place.root) || !place.indices.empty() || offsets.empty()) return false;
  std::optional<Scalars> inner;
  if (user.op == Op::call)
    inner = scalars_through(*module.functions[user.callee()], position);
  else if (is_place_access(user) && position == 0 && !user.has_any(on_texels))
    inner = Scalars{{{0, Access(user).type()}, user.has_any(writes)}};
  if (!inner) return false;
  for (int64_t offset : offsets)
    for (auto [scalar, is_written] : *inner) scalars[{offset + scalar.first, scalar.second}] |= is_written;
  return scalars.size() <= max_scalars && (scalars.empty() || scalars.begin()->first.first >= 0);
}

const std::optional<Reaches::Scalars>& Reaches::scalars_through(const Function& function, size_t argument) {
  if (auto found = reached.find({function.id, argument}); found != reached.end()) return found->second;
  Scalars scalars;
  bool is_known = !escapes_from(function, argument);
  walk(function.body, [&](const Instruction& user) {
    for (size_t k = 0; k < user.operands.size() && !is_step(&user); ++k)
      if (user.operands[k]->type.is_ref() && root_of(user.operands[k]) == function.body.arguments[argument])
        is_known = is_known && add_scalars(function.module, user, k, scalars);
  });
  return reached[{function.id, argument}] = is_known ? std::optional(scalars) : std::nullopt;
}

}  // namespace tic::passes

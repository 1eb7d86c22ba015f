#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/analysis/induction.h"
#include "passes/analysis/place.h"
#include "passes/gpu/gpu.h"
#include "passes/gpu/grids/group_tables.h"

namespace tic::passes {
using namespace ir;
namespace {

// A group takes so much shared memory however small the table is.
constexpr int64_t max_words = 1024;
// A longer body would cost too much to compile twice, and spends little of its time on atomics.
constexpr size_t max_body = 2000;

// Otherwise the table grows with the loop, as a stencil's does.
bool has_irregular_index(const Instruction* update, const Region& body) {
  return !affine_of(update->index()).all_values([&](Value* part) {
    return part->argument_of == &body || as_counter(part) || is_invariant(*part, body);
  });
}

// The factors of the storage's size in bytes, or none if it is unlikely to be small.
Sizes size_of(const Instruction& storage, const Function& kernel) {
  if (storage.op == Op::field) {
    const Field& field = kernel.module.fields[storage.id()];
    const Placement& placement = field.placement;
    if (field.role != FieldRole::user || !placement.base.is_constant() ||
        placement.span.typical() > 4 * max_words)
      return {};
    return {min(placement.span, 4 * max_words + 1)};
  }
  auto described = std::ranges::find(kernel.module.kernels, kernel.id, &Kernel::function);
  if (described == kernel.module.kernels.end()) return {};
  Sizes factors{storage.element_bytes()};
  for (int64_t axis = 0; axis < described->array(storage.id()).rank; ++axis)
    factors.push_back(Size::argument(storage.offset() + 4 * axis));
  return factors;
}

Truth is_small(Builder& b, const Sizes& factors) {
  constexpr int64_t too_many = 4 * max_words + 1;
  Word bytes(b, b.word(1));
  for (const Size& factor : factors) bytes = min(bytes * min(Word(b, b.word(factor)), too_many), too_many);
  return bytes < too_many;
}

// The clamp changes no index in bounds, and shows its range to later passes.
void clamp_index(Builder& b, Instruction& update) {
  b.inside(*update.parent, [&] {
    for (Instruction* each : std::exchange(b.region->body, {})) {
      if (each == &update) {
        update.index() = min(Word(b, update.index()) + update.offset() / 4, max_words - 1);
        update.offset() = 0;
      }
      b.insert(*each);
    }
  });
}

std::vector<Scatter> scatters_of_unknown_reach(const Instruction& loop, const Function& kernel,
                                               Ranges& ranges, const std::vector<bool>& used) {
  if (count_instructions(loop.body()) > max_body) return {};
  std::vector<Scatter> scatters = find_scatters(loop, kernel.module, used);
  std::erase_if(scatters, [&](const Scatter& scatter) {
    auto is_irregular = [&](const Instruction* update) { return has_irregular_index(update, loop.body()); };
    if (size_of(*scatter.storage, kernel).empty() || std::ranges::none_of(scatter.updates, is_irregular) ||
        !scatter.pays_for(max_words, loop, kernel.module))
      return true;
    Range reach = reach_of(scatter, kernel.module, ranges);
    return reach.high - reach.low < max_words;
  });
  return scatters;
}

}  // namespace

bool bound_small_scatters(Function& function) {
  if (!contains_op(function.body, Op::rmw)) return false;
  std::vector<bool> used = used_values(function);
  std::map<const Instruction*, std::vector<Scatter>> found;
  Ranges ranges;
  for (const Instruction* loop : find_all(function.body, Op::parallel_for)) {
    if (!ParallelLoop(*loop).is_plain()) continue;
    if (auto scatters = scatters_of_unknown_reach(*loop, function, ranges, used); !scatters.empty())
      found.emplace(loop, std::move(scatters));
  }
  return !found.empty() && expand_each(function, [&](Rewriter& b, const Instruction& loop) {
    if (!found.contains(&loop)) return false;
    Truth all_are_small(b, b.truth(true));
    for (const Scatter& scatter : found.at(&loop))
      all_are_small = all_are_small & is_small(b, size_of(*scatter.storage, function));
    auto with_clamps = [&] {
      Cloner cloner(b);
      Values totals = cloner.clone(loop).results;
      for (const Scatter& scatter : found.at(&loop))
        for (const Instruction* update : scatter.updates)
          clamp_index(b, *cloner(update->result())->definition);
      return totals;
    };
    b.replace(loop, b.branch(all_are_small, with_clamps, [&] { return Cloner(b).clone(loop).results; }));
    return true;
  });
}

}  // namespace tic::passes

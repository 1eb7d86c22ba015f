#include "passes/storage/habits.h"

#include <algorithm>

#include "passes/analysis/induction.h"
#include "passes/analysis/place.h"

namespace tic::passes {
using namespace ir;
namespace {

// What a lookup gains for each scalar after its first, where a loop along the field loses 1 for each.
constexpr int64_t lookup_gain = 4, inner_loop_weight = 8;
constexpr int max_index_length = 32;

// Whether an index comes from memory, and not from the parallel loop's own.
bool is_looked_up(Value* index, const Region& body, int& budget) {
  if (!body.defines(*index) || index->argument_of == &body || --budget < 0) return false;
  if (index->argument_of != nullptr) return index->argument_of->owner->op == Op::loop && !as_counter(index);
  const Instruction& source = *index->definition;
  if (source.op == Op::load)
    return !is_invariant(*source.reference(), body) || place_of(source.reference()).local() != nullptr;
  return !source.has_any(pure) || std::ranges::any_of(source.operands, [&](Value* operand) {
    return is_looked_up(operand, body, budget);
  });
}

// The parallel loop's index does, and a counter that starts from memory may take the lanes instead.
bool moves_with_lanes(Value* value, const Region& body) {
  std::optional<Counter> counter = body.defines(*value) ? as_counter(value) : std::nullopt;
  return counter ? !is_invariant(*counter->first, body) : value == body.arguments.back();
}

}  // namespace

std::vector<Function*> written_kernels(const Module& module) {
  std::vector<Function*> kernels = module.functions_of(FunctionKind::kernel);
  for (const Kernel& kernel : module.kernels)
    if (!kernel.is_written) std::erase(kernels, module.functions[kernel.function].get());
  return kernels;
}

std::set<int64_t> fields_with_atomics(const Module& module) {
  std::set<int64_t> found;
  for (const Function* kernel : written_kernels(module)) {
    for (const Instruction* atomic : find_all(kernel->body, Op::atomic))
      if (const Instruction* field = place_of(atomic->reference()).root->made_by(Op::field))
        found.insert(field->id());
  }
  return found;
}

std::set<int64_t> fields_looked_up(const Module& module) {
  std::map<int64_t, int64_t> gains;
  for (const Function* kernel : written_kernels(module)) {
    std::map<std::pair<const Field*, const Value*>, int> scalars;  // that are taken at an index
    walk(kernel->body, [&](const Instruction& access) {
      const Instruction* loop = is_place_access(access) ? access.enclosing(Op::parallel_for) : nullptr;
      Place place = loop != nullptr ? place_of(access.reference()) : Place();
      const Field* field = loop != nullptr ? field_of(place, module) : nullptr;
      if (field == nullptr || place.indices.size() != 1 || field->smallest_scalar != 4) return;
      int64_t weight = access.enclosing(Op::loop) != loop->enclosing(Op::loop) ? inner_loop_weight : 1;
      int budget = max_index_length;
      if (is_looked_up(place.indices[0], loop->body(), budget))
        gains[place.storage()->id()] += scalars[{field, place.indices[0]}]++ > 0 ? lookup_gain * weight : 0;
      else if (!affine_of(place.indices[0]).all_values([&](Value* term) {
                 return !moves_with_lanes(term, loop->body());
               }))
        gains[place.storage()->id()] -= weight;
    });
  }
  std::set<int64_t> found;
  for (auto [field, gain] : gains)
    if (gain > 0) found.insert(field);
  return found;
}

}  // namespace tic::passes

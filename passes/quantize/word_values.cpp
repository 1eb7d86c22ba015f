#include "passes/quantize/word_values.h"

namespace tic::passes {
using namespace ir;
namespace {

// A number with more values is worth slicing only if nothing narrows it.
constexpr Wide max_tabulated_values = 16;

}  // namespace

WordValues::WordValues(Builder& builder, const Region& body, Strip strip, const WordOfRow& word)
    : copy(builder), b(builder), body(body), strip(strip), word(word) {
  Values indices = word.indices;
  indices.back() = word.first_index + word.first_cell;
  copy.bind(body.arguments, indices);
  positional.insert(body.arguments.back());
}

Planes WordValues::give_up() {
  if (!obstacle) obstacle = b.location;
  return gates.natural({});
}

Range WordValues::range_of(Value* value) {
  return value->type.is_bool() ? Range{0, 1} : ranges.definition(value).range;
}

bool WordValues::follows_codes(const Value* value) const {
  return cases.is_deferred(value) || (sliced.contains(value) && !positional.contains(value));
}

bool WordValues::all_cells_share(const Values& values) const {
  return std::ranges::none_of(
      values, [&](const Value* value) { return follows_codes(value) || positional.contains(value); });
}

Planes WordValues::planes_of(Value* value) {
  if (auto known = sliced.find(value); known != sliced.end()) return known->second;
  if (obstacle || !has_digits(value->type)) return give_up();
  if (cases.is_deferred(value)) return sliced[value] = cases.tabulate(value, range_of(value));
  if (value == body.arguments.back())
    return sliced[value] =
               gates.indices(word.first_index, strip.cells, ranges.at(*body.body[0]).range(value));
  if (positional.contains(value)) return apply_gates(*value->definition) ? sliced[value] : give_up();
  // What is computed in a branch may be out of its range where that is not taken, and is then not used.
  return gates.spread(copy(value), range_of(value));
}

void WordValues::slice_positions(const Values& values) {
  for (Value* value : values)
    if (positional.contains(value)) planes_of(value);
}

bool WordValues::apply_gates(const Instruction& pure) {
  if (!has_digits(pure.result()->type)) return false;
  std::vector<Planes> operands;
  for (Value* operand : pure.operands) {
    if (!has_digits(operand->type)) return false;
    operands.push_back(planes_of(operand));
  }
  const std::optional<Planes> result = gates.apply(pure, operands);
  if (result) sliced[pure.result()] = *result;
  return result.has_value();
}

bool WordValues::try_to_defer(Value* value) {
  slice_positions(Cases::sources_of(value));
  if (obstacle || !cases.defer(value)) return false;
  if (has_digits(value->type) && range_of(value).high - range_of(value).low < max_tabulated_values)
    planes_of(value);
  return true;
}

void WordValues::defer(Value* value) {
  if (!try_to_defer(value)) give_up();
}

void WordValues::compute(const Instruction& pure) {
  if (std::ranges::none_of(pure.operands, [&](const Value* value) { return follows_codes(value); })) {
    copy.clone(pure);
    if (!all_cells_share(pure.operands)) positional.insert(pure.result());
    return;
  }
  const bool stays_deferred =
      std::ranges::any_of(pure.operands, [&](const Value* value) { return cases.is_deferred(value); });
  if (!(stays_deferred && try_to_defer(pure.result())) && !apply_gates(pure)) defer(pure.result());
}

void WordValues::for_each_case(const Values& values, const Cases::Visit& visit) {
  slice_positions(values);
  if (obstacle || !cases.for_each(values, visit)) give_up();
}

Values WordValues::in_cell(const Values& values, Value* bit) {
  const SlicedValues outside = sliced;
  Values numbers;
  for (Value* value : values)
    numbers.push_back(all_cells_share({value}) ? copy(value)
                                               : gates.number_at(planes_of(value), bit, value->type));
  sliced = outside;
  return numbers;
}

}  // namespace tic::passes

#include "passes/quantize/cases.h"

#include "ir/arithmetic.h"
#include "passes/support/positions.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr Wide max_cases = 256;

}  // namespace

Value* load_anywhere(Builder& b, Type type, Value* reference) {
  return b.branch(
      is_in_bounds(b, place_of(reference)), [&] { return Values{b.load(type, reference)}; },
      [&] { return Values{b.constant(type, 0)}; })[0];
}

Values Cases::sources_of(const Value* value) {
  const Instruction& source = *value->definition;
  if (source.op != Op::if_) return source.operands;
  const size_t k = std::ranges::find(source.results, value) - source.results.begin();
  return {source.condition(), Branch(source).then().yields[k], Branch(source).otherwise().yields[k]};
}

std::optional<Values> Cases::inputs_of(const Values& values) const {
  Values all;
  Wide count = 1;
  for (Value* value : values) {
    for (Value* input : is_deferred(value) ? inputs.at(value) : Values{value}) {
      if (!sliced.contains(input) || std::ranges::count(all, input) != 0) continue;
      const Range range = sliced.at(all.emplace_back(input)).range;
      count *= range.high - range.low + 1;
      if (count > max_cases) return std::nullopt;
    }
  }
  return all;
}

bool Cases::defer(const Value* value) {
  const std::optional<Values> found = inputs_of(sources_of(value));
  if (found) inputs[value] = *found;
  return found.has_value();
}

Value* Cases::compute(Value* value, Known& known) {
  if (auto found = known.find(value); found != known.end()) return found->second;
  if (!inputs.contains(value)) return shared(value);
  const Instruction& source = *value->definition;
  Values sources = sources_of(value);
  for (Value*& each : sources) each = compute(each, known);
  if (source.op == Op::load) return known[value] = load_anywhere(b, value->type, sources[0]);
  if (source.op == Op::if_) return known[value] = b.select(sources[0], sources[1], sources[2]);
  const FloatMode outer = std::exchange(b.mode, source.mode);
  known[value] = b.make(source.op, value->type, sources, source.immediates);
  b.mode = outer;
  return known[value];
}

void Cases::enumerate(std::span<Value* const> open, Value* plane, Known known, const Values& values,
                      const Visit& visit) {
  if (open.empty()) {
    Values computed;
    for (Value* value : values) computed.push_back(compute(value, known));
    return visit(plane, computed);
  }
  const Planes& input = sliced.at(open[0]);
  for (Wide number = input.range.low; number <= input.range.high; ++number) {
    Value* constant = known[open[0]] = b.constant(open[0]->type, static_cast<uint64_t>(number));
    const Word differs(b, gates.differs(input, gates.spread(constant, {})));
    enumerate(open.subspan(1), ~differs & plane, known, values, visit);
  }
}

bool Cases::for_each(const Values& values, const Visit& visit) {
  const std::optional<Values> found = inputs_of(values);
  if (found) enumerate(*found, b.word(-1), {}, values, visit);
  return found.has_value();
}

Planes Cases::tabulate(Value* value, Range range) {
  std::optional<Planes> all;
  enumerate(inputs.at(value), b.word(-1), {}, {value}, [&](Value* plane, const Values& result) {
    const Planes own = gates.spread(result[0], range);
    all = all ? gates.choose(plane, own, *all) : own;
  });
  return all.value_or(Planes{});
}

}  // namespace tic::passes

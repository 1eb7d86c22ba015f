// A trial computes on many hard values, and compares sums of the results' bits with the compiler's own.
#include <cmath>
#include <limits>

#include "passes/exact/exact.h"
#include "passes/exact/own_kernels.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int special_bits = 4, special_pairs = 1 << 2 * special_bits, cases = 4 * special_pairs;
constexpr uint32_t has_run = 1U << 31;

template <class F>
std::array<double, 1 << special_bits> special_values() {
  using Limits = std::numeric_limits<F>;
  const double step = Limits::epsilon(), least = Limits::min();
  return {0.0,           -0.0,         1,         -3,    0.5,          2.5,
          1 + step,      1 - step / 2, step / 2,  least, -1.5 * least, least / 4,
          Limits::max(), INFINITY,     -INFINITY, NAN};
}

// The first cases take each pair of special values. The others fill the significand.
Real operand_for(const Word& index, int which, Type type) {
  Builder& b = index.builder();
  auto noise = [&](int part) {
    Int bits = Int(mix(index * 8 + (2 * which + part + 1))) >> (type == f32 ? 7 : 4);
    return Real(b, b.make(Op::stof, type, {bits}));
  };
  Real value = noise(0) * (type == f32 ? 0x1p-21 : 0x1p-24);
  if (type == f64) value = value + noise(1) * 0x1p-50;
  Word choice =
      select(index < special_pairs, (index >> which * special_bits) & ((1 << special_bits) - 1), -1);
  int number = 0;
  for (double special : type == f32 ? special_values<float>() : special_values<double>())
    value = select(choice == number++, special, value);
  return value;
}

// In the order of the result's bits.
std::vector<Values> results_for(const Real& x, const Real& y, const Real& z) {
  Builder& b = x.builder();
  Value* narrowed =
      x->type == f64 ? b.make(Op::fconvert, f32, {x}) : b.make(Op::stof, f32, {b.bitcast(x, i32)});
  Real product = x * y, sum = x + y;
  return {{sum, x - y},
          {product},
          {x / y},
          {x.sqrt()},
          {product + z, sum + z, sum - x},
          {min(x, y), x == y, x <= y},
          {narrowed, x.rint(), x.floor(), b.make(Op::ftos, i32, {x})}};
}

// The sums of the body's shares.
std::vector<uint32_t> expected_of(const Region& body, size_t value_count) {
  std::vector<uint32_t> sums(body.yields.size());
  std::vector<uint64_t> known(value_count);
  auto bits = [&](const Value* value) { return value->is_constant() ? value->bits : known[value->id]; };
  for (int index = 0; index < cases; ++index) {
    known[body.arguments[0]->id] = index;
    for (const Instruction* each : body.body) {
      const Value *first = each->operands.front(), *last = each->operands.back(), *result = each->result();
      known[result->id] =
          each->op == Op::select
              ? bits(bits(first) != 0 ? each->if_true() : last)
              : evaluate_flushing(each->op, first->type, result->type, bits(first), bits(last)).value_or(0);
    }
    for (size_t k = 0; k < sums.size(); ++k) sums[k] += bits(body.yields[k]);
  }
  return sums;
}

void add_trial(Module& module, const std::string& name, Type type) {
  Builder b(add_own_kernel(module, name, 1));
  Instruction& loop = b.emit(Op::parallel_for, {b.word(0), b.word(cases)});
  Word index(b, b.function.add_argument(loop.body(), i32));
  b.inside(loop.body(), [&] {
    const Real x = operand_for(index, 0, type), y = operand_for(index, 1, type),
               z = operand_for(index, 2, type);
    for (const Values& results : results_for(x, y, z)) {
      Word share = index;
      for (Value* result : results)
        for (Value* word : words_of(b, result)) share = mix(share) + word;
      loop.body().yields.push_back(mix(share));
      loop.immediates.push_back(static_cast<int64_t>(Op::add));
      b.function.add_result(loop, i32);
    }
  });
  const std::vector<uint32_t> expected = expected_of(loop.body(), b.function.value_count());
  Word verdict(b, b.word(has_run));
  for (size_t k = 0; k < expected.size(); ++k)
    verdict = verdict | one_if(Word(b, loop.results[k]) != expected[k]) << k;
  store_result(b, {verdict});
}

bool computes_with_doubles(const Module& module) {
  bool found = false;
  for (const auto& function : module.functions)
    if (function)
      walk(function->body, [&](const Instruction& each) {
        found |= each.has_any(takes_floats) && each.operands.back()->type == f64;
      });
  return found;
}

}  // namespace

bool add_device_trials(Module& module) {
  if (module.options.exact == 0) return false;
  if (computes_with_doubles(module)) add_trial(module, "try_doubles", f64);
  add_trial(module, "try_floats", f32);
  return true;
}

}  // namespace tic::passes

#include "passes/inline/formulas.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "ir/views.h"
#include "passes/analysis/sizes.h"

namespace tic::passes {
using namespace ir;
namespace {

// Enough to double or halve any integer to its end.
constexpr int max_trips = 64;
constexpr int max_steps = 20'000;
constexpr int max_outcomes = 4096;

Size truth(bool holds) { return Size::constant(boolean, holds ? 1 : 0); }

Size saturates(Op conversion, const Size& real, Type to) {
  auto number = [&](double value) { return Size::constant(real.type(), float_bits(real.type(), value)); };
  double end = std::ldexp(1, to.bits() - (conversion == Op::ftos ? 1 : 0));
  return is_false(Size::apply(Op::flt, boolean, {real, number(end)})) |
         Size::apply(Op::flt, boolean, {real, number(conversion == Op::ftos ? -end : -1)});
}

// Values have no sign, but extents lie in the range that both kinds of integer share.
Size wraps(Op op, const Size& result, const Sizes& operands) {
  const Size &a = operands.front(), &b = operands.back();
  Type type = result.type();
  if (op == Op::ftos || op == Op::ftou) return saturates(op, a, type);
  if (op != Op::add && op != Op::sub && op != Op::mul && op != Op::shl && !has_any(op, divides))
    return truth(false);
  Size zero = Size::constant(type, 0);
  if (has_any(op, divides)) return is_equal(b, zero);
  if (op == Op::shl) {
    Size too_far = Size::apply(Op::ule, boolean, {Size::constant(type, type.bits()), b});
    return too_far | is_false(is_equal(Size::apply(Op::ashr, type, {result, b}), a));
  }
  if (op == Op::mul && a.is_constant() && !b.is_constant()) return wraps(op, result, {b, a});
  if (op == Op::mul) return is_false(is_equal(a, zero) | is_equal(result / a, b));
  Size has_fallen = op == Op::add ? is_less(result, a) : is_less(a, result);
  return is_false(is_equal(has_fallen, is_less(b, zero)));
}

Computed choose(const Computed& condition, const Computed& yes, const Computed& no) {
  return {select(condition.value, yes.value, no.value),
          condition.is_spoilt | select(condition.value, yes.is_spoilt, no.is_spoilt)};
}

class Executor {
 public:
  Executor(const Module& module, Location where) : module(module), where(where) {}

  std::vector<Computed> run(const Region& region) {
    for (const Instruction* instruction : region.body) run(*instruction);
    return of(region.yields);
  }

  // Runs only what the value needs.
  Computed of(const Value* value) {
    if (value->is_constant()) return {Size::constant(value->type, value->bits)};
    if (!known.contains(value)) derive(*value);
    return known.at(value);
  }

  Size has_failed = truth(false);  // a check that the code came to
  // If given, the answers to the choices that only the device can make. Further ones are added as false.
  std::vector<bool>* guesses = nullptr;

 private:
  [[noreturn]] void refuse(const Instruction& instruction, const std::string& text) const {
    std::vector<Diagnostic> faults{{Severity::error, where, text}};
    if (instruction.location && instruction.location.line != where.line)
      faults.push_back({Severity::note, instruction.location, "this is part of it"});
    throw SourceError(faults);
  }

  void derive(const Value& value) {
    const Instruction* source = value.definition;
    if (source == nullptr || ++steps > max_steps)
      throw SourceError(where, "this is not known before the launch");
    if (source->op != Op::if_) return run(*source);
    size_t k = std::ranges::find(source->results, &value) - source->results.begin();
    known.emplace(&value, choice(source->condition(), Branch(*source).then().yields[k],
                                 Branch(*source).otherwise().yields[k]));
  }

  Computed choice(const Value* condition, const Value* if_true, const Value* if_false) {
    Computed holds = known_or_guessed(condition);
    if (guesses != nullptr && holds.value.is_constant())
      return of(holds.value == truth(true) ? if_true : if_false);
    return choose(holds, of(if_true), of(if_false));
  }

  Computed known_or_guessed(const Value* condition) {
    try {
      return of(condition);
    } catch (const SourceError&) {
      if (guesses == nullptr) throw;
    }
    if (guessed == guesses->size()) guesses->push_back(false);
    return known.insert_or_assign(condition, Computed{truth((*guesses)[guessed++])}).first->second;
  }

  std::vector<Computed> of(const Values& values) {
    std::vector<Computed> all;
    for (const Value* value : values) all.push_back(of(value));
    return all;
  }

  void bind(const Values& values, const std::vector<Computed>& to) {
    for (size_t k = 0; k < values.size(); ++k) known.insert_or_assign(values[k], to[k]);
  }

  void run(const Instruction& instruction) {
    if (++steps > max_steps)
      refuse(instruction, "this size takes too many steps to work out; simplify its loops");
    if (instruction.op == Op::if_) return run_branch(instruction);
    if (instruction.op == Op::loop) return run_loop(instruction);
    if (instruction.op == Op::check) require(of(instruction.condition()).value);
    if (instruction.op == Op::check_fixed) {
      std::vector<Computed> indices = of(FixedIndices(instruction).indices()),
                            extents = of(FixedIndices(instruction).extents());
      for (size_t k = 0; k < indices.size(); ++k)
        require(Size::apply(Op::ult, boolean, {indices[k].value, extents[k].value}));
    }
    // A reference matters once it is used.
    if (instruction.has_any(reports | storage | place_step)) return;
    if (instruction.op == Op::extent)
      if (std::optional<Size> size = size_of(*instruction.result(), module))
        return bind(instruction.results, {{*size}});
    if (!instruction.has_any(on_host) || instruction.result()->type.is_ref() ||
        instruction.result()->type == f16 || std::ranges::count(instruction.operands, f16, &Value::type) != 0)
      refuse(instruction,
             "a size must follow from settings and constants alone, with no field's data, random number or "
             "large table");
    bind(instruction.results, {compute(instruction)});
  }

  void require(const Size& condition) { has_failed = has_failed | is_false(is_passed_by | condition); }

  Computed compute(const Instruction& instruction) {
    Type type = instruction.result()->type;
    if (instruction.op == Op::setting)
      return {Size::setting(static_cast<int>(instruction.id()), type,
                            module.settings[instruction.id()].default_bits)};
    if (instruction.op == Op::argument) return {Size::argument(instruction.offset(), type)};
    if (instruction.op == Op::size) {
      const Size& size = module.sizes[instruction.id()];
      return {type == i64 ? size : Size::apply(Op::trunc, type, {size})};
    }
    if (instruction.op == Op::select)
      return choice(instruction.condition(), instruction.if_true(), instruction.if_false());
    // An extent is never negative, and stays recognisable.
    if (instruction.op == Op::smax && instruction.right()->is(0) &&
        (instruction.left()->made_by(Op::extent) != nullptr))
      return of(instruction.left());
    Sizes operands;
    Size is_spoilt = truth(false);
    for (const Computed& operand : of(instruction.operands)) {
      operands.push_back(operand.value);
      is_spoilt = is_spoilt | operand.is_spoilt;
    }
    Size result = Size::apply(instruction.op, type, operands);
    return {result, is_spoilt | wraps(instruction.op, result, operands)};
  }

  void run_branch(const Instruction& instruction) {
    Branch branch(instruction);
    Size outer = is_passed_by, holds = of(instruction.condition()).value;
    is_passed_by = outer | is_false(holds);
    std::vector<Computed> results = run(branch.then());
    is_passed_by = outer | holds;
    std::vector<Computed> others = run(branch.otherwise());
    is_passed_by = outer;
    for (size_t k = 0; k < results.size(); ++k)
      results[k] = choose(of(instruction.condition()), results[k], others[k]);
    bind(instruction.results, results);
  }

  void run_loop(const Instruction& instruction) {
    Loop loop(instruction);
    std::vector<std::pair<Computed, std::vector<Computed>>> exits;
    auto has_ended = [&] { return !exits.empty() && exits.back().first.value == truth(true); };
    std::vector<Computed> carried = of(loop.initial());
    Size outer = is_passed_by;
    for (int open_trips = 0; open_trips <= max_trips && !has_ended(); carried = of(loop.next())) {
      bind(loop.carried(), carried);
      size_t exits_before = exits.size();
      for (const Instruction* inner : loop.body().body) {
        if (inner->op != Op::break_if) {
          run(*inner);
        } else if (of(inner->condition()).value != truth(false)) {
          exits.emplace_back(of(inner->condition()), of(inner->values()));
          is_passed_by = is_passed_by | exits.back().first.value;
        }
      }
      if (exits.size() != exits_before) ++open_trips;
      if (++steps > max_steps) run(instruction);
    }
    is_passed_by = outer;
    std::vector<Computed> results;
    for (const Value* result : instruction.results)
      results.push_back({Size::constant(result->type, 0), truth(true)});
    for (auto exit = exits.rbegin(); exit != exits.rend(); ++exit)
      for (size_t k = 0; k < results.size(); ++k)
        results[k] = choose(exit->first, exit->second[k], results[k]);
    bind(instruction.results, results);
  }

  const Module& module;
  Location where;
  std::unordered_map<const Value*, Computed> known;
  Size is_passed_by = truth(false);  // the present instruction does not run
  int steps = 0;
  size_t guessed = 0;
};

}  // namespace

Computed formula_of(const Function& function, Location where) {
  Executor executor(function.module, where);
  Computed result = executor.run(function.body).front();
  return {result.value, result.is_spoilt | executor.has_failed};
}

std::optional<Size> formula_of(const Value& value, const Module& module, bool may_be_larger) {
  std::vector<bool> guesses;
  Sizes outcomes;
  for (int tries = 0; tries < max_outcomes; ++tries) {
    Executor executor(module, {});
    executor.guesses = may_be_larger ? &guesses : nullptr;
    try {
      Size outcome = executor.of(&value).value;
      if (std::ranges::find(outcomes, outcome) == outcomes.end()) outcomes.push_back(outcome);
    } catch (const SourceError&) {
      return std::nullopt;
    }
    while (!guesses.empty() && guesses.back()) guesses.pop_back();
    if (guesses.empty())
      return std::accumulate(outcomes.begin() + 1, outcomes.end(), outcomes.front(),
                             [](const Size& a, const Size& b) { return max(a, b); });
    guesses.back() = true;
  }
  return std::nullopt;
}

}  // namespace tic::passes

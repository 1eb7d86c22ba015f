// Every claim about a random function is checked in each of many runs of it.
#include <catch2/catch.hpp>
#include <numeric>
#include <set>

#include "passes/analysis/congruences.h"
#include "passes/optimize/optimize.h"
#include "tests/analysis/random_code.h"

using namespace tic::ir;
using namespace tic::passes;
using tic::test::RandomCode, tic::test::Run, tic::test::Score;

namespace {

constexpr int functions = 600, runs = 60;

void run_often(RandomCode& code, const Run::Observer& observe) {
  for (int run = 0; run < runs; ++run) {
    uint64_t first = run % 2 == 0 ? code.bits() : code.below(256),
             second = run % 3 == 0 ? code.below(256) : code.bits();
    Run(code.function, first, second, observe, 500);
  }
}

void fail(const RandomCode& code, const Instruction& at, const char* claim) {
  int position = 0, found = 0;
  walk(code.function.body,
       [&](const Instruction& each) { ++position, found = &each == &at ? position : found; });
  FAIL(claim << " is wrong at instruction " << found << ", " << info(at.op).name << ", of\n" << code.text());
}

// About the first and last operands of an instruction.
struct Claims {
  Claims(Ranges& ranges, const Instruction& at) : a(at.operands.front()), b(at.operands.back()) {
    Facts& facts = ranges.at(at);
    if (a->type.is_bool()) truth = facts.decide(a);
    if (!a->type.is_integer()) return;
    exact = facts.exact(a);
    range = facts.range(a);
    congruence = congruence_of(ranges, a);
    if (b->type.is_integer()) difference = facts.range(exact - facts.exact(b));
  }

  const char* observe(const Run& run) {
    if (truth && *truth != (run.bits(a) != 0)) return "a decision";
    if (a->type.is_bool()) truths.insert(run.bits(a));
    if (!a->type.is_integer()) return nullptr;
    Wide value = run(a), gap = value - run(b);
    seen.insert(run(a));
    if (run(exact) != value) return "an exact form";
    if (!range.contains({value, value})) return "a range";
    if (difference && !difference->contains({gap, gap})) return "the range of a difference";
    if (difference) gaps = {std::min(gaps.low, gap), std::max(gaps.high, gap)};
    Wide excess = value - congruence.remainder;
    return (congruence.modulus == 0 ? excess : excess % congruence.modulus) != 0 ? "a congruence" : nullptr;
  }

  Value *a, *b;
  std::optional<bool> truth;
  Affine exact;
  Range range{};
  std::optional<Range> difference;
  Congruence congruence;

  std::set<int64_t> seen, truths;
  Range gaps{INT64_MAX, INT64_MIN};
};

}  // namespace

TEST_CASE("an affine form equals its value modulo the type's period", "[affine]") {
  Score differences;
  for (int number = 0; number < functions; ++number) {
    RandomCode code(number);
    for (int k = 0; k < 12; ++k) {
      Value *a = code.value(), *b = code.value_or_constant();
      Op op = code.one_of({Op::add, Op::add, Op::sub, Op::sub, Op::mul, Op::shl, Op::xor_});
      code.visible.push_back(code.b.apply(op, a, op == Op::xor_ || op == Op::shl ? code.small(-1, 1) : b));
    }
    Values values = code.visible, rebuilt;
    std::vector<Affine> forms;
    for (Value* value : values) rebuilt.push_back(build(code.b, forms.emplace_back(affine_of(value)), i8));
    Value *a = code.value(), *b = code.value();
    std::optional<int64_t> claimed = constant_difference(a, b);
    std::set<uint64_t> seen;
    for (int k = 0; k < 30; ++k) {
      Run run(code.function, code.below(256), code.below(256), [](auto&, auto&) {}, 100'000);
      for (size_t at = 0; at < values.size(); ++at)
        if (static_cast<uint8_t>(run(forms[at])) != run.bits(values[at]) ||
            run(rebuilt[at]) != run(values[at]))
          FAIL("value " << at << " of\n" << code.text());
      seen.insert((run.bits(a) - run.bits(b)) & 255);
    }
    if (claimed) REQUIRE(seen == std::set<uint64_t>{static_cast<uint8_t>(*claimed)});
    if (seen.size() == 1 && a != b) differences.add(claimed.has_value());
  }
  CHECK(differences.share() >= 50);
}

TEST_CASE("ranges, decisions and congruences hold in every run", "[ranges]") {
  Score tight, ordered, decided, strided;
  for (int number = 0; number < functions; ++number) {
    RandomCode code(number);
    code.add_statements(8, 2);
    Ranges ranges;
    std::map<const Instruction*, Claims> claims;
    walk(code.function.body, [&](const Instruction& each) {
      if (!each.operands.empty()) claims.try_emplace(&each, ranges, each);
    });
    run_often(code, [&](const Run& run, const Instruction& at) {
      if (const char* wrong = at.operands.empty() ? nullptr : claims.at(&at).observe(run))
        fail(code, at, wrong);
    });
    for (const auto& [at, claim] : claims) {
      if (claim.truths.size() == 1) decided.add(claim.truth.has_value());
      if (claim.seen.size() < 3) continue;
      int64_t low = *claim.seen.begin(), width = *claim.seen.rbegin() - low, stride = 0;
      for (int64_t value : claim.seen) stride = std::gcd(stride, value - low);
      if (width < 64) tight.add(claim.range.high - claim.range.low <= 2 * width);
      if (stride > 1 && claim.seen.size() > 5) strided.add(claim.congruence.modulus > 1);
      if (claim.difference && !claim.b->is_constant() && claim.a != claim.b &&
          (claim.gaps.low >= 0 || claim.gaps.high <= 0))
        ordered.add(claim.difference->low >= 0 || claim.difference->high <= 0);
    }
  }
  // Runs that never happen to go the other way count against the analysis.
  CHECK(tight.share() >= 35);
  CHECK(ordered.share() >= 28);
  CHECK(decided.share() >= 28);
  CHECK(strided.share() >= 55);
}

TEST_CASE("ranges relate indices to run-time sizes", "[ranges]") {
  RandomCode code(0);
  Builder& b = code.b;
  Value *rows = b.apply(Op::and_, code.visible[0], 7), *columns = b.apply(Op::and_, code.visible[1], 15);
  Value *zero = b.constant(i8, 0), *size = code.visible[0];
  Ranges ranges;
  auto is_index = [&](Value* index, Value* end) {
    Facts& facts = ranges.at(b.emit(Op::print, {index}, {0}));
    return facts.decide(Comparison{Op::ult, index, end}).value_or(false);
  };
  code.add_parallel_loop({zero, zero, rows, columns}, [&] {
    Value* flat = b.apply(Op::add, b.apply(Op::mul, code.visible[2], columns), code.visible[3]);
    CHECK(is_index(flat, b.apply(Op::mul, rows, columns)));
    CHECK_FALSE(is_index(b.apply(Op::add, flat, 1), b.apply(Op::mul, rows, columns)));
  });
  code.add_parallel_loop({zero, size}, [&] {
    Value *index = code.visible[2], *next = b.apply(Op::add, index, 1), *last = b.apply(Op::sub, size, 1);
    CHECK(is_index(b.apply(Op::smin, next, last), size));
    CHECK(is_index(b.apply(Op::srem, next, size), size));
    CHECK(is_index(b.apply(Op::sub, last, index), size));
    CHECK(is_index(b.apply(Op::sdiv, index, 2), size));
    CHECK(is_index(b.select(b.apply(Op::eq, next, size), zero, next), size));
    CHECK_FALSE(is_index(next, size));
    b.when(b.apply(Op::ne, index, last), [&] { CHECK(is_index(next, size)); });
  });
}

TEST_CASE("a long chain of values takes little stack and time", "[ranges]") {
  RandomCode code(0);
  Value* value = code.visible[0];
  for (int k = 0; k < 20'000; ++k)
    value = code.b.apply(k % 2 == 0 ? Op::add : Op::smin, value, code.visible[1]);
  const Instruction& end = code.b.emit(Op::print, {code.b.apply(Op::and_, value, 7)}, {0});
  Ranges ranges;
  CHECK((ranges.at(end).range(end.operands[0]) == Range{0, 7}));
}

TEST_CASE("canonicalize changes no result", "[canonicalize]") {
  Score shorter;
  for (int number = 0; number < functions; ++number) {
    RandomCode before(number), after(number);
    for (RandomCode* code : {&before, &after}) {
      code->add_statements(8, 2);
      code->b.emit(Op::print, code->visible, {0});
    }
    canonicalize(after.function);
    shorter.add(find_all(after.function.body, Op::select).size() <
                find_all(before.function.body, Op::select).size());
    for (int k = 0; k < runs; ++k) {
      uint64_t first = k % 2 == 0 ? before.bits() : before.below(256), second = before.bits();
      auto printed = [&](const RandomCode& code, int max_steps) {
        std::vector<int64_t> log;
        auto note = [&](const Run& run, const Instruction& at) {
          if (at.op != Op::print) return;
          for (const Value* value : at.operands) log.push_back(run(value));
        };
        return Run(code.function, first, second, note, max_steps).has_ended() ? std::optional(log)
                                                                              : std::nullopt;
      };
      if (auto expected = printed(before, 500); expected && printed(after, 5000) != expected)
        FAIL("with " << first << " and " << second << "\n" << before.text() << "became\n" << after.text());
    }
  }
  CHECK(shorter.share() >= 85);
}

#include <catch2/catch.hpp>

#include "passes/analysis/dependence.h"
#include "tests/analysis/random_code.h"

using namespace tic::ir;
using namespace tic::passes;
using tic::test::RandomCode, tic::test::Run, tic::test::Score;

namespace {

using Point = std::vector<int64_t>;

Point point_of(const Run& run, const Values& values) {
  Point point;
  for (const Value* value : values) point.push_back(run(value));
  return point;
}

// Builds an index from a loop's own. Two uses often have the same one.
using IndexRule = std::function<Value*(const Values& axes)>;

IndexRule random_index(RandomCode& code, size_t rank, size_t axis) {
  Builder& b = code.b;
  Values factors(rank, b.constant(i8, 0));
  factors[axis] =
      code.below(2) == 0 ? b.constant(i8, 1) : b.constant(i8, code.one_of({-1, 2, 3, 4, 8, 64, 128}));
  if (code.below(8) == 0) factors[code.below(static_cast<int>(rank))] = code.value();
  if (code.below(4) == 0) factors[0] = b.constant(i8, code.one_of({0, 1, 4, 8, 16}));
  Value *shift = code.below(4) == 0 ? code.value() : b.constant(i8, 0), *last = code.value_or_constant();
  Op bend = code.below(4) == 0 ? code.one_of({Op::xor_, Op::xor_, Op::smin, Op::and_, Op::srem}) : Op::second;
  return [=, &b](const Values& axes) {
    Value* index = shift;
    for (size_t k = 0; k < rank; ++k) index = b.apply(Op::add, index, b.apply(Op::mul, axes[k], factors[k]));
    return bend == Op::second ? index : b.apply(bend, index, last);
  };
}

// Sometimes under a condition, or in a serial loop.
const Instruction& add_store(RandomCode& code, const std::vector<IndexRule>& rules, const Values& axes) {
  Builder& b = code.b;
  const Instruction* store = nullptr;
  auto emit = [&](Value* extra) {
    Values operands{b.field(0)};
    for (const IndexRule& rule : rules) operands.push_back(rule(axes));
    if (extra != nullptr) operands.back() = b.apply(Op::add, operands.back(), extra);
    store = &b.emit(Op::store, {b.make(Op::element, ref, operands), b.word(0)});
  };
  switch (code.below(8)) {
    case 0: b.when(code.condition(), [&] { emit(nullptr); }); break;
    case 1: b.for_range(b.constant(i8, 0), code.small(1, 4), emit); break;
    case 2: emit(code.value()); break;
    case 3:
    case 4: emit(code.below(3) == 0 ? code.constant() : code.small(-3, 8)); break;
    default: emit(nullptr);
  }
  return *store;
}

}  // namespace

TEST_CASE("dependences match the elements that iterations touch", "[dependence]") {
  Score apart, meeting;
  for (int number = 0; number < 3000; ++number) {
    RandomCode code(number);
    Builder& b = code.b;
    code.visible.push_back(b.apply(Op::and_, code.visible[0], 7));
    size_t rank = 1 + code.below(2);
    Values lows, highs;
    for (size_t axis = 0; axis < rank; ++axis) {
      lows.push_back(code.below(4) == 0 ? code.constant() : b.constant(i8, 0));
      Value* extent = code.below(3) == 0 ? code.visible[2] : code.small(1, 8);
      highs.push_back(rank == 1 && code.below(4) == 0 ? code.value_or_constant()
                                                      : b.apply(Op::add, lows.back(), extent));
    }
    std::vector<IndexRule> rules[2];
    for (size_t k = 0, count = code.below(4) == 0 ? 1 : rank; k < count; ++k) {
      rules[0].push_back(random_index(code, rank, rank - 1 - k));
      rules[1].push_back(code.below(5) == 0 ? random_index(code, rank, rank - 1 - k) : rules[0].back());
    }
    const Instruction* stores[2];
    bool is_one_loop = code.below(3) != 0;
    auto add_loop = [&](int first, int end) -> const Instruction& {
      return code.add_parallel_loop(joined(lows, highs), [&] {
        for (int k = first; k < end; ++k) stores[k] = &add_store(code, rules[k], b.region->arguments);
      });
    };
    const Instruction &first = add_loop(0, is_one_loop ? 2 : 1),
                      &second = is_one_loop ? first : add_loop(1, 2);
    Ranges ranges;
    Use uses[] = {Use::of(*stores[0]), Use::of(*stores[1])};
    Dependence claimed = Iterations(ranges, first, second).between(uses[0], uses[1]);

    bool have_met = false, have_run = false;
    for (int k = 0; k < 8; ++k) {
      std::multimap<Point, Point> touched[2];   // by iteration
      std::multimap<Point, Point> first_users;  // by element
      auto note = [&](const Run& run, const Instruction& at) {
        if (at.op != Op::store) return;
        int which = &at == stores[0] ? 0 : 1;
        Point iteration = point_of(run, (which == 0 ? first : second).regions[0].arguments);
        Point element = point_of(run, uses[which].place.indices);
        touched[which].emplace(iteration, element);
        if (which == 0) first_users.emplace(element, iteration);
      };
      uint64_t argument = k % 2 == 0 ? code.bits() : code.below(256);
      const Run observed(code.function, argument, code.bits(), note, 100'000);
      have_run |= touched[0].size() > 1 && touched[1].size() > 1;
      for (const auto& [iteration, element] : touched[1]) {
        for (auto [user, end] = first_users.equal_range(element); user != end && !have_met; ++user)
          have_met = user->second != iteration;
        if (claimed.kind != Dependence::Kind::conflict) continue;
        Point earlier = iteration;
        for (size_t axis = 0; axis < rank; ++axis) earlier[axis] -= claimed.distance[axis];
        REQUIRE(earlier != iteration);
        for (auto [use, end] = touched[0].equal_range(earlier); use != end; ++use)
          if (use->second != element) FAIL("the distance is wrong in\n" << code.text());
      }
    }
    if (have_met && claimed.is_distinct()) FAIL("iterations meet in\n" << code.text());
    if (have_met) meeting.add(claimed.kind == Dependence::Kind::conflict);
    if (have_run && !have_met) apart.add(claimed.is_distinct());
  }
  CHECK(apart.share() >= 60);
  CHECK(meeting.share() >= 12);
}

TEST_CASE("the halves of a run-time size are apart, and neighbours are not", "[dependence]") {
  RandomCode code(0);
  Builder& b = code.b;
  Value* half = code.visible[0];
  std::vector<Use> uses;
  const Instruction& loop = code.add_parallel_loop({b.constant(i8, 0), half}, [&] {
    for (Value* shift : {b.constant(i8, 0), half, b.constant(i8, -1)}) {
      Value* element = b.make(Op::element, ref, {b.field(0), b.apply(Op::add, code.visible.back(), shift)});
      uses.push_back(Use::of(b.emit(Op::store, {element, b.word(0)})));
    }
  });
  Ranges ranges;
  Iterations iterations(ranges, loop);
  CHECK(iterations.between(uses[0], uses[1]).is_distinct());
  CHECK(iterations.between(uses[0], uses[2]).distance == Point{1});
}

TEST_CASE("effects name all that code may change", "[effects]") {
  Score unchanged;
  for (int number = 0; number < 1000; ++number) {
    RandomCode code(number);
    Builder& b = code.b;
    auto place = [&] {
      Value *field = b.field(code.below(2)), *base = code.value();
      Value* element = b.make(Op::element, ref, {field, b.apply(Op::add, base, code.small(-1, 1))});
      return b.member(element, 4 * code.below(2));
    };
    code.visible.push_back(b.apply(Op::sub, code.visible[0], 1));
    const Use watched = Use::of(*b.load(i32, place())->definition);
    b.when(b.truth(true), [&] {
      for (int k = 0; k < 3; ++k)
        code.below(3) == 0 ? static_cast<void>(b.load(i32, place())) : b.store(place(), b.word(0));
    });
    const Instruction& region = *code.function.body.body.back();
    bool may_change = Effects(region).may_change(watched.place), is_changed = false;
    REQUIRE(Effects::writes_of(region).may_change(watched.place) == may_change);
    for (int k = 0; k < 25; ++k) {
      Run(code.function, k % 5, k / 5, [&](const Run& run, const Instruction& at) {
        auto address = [&](const Place& each) {
          return std::tuple(each.storage()->immediates, point_of(run, each.indices), each.offset);
        };
        is_changed |= at.op == Op::store && address(accessed_place(at)) == address(watched.place);
      });
    }
    if (is_changed) {
      REQUIRE(may_change);
      REQUIRE(Effects(region).find_conflict(Effects(*watched.instruction)) != nullptr);
    } else {
      unchanged.add(!may_change);
    }
  }
  CHECK(unchanged.share() >= 85);
}

#include <catch2/catch.hpp>

#include "passes/analysis/induction.h"
#include "tests/analysis/random_code.h"

using namespace tic::ir;
using namespace tic::passes;
using tic::test::RandomCode, tic::test::Run, tic::test::Score;

TEST_CASE("counters and trip counts match runs of the loop", "[induction]") {
  Score counted, constant;
  for (int number = 0; number < 1500; ++number) {
    RandomCode code(number);
    Builder& b = code.b;
    Value *first = code.value_or_constant(), *bound = code.value_or_constant();
    Value* stride = b.constant(i8, code.one_of({1, 1, 1, -1, -1, 2, -2, 3, -5, 16, -128}));
    bool goes_on = code.below(4) != 0;  // until it comes to the bound, and not while it is there
    b.loop({code.constant(), first}, [&](const Values& state) {
      Value* next = code.below(2) == 0 ? b.apply(Op::add, stride, state[1])
                                       : b.apply(Op::sub, state[1], b.constant(i8, -stride->bits));
      Value* tested = code.one_of({state[1], next, b.apply(Op::add, state[1], code.small(-2, 2))});
      Op op = code.one_of({Op::ne, Op::slt, Op::sle, Op::ult, Op::ule});
      Value* stays = stride->signed_bits() > 0 ? b.apply(op, tested, bound) : b.apply(op, bound, tested);
      b.break_if(goes_on ? b.invert(stays) : stays);
      b.emit(Op::print, state, {0});
      return Values{b.apply(Op::add, b.apply(Op::mul, code.visible[0], 3), state[0]), next};
    });
    const Instruction& loop = *code.function.body.body.back();
    std::optional<Limit> limit = as_counted(loop);
    Value* built = limit ? build_trips(b, *limit, bound) : nullptr;
    std::optional<uint64_t> known = limit ? constant_trips(*limit) : std::nullopt;
    std::optional<size_t> entries = count_entries(loop, 32);
    std::vector<Counter> counters;
    for (Value* argument : loop.regions[0].arguments)
      if (std::optional<Counter> counter = as_counter(argument)) counters.push_back(*counter);
    REQUIRE(counters.size() == 2);
    if (goes_on) counted.add(limit.has_value());
    // The count is computed first, since the loop may never end.
    std::rotate(code.function.body.body.begin(), std::ranges::find(code.function.body.body, &loop) + 1,
                code.function.body.body.end());

    for (int k = 0; k < 6; ++k) {
      int64_t trips = 0;
      auto count = [&](const Run& run, const Instruction& at) {
        if (at.op != Op::print) return;
        for (const Counter& counter : counters)
          if (static_cast<uint8_t>(run(counter.first) + trips * run(counter.step)) != run.bits(counter.value))
            FAIL("a step is wrong in\n" << code.text());
        ++trips;
      };
      uint64_t argument = code.bits();
      Run run(code.function, argument, code.bits(), count, 2500);
      if (!run.has_ended()) trips = endless_trips;
      if ((built != nullptr && run(built) != trips) || (known && std::cmp_not_equal(*known, trips)) ||
          (entries && std::cmp_not_equal(*entries, trips + 1)))
        FAIL("there are " << trips << " trips in\n" << code.text());
      if (k == 0 && goes_on && run.has_ended() && first->is_constant() && bound->is_constant())
        constant.add(known.has_value());
    }
  }
  CHECK(counted.share() >= 85);
  CHECK(constant.share() >= 90);
}

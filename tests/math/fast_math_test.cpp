// What the shorter paths of --fast-math still promise.
#include <tic/math.h>

#include <catch2/catch.hpp>

#include "accuracy.h"

TEMPLATE_TEST_CASE("usual arguments keep their error bounds", "", float, double) {
  accuracy::Sampler<TestType> sampler;
  for (const auto& function : accuracy::functions<TestType>()) {
    const std::string name = function.name;
    if (sizeof(TestType) == 4 && (name == "sin" || name == "cos")) continue;
    accuracy::Worst<TestType> worst;
    for (int i = 0; i < 2000; ++i) {
      TestType x = sampler.within(name == "pow" ? accuracy::Interval{0.1, 10} : function.usual_x);
      worst.consider(function, x, sampler.within(function.usual_y));
    }
    INFO(name << " at " << std::hexfloat << worst.x << ", " << worst.y);
    // pow multiplies its logarithm's error by up to |y log2 x|, here 33.
    CHECK(worst.error <= (name == "pow" ? 100 : function.allowed_ulps));
  }
}

TEST_CASE("float sin and cos have a small absolute error") {
  accuracy::Sampler<float> sampler;
  double worst = 0;
  for (int i = 0; i < 20000; ++i) {
    float x = sampler.within({-1000, 1000});
    worst = std::max(
        {worst, std::abs(tic::sin(x) - std::sin(double(x))), std::abs(tic::cos(x) - std::cos(double(x)))});
  }
  CHECK(worst < 3e-7);
  CHECK(tic::sin(0.0f) == 0);
  CHECK(tic::cos(0.0f) == 1);
}

TEMPLATE_TEST_CASE("sin and cos of any finite angle are within [-1, 1]", "", float, double) {
  accuracy::Sampler<TestType> sampler;
  TestType largest = 0;
  for (int i = 0; i < 100000; ++i) {
    TestType x = i % 2 == 0 ? sampler.any_bits() : sampler.near_a_quarter_turn();
    for (TestType y : {tic::sin(x), tic::cos(x)})
      if (std::isfinite(x) && !(std::abs(y) <= largest)) largest = std::isnan(y) ? 2 : std::abs(y);
  }
  CHECK(largest == 1);
}

TEST_CASE("float sin does not pass 1 at its peak, whether or not the last step fuses") {
  float largest = 0;
  for (auto bits = tic::bit_cast<uint32_t>(1.56f); bits < tic::bit_cast<uint32_t>(1.58f); ++bits) {
    const auto x = tic::bit_cast<float>(bits);
    const float cube = x * (x * x), tail = tic::detail::wide_sine_tail(x * x), term = cube * tail;
    largest = std::max({largest, x + term, std::fma(cube, tail, x)});
  }
  CHECK(largest == 1);
}

TEST_CASE("remainders stay in range") {
  CHECK(tic::fract(-1e-30f) < 1);
  CHECK(tic::mod(-1e-9f, 64.0f) < 64);
  CHECK(tic::mod(1e10f, 3.0f) == 1);
}

TEST_CASE("ordinary limits survive") {
  CHECK(tic::exp(-1000.0f) == 0);
  CHECK(tic::exp(1000.0f) > 1e38f);
  CHECK(tic::pow(0.0f, 2.2f) == 0);
  CHECK(tic::pow(0.0f, 0.0f) == 1);
  CHECK(tic::pow(-2.0f, 5) == -32);
  CHECK(tic::tanh(-1000.0f) == -1);
  CHECK(tic::atan2(0.0f, 0.0f) == 0);
}

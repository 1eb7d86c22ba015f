#include <tic/math.h>

#include <catch2/catch.hpp>

#include "accuracy.h"

TEMPLATE_TEST_CASE("elementary functions keep their error bounds", "", float, double) {
  auto functions = accuracy::functions<TestType>();
  std::ranges::copy(accuracy::c_functions<TestType>(), std::back_inserter(functions));
  for (const auto& function : functions) {
    accuracy::Worst<TestType> worst;
    auto consider = [&](TestType x, TestType y) { worst.consider(function, x, y); };
    accuracy::for_each_edge(function, consider);
    accuracy::for_each_random(function, 2000, consider);
    INFO(function.name << " at " << std::hexfloat << worst.x << ", " << worst.y);
    CHECK(worst.error <= function.allowed_ulps);
  }
}

TEST_CASE("the angles closest to a quarter turn keep their digits") {
  const float narrow = std::ldexp(16367173.0f, 72);
  const double wide = std::ldexp(6381956970095103.0, 797);
  REQUIRE(std::abs(std::cos(accuracy::Exact(narrow))) < 2e-9);
  REQUIRE(std::abs(std::cos(accuracy::Exact(wide))) < 5e-19);
  CHECK(accuracy::ulps(tic::cos(narrow), std::cos(accuracy::Exact(narrow))) < 1);
  CHECK(accuracy::ulps(tic::cos(wide), std::cos(accuracy::Exact(wide))) < 1);
}

TEMPLATE_TEST_CASE("whole results are exact", "", float, double) {
  using T = TestType;
  for (int base = -30; base <= 30; ++base) {
    T power = 1;
    for (int exponent = 0; exponent < 24 && std::abs(power) < 0x1p24; ++exponent) {
      CAPTURE(base, exponent);
      CHECK(tic::pow(T(base), exponent) == power);
      if (base == 10) CHECK(tic::log10(power) == T(exponent));
      power *= T(base);
    }
    CHECK(tic::cbrt(T(base * base * base)) == T(base));
    CHECK(tic::pow(T(base * base), T(0.5)) == std::abs(T(base)));
    CHECK(tic::exp2(T(base)) == std::ldexp(T(1), base));
    CHECK(tic::log2(std::ldexp(T(1), base)) == T(base));
  }
  CHECK(tic::cos(T(0)) == 1);
  CHECK(tic::exp(T(0)) == 1);
  CHECK(tic::tanh(T(50)) == 1);
}

TEST_CASE("elementary functions work per element") {
  using tic::vec2;
  CHECK(exp(vec2(1, 2)) == vec2(tic::exp(1.0f), tic::exp(2.0f)));
  CHECK(pow(vec2(2, 3), 5) == vec2(32, 243));
  CHECK(pow(2, vec2(5, -1)) == vec2(32, 0.5f));
  CHECK(atan2(vec2(1, 2), vec2(3, 4)) == vec2(tic::atan2(1, 3), tic::atan2(2, 4)));
}

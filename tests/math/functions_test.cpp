#include <tic/math.h>

#include <catch2/catch.hpp>
#include <climits>

#include "accuracy.h"

using tic::i64, tic::i8, tic::ivec2, tic::u64, tic::u8, tic::vec, tic::vec2, tic::vec3;

TEST_CASE("min, max and clamp compare mixed types by value") {
  CHECK(tic::max(-0.5f, 0) == 0);
  CHECK(tic::min(0.5f, 1) == 0.5f);
  CHECK(tic::max(-1, 5u) == 5);
  CHECK(tic::min(UINT_MAX, 5) == 5);
  CHECK(tic::clamp(-3, 0u, 9u) == 0);
  CHECK(tic::min(3, 1, 2) + 10 * tic::max(3, 4.5f, 2) == 46);
  CHECK(min(vec<u8, 2>(7, 250), 300) == vec<u8, 2>(7, 250));
  CHECK(max(vec<i8, 2>(7, -100), -300) == vec<i8, 2>(7, -100));
  CHECK(min(ivec2(-1, 7), UINT_MAX) == ivec2(-1, 7));
  CHECK(clamp(vec3(-1, 0.5f, 2), 0, 1) == vec3(0, 0.5f, 1));
  CHECK(clamp(5, ivec2(0, 7), ivec2(3, 9)) == ivec2(3, 7));
}

TEST_CASE("interpolation") {
  CHECK(tic::mix(1e8f, 0.1f, 1) == 0.1f);
  CHECK(mix(vec2(0, 10), vec2(4, 20), 0.25f) == vec2(1, 12.5f));
  CHECK(mix(0, 8, vec2(0.25f, 2)) == vec2(2, 16));
  CHECK(smoothstep(2, 6, vec3(1, 3, 7)) == vec3(0, 0.15625f, 1));
  CHECK(fma(vec2(1, 2), 3, vec2(4, 5)) == vec2(7, 11));
}

TEST_CASE("signs and classes") {
  CHECK(abs(ivec2(-3, 4)) == ivec2(3, 4));
  CHECK(sign(vec3(-0.1f, 0, 7)) == vec3(-1, 0, 1));
  CHECK(copysign(2, vec2(-0.0f, 0.0f)) == vec2(-2, 2));
  const tic::vec4 odd(NAN, -INFINITY, -0.0f, 1);
  CHECK(isnan(odd) == vec<bool, 4>(1, 0, 0, 0));
  CHECK(isinf(odd) == vec<bool, 4>(0, 1, 0, 0));
  CHECK(isfinite(odd) == vec<bool, 4>(0, 0, 1, 1));
  CHECK(signbit(odd) == vec<bool, 4>(0, 1, 1, 0));
  CHECK(tic::radians(180) == Approx(3.14159265));
  CHECK(tic::degrees(std::acos(0.5)) == Approx(60));
}

TEMPLATE_TEST_CASE("rounding and roots equal the C library's, in constant expressions too", "", float,
                   double) {
  namespace software = tic::detail::software;
  accuracy::Sampler<TestType> sampler;
  std::vector<TestType> values = accuracy::edge_values<TestType>();
  for (int i = 0; i < 2000; ++i)
    values.insert(values.end(), {sampler.any_bits(), sampler.any_moderate_scale(), TestType(i - 1000) / 2});
  for (TestType x : values) {
    using Results = vec<TestType, 6>;
    const Results expected(std::floor(x), std::ceil(x), std::trunc(x), std::rint(x), std::sqrt(x),
                           std::abs(x));
    const Results at_run_time(tic::floor(x), tic::ceil(x), tic::trunc(x), tic::rint(x), tic::sqrt(x),
                              tic::abs(x));
    const Results folded(software::floor(x), software::ceil(x), software::trunc(x), software::rint(x),
                         software::sqrt(x), software::fabs(x));
    double error = accuracy::ulps(tic::round(x), std::round(x));
    for (int i = 0; i < 6; ++i)
      error += accuracy::ulps(at_run_time[i], expected[i]) + accuracy::ulps(folded[i], expected[i]);
    CAPTURE(x);
    REQUIRE(error == 0);
  }
}

TEST_CASE("fract stays below one") {
  CHECK(fract(vec2(-1.25f, 2.5f)) == vec2(0.75f, 0.5f));
  CHECK(tic::fract(-1e-30f) == std::nextafter(1.0f, 0.0f));
  CHECK(tic::fract(-1e-30) == std::nextafter(1.0, 0.0));
}

TEST_CASE("floor_div and floor_mod round down") {
  for (int a = -7; a <= 7; ++a)
    for (int b : {-3, -1, 1, 3}) {
      int quotient = int(std::floor(double(a) / b));
      CHECK(ivec2(tic::floor_div(a, b), tic::floor_mod(a, b)) == ivec2(quotient, a - b * quotient));
    }
  CHECK(tic::floor_div(INT_MIN, INT_MAX) == -2);
  CHECK(floor_mod(ivec2(-1, 9), 8) == ivec2(7, 1));
  CHECK(tic::uvec3(tic::mod(-1, 5U), tic::mod(-5, 5U), tic::mod(7, 5U)) == tic::uvec3(4, 0, 2));
  CHECK(ivec2(tic::floor_div(-7, 2U), tic::floor_div(-8, size_t{2})) == ivec2(-4, -4));
  CHECK(mod(vec2(-0.5f, 4.5f), 2) == vec2(1.5f, 0.5f));
  CHECK(tic::floor_div(-0.5, 2) == -1);
}

TEST_CASE("bits are counted in the argument's own width") {
  CHECK(tic::popcount(i8(-1)) == 8);
  CHECK(tic::popcount(i64(-1)) == 64);
  CHECK(countl_zero(vec<u8, 3>(0, 1, 128)) == tic::ivec3(8, 7, 0));
  CHECK(countl_zero(vec<u64, 2>(0, 1)) == ivec2(64, 63));
  CHECK(countr_zero(ivec2(0, -8)) == ivec2(32, 3));
  CHECK(countr_zero(vec<u64, 2>(0, u64(1) << 40)) == ivec2(64, 40));
}

TEST_CASE("geometry") {
  CHECK(dot(vec<u8, 2>(200, 100), vec<u8, 2>(2, 3)) == 700);
  CHECK(cross(vec3(1, 2, 3), vec3(4, 5, 7)) == vec3(-1, 5, -3));
  CHECK(cross(vec2(1, 2), vec2(3, 4)) == -2);
  CHECK(length(vec3(2, 3, 6)) == 7);
  CHECK(length(normalize(vec2(3, -4)) - vec2(0.6f, -0.8f)) < 1e-6f);
  CHECK(reflect(vec2(1, -2), vec2(0, 1)) == vec2(1, 2));
  CHECK(length(refract(vec2(0.8f, -0.6f), vec2(0, 1), 0.75f) - vec2(0.6f, -0.8f)) < 1e-6f);
  CHECK(refract(vec2(0.8f, -0.6f), vec2(0, 1), 1.5f) == vec2());
}

#ifdef __FLT16_MAX__
TEST_CASE("f16 is computed in float and stays f16") {
  using Halves = vec<tic::f16, 2>;
  const Halves v(300, -400);
  CHECK(float(length(v)) == 500);
  CHECK(bool(abs(v) * 0.5f == Halves(150, 200)));
  CHECK(bool(clamp(v, -1, 1) == sign(v)));
  CHECK(bool(floor_mod(v, 7) == Halves(6, 6)));
  CHECK(bool(refract(Halves(0, -1), Halves(0, 1), 300) == Halves(0, -1)));
  CHECK(bool(sin(v / 100) == Halves(std::sin(3.0), std::sin(-4.0))));
  CHECK(bool(hypot(v, v.yx()) == Halves(500)));
  CHECK(isinf(exp(v)) == vec<bool, 2>(true, false));
  CHECK(float(tic::fract(tic::f16(-1e-6f))) == 1 - 0x1p-11f);
}
#endif

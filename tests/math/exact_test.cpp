// The functions whose results are exact, or rounded once, against the C library bit for bit.
#include <catch2/catch.hpp>

#include "accuracy.h"

namespace {

namespace c = tic::detail::c_library;
using accuracy::Exact;

constexpr int rounds = 4000;

template <class T>
bool same(T a, T b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

template <class T>
void for_each_pair(auto&& visit) {
  const accuracy::Function<T> binary{"", nullptr, nullptr, 0, {-1e3, 1e3}, {-4, 4}};
  accuracy::for_each_edge(binary, visit);
  accuracy::for_each_random(binary, rounds, visit);
  for (int a = -30; a <= 30; ++a)
    for (int b = -30; b <= 30; ++b) visit(T(a) * T(0.1), T(b) * T(0.1));
}

// Asserts only on a failure, which keeps the loops quick.
#define AGREE(ours, theirs) \
  if (!same<decltype(theirs)>(ours, theirs)) FAIL(#ours << " at " << std::hexfloat << x << ", " << y)

}  // namespace

TEMPLATE_TEST_CASE("mod is exact and in range, and floor_div is its quotient", "", float, double) {
  using T = TestType;
  for_each_pair<T>([](T x, T y) {
    const T truncated = std::fmod(x, y);
    const bool wraps = truncated != 0 && std::signbit(x) != std::signbit(y);
    const T rest = std::copysign(wraps ? truncated + y : truncated, y);
    AGREE(tic::mod(x, y), rest == y ? std::nextafter(y, T(0)) : T(rest));
    const Exact quotient = std::round((Exact(x) - truncated) / y) - wraps;
    if (std::isnan(rest) || std::abs(quotient) > 0x1p29 * (sizeof(T) == 4 ? 1 : 0x1p31)) {
      if (accuracy::ulps(tic::floor_div(x, y), Exact(x) / y) > 0.6) FAIL(std::hexfloat << x << ", " << y);
    } else {
      AGREE(tic::floor_div(x, y), std::copysign(T(quotient), x / y));
    }
  });
  CHECK(tic::floor_div(T(-1), T(INFINITY)) == -1);
}

TEMPLATE_TEST_CASE("the exact functions of <cmath>", "", float, double) {
  using T = TestType;
  for_each_pair<T>([](T x, T y) {
    int ours = 0, theirs = 0;
    T our_whole = 0, their_whole = 0;
    const int count = int(tic::detail::to_bits(y) % 4600 - 2300) / (sizeof(T) == 4 ? 8 : 1);
    AGREE(c::nextafter(x, y), std::nextafter(x, y));
    AGREE(c::fdim(x, y), std::fdim(x, y));
    AGREE(c::ldexp(x, count), std::ldexp(x, count));
    AGREE(c::logb(x), std::logb(x));
    AGREE(c::ilogb(x), std::ilogb(x));
    AGREE(c::fpclassify(x), std::fpclassify(x));
    AGREE(c::islessgreater(x, y), std::islessgreater(x, y));
    AGREE(c::modf(x, our_whole), std::modf(x, &their_whole));
    AGREE(our_whole, their_whole);
    AGREE(c::frexp(x, ours), std::frexp(x, &theirs));
    AGREE(ours, theirs);
    AGREE(c::remquo(x, y, ours), std::remquo(x, y, &theirs));
    if (std::isfinite(std::remainder(x, y))) AGREE(ours % 8, theirs % 8);
    if (std::abs(x) < 0x1p63) AGREE(c::lround(x), std::lround(x));
    if (std::abs(x) < 0x1p63) AGREE(c::lrint(x), std::lrint(x));
    // C leaves the choice between two zeros open, and a signalling NaN is no operand.
    if (x != 0 || y != 0)
      AGREE(c::fmin(x * 1, y * 1), std::isnan(x) ? y : std::isnan(y) ? x : std::fmin(x, y));
  });
  CHECK(c::lround(1e30f) == INT64_MAX);
  CHECK(c::lround(-1e30f) == INT64_MIN);
}

TEMPLATE_TEST_CASE("fma rounds once", "", float, double) {
  using T = TestType;
  accuracy::Sampler<T> sampler;
  const std::vector<T> edges = accuracy::edge_values<T>();
  size_t next = 0;
  for_each_pair<T>([&](T x, T y) {
    for (T z : {-(x * y), std::nextafter(-(x * y), T(0)), x * y * sampler.any_moderate_scale(),
                sampler.any_bits(), edges[next++ % edges.size()]})
      AGREE(tic::fma(x, y, z), std::fma(x, y, z));
  });
  // The product is a tie of f16, which a float sum would make of the whole result too.
  CHECK(float(tic::fma(tic::f16(683), tic::f16(3), tic::f16(0x1p-20f))) == 2050);
}

TEMPLATE_TEST_CASE("the gamma function gives factorials exactly", "", float, double) {
  TestType factorial = 1;
  for (int n = 1; n <= (sizeof(TestType) == 4 ? 14 : 23); factorial *= TestType(n++))
    CHECK(c::tgamma(TestType(n)) == factorial);
}

#include <tic/noise.h>

#include <catch2/catch.hpp>
#include <random>

using namespace tic;

namespace {

constexpr int samples = 4000;

template <int N>
void for_each_position(auto visit) {
  std::mt19937 engine(Catch::rngSeed());
  for (int k = 0; k < samples; ++k) {
    vec<float, N> position;
    for (int axis = 0; axis < N; ++axis)
      position[axis] = std::uniform_real_distribution<float>(-200, 200)(engine);
    visit(position);
  }
}

template <int N>
auto slope_along(int axis, auto function, vec<float, N> position) {
  const vec<float, N> step = vec<float, N>::unit(axis) * 0x1p-7f;
  return (function(position + step) - function(position - step)) * 0x1p6f;
}

template <int N>
void check_statistics(auto noise) {
  double sum = 0, squares = 0, with_other_seed = 0, with_far_place = 0;
  float largest = 0, steepest = 0;
  for_each_position<N>([&](vec<float, N> p) {
    const float value = noise(p, 0);
    sum += value;
    squares += value * value;
    with_other_seed += value * noise(p, 1);
    with_far_place += value * noise(p + 256, 0);
    largest = max(largest, abs(value));
    steepest = max(steepest, abs(slope_along(N - 1, [&](auto at) { return noise(at, 0); }, p)));
  });
  CHECK((largest > 0.35f && largest <= 1 && steepest < 10));
  CHECK(abs(sum / samples) < 0.06);
  CHECK(max(abs(with_other_seed), abs(with_far_place)) / squares < 0.2);
}

}  // namespace

TEMPLATE_TEST_CASE_SIG("gradient noise is smooth and centred, and has no period", "", ((int N), N), 1, 2, 3,
                       4) {
  check_statistics<N>([](auto p, u32 seed) { return gradient_noise(p, seed); });
  CHECK(gradient_noise(vec<float, N>(-3)) == 0);
}

TEMPLATE_TEST_CASE_SIG("so is simplex noise, whose gradient is its slope", "", ((int N), N), 2, 3, 4) {
  check_statistics<N>([](auto p, u32 seed) { return simplex_noise(p, seed); });
  for_each_position<N>([](vec<float, N> p) {
    const int axis = int(abs(p.x)) % N;
    REQUIRE(simplex_noise_with_gradient(p).gradient[axis] ==
            Approx(slope_along(axis, [](auto at) { return simplex_noise(at); }, p)).margin(0.03));
  });
}

TEMPLATE_TEST_CASE_SIG("curl noise has no divergence", "", ((int N), N), 2, 3, 4) {
  double divergences = 0, terms = 0;
  for_each_position<N>([&](vec<float, N> p) {
    vec3 slopes;
    for (int axis = 0; axis < min(N, 3); ++axis)
      slopes[axis] = slope_along(axis, [](auto at) { return curl_noise(at); }, p)[axis];
    divergences += abs(slopes.sum());
    terms += abs(slopes).sum();
  });
  CHECK(divergences < 0.005 * terms);
}

TEST_CASE("fractal noise is the weighted mean of its octaves") {
  const auto noise = [](vec2 p, u32 octave) { return simplex_noise(p, octave); };
  const vec2 p(0.3f, 7.1f);
  CHECK(fractal_noise(noise, p, 2, 3, 0.25f) == Approx((noise(p, 0) + 0.25f * noise(p * 3, 1)) / 1.25f));
  CHECK(fractal_noise(noise, p, 0) == 0);
}

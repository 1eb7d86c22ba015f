// Geometry and linear systems are right wherever the result fits, whatever happens to squares and products.
#include <catch2/catch.hpp>

#include "matrix_samples.h"

using namespace tic;
using accuracy::Exact;

namespace {

constexpr int rounds = 300;

template <class T>
constexpr int bias = std::numeric_limits<T>::max_exponent - 1;

// A rotation or, every other time, one of a single plane, whose zeros mislead a choice of pivots.
template <class T, int N>
mat<T, N> well_conditioned(accuracy::Sampler<T>& sampler, int round) {
  if (N == 1 || round % 2 == 0) return accuracy::random_rotation<T, N>(sampler);
  const mat<T, 2> turn = accuracy::random_rotation<T, 2>(sampler);
  mat<T, N> plane = mat<T, N>::identity(), shifted;
  for (int i = 0; i < 4; ++i) plane(i / 2 % N, i % 2 % N) = turn(i / 2, i % 2);
  for (int r = 0; r < N; ++r)
    for (int c = 0; c < N; ++c) shifted((r + round / 2) % N, (c + round / 2) % N) = plane(r, c);
  return shifted;
}

// The worst error, in epsilons, for rotations whose rows and columns are scaled by up to 2^reach.
template <class T, int N>
double worst_scaled_system(int row_reach, int column_reach) {
  accuracy::Sampler<T> sampler;
  double worst = 0;
  auto consider = [&](Exact got, Exact want) {
    double error = double(std::abs(got - want)) / std::numeric_limits<T>::epsilon();
    worst = error <= worst ? worst : std::isnan(error) ? INFINITY : error;
  };
  for (int round = 0; round < rounds; ++round) {
    const mat<T, N> rotation = well_conditioned<T, N>(sampler, round);
    vec<int, N> rows, columns;
    vec<T, N> right, plain_right;
    for (int i = 0; i < N; ++i) {
      rows[i] = int(sampler.within({-1, 1}) * T(row_reach));
      columns[i] = int(sampler.within({-1, 1}) * T(column_reach));
      plain_right[i] = sampler.within({-1, 1});
      right[i] = std::ldexp(plain_right[i], rows[i]);
    }
    mat<T, N> m;
    for (int r = 0; r < N; ++r)
      for (int c = 0; c < N; ++c) m(r, c) = std::ldexp(rotation(r, c), rows[r] + columns[c]);
    const mat<T, N> inverted = inverse(m);
    const vec<T, N> x = solve(m, right), plain_x = plain_right * rotation;
    for (int r = 0; r < N; ++r) {
      consider(std::ldexp(Exact(x[r]), columns[r]), plain_x[r]);
      for (int c = 0; c < N; ++c)
        consider(std::ldexp(Exact(inverted(r, c)), columns[r] + rows[c]), rotation(c, r));
    }
    const int total = rows.sum() + columns.sum();
    if (std::abs(total) < bias<T> - 2) consider(std::ldexp(Exact(determinant(m)), -total), 1);
  }
  return worst;
}

}  // namespace

TEMPLATE_TEST_CASE("length and normalize at every scale", "", float, double) {
  using T = TestType;
  for (int doublings = -bias<T> - 20; doublings <= bias<T> - 4; ++doublings) {
    const vec<T, 3> v = vec<T, 3>(3, -4, 12) * std::ldexp(T(1), doublings);
    CAPTURE(doublings);
    REQUIRE(length(v) == std::ldexp(T(13), doublings));
    REQUIRE(normalize(v) == normalize(vec<T, 3>(3, -4, 12)));
  }
  CHECK(length(vec<T, 2>()) == 0);
  CHECK(length(vec<T, 2>(INFINITY, 1)) == INFINITY);
  CHECK(normalize(vec<T, 2>(std::numeric_limits<T>::max())).x == Approx(std::sqrt(0.5)));
}

TEMPLATE_TEST_CASE_SIG("linear systems whose rows and columns differ in scale", "", ((class T, int N), T, N),
                       (float, 2), (float, 3), (float, 4), (float, 5), (double, 3)) {
  constexpr int far = bias<T> - 27;
  for (auto [rows, columns] : {std::pair(far, 0), {0, far}, {far / 2, far / 2}, {12, 0}, {0, 12}, {12, 12}}) {
    CAPTURE(rows, columns);
    CHECK(worst_scaled_system<T, N>(rows, columns) < 128);
  }
}

TEST_CASE("elements that are zero do not hide a scale") {
  const mat3 stretched = diagonal(vec3(0x1p70f, 0x1p70f, 0x1p-70f));
  CHECK(determinant(stretched) == 0x1p70f);
  CHECK(inverse(stretched) == diagonal(1 / diagonal(stretched)));
  CHECK(solve(stretched, vec3(1)) == 1 / diagonal(stretched));
  CHECK(determinant(mat3(1, 2, 3, 4, 5, 6, 7, 8, 9) * 0x1p60f) == 0);
  CHECK(solve(mat2(2, 2e8f, 1, 1), vec2(2e8f, 2)).x == Approx(1));
}

TEST_CASE("smoothstep between any edges") {
  CHECK(smoothstep(-3e38f, 3e38f, 0.0f) == 0.5f);
  CHECK(smoothstep(0x1p-126f, 0x3p-127f, 0x5p-128f) == 0.5f);
  CHECK(smoothstep(1e30f, 1e30f, 2e30f) == 1);
}

TEST_CASE("products of f16 are summed in float") {
  using Halves = vec<f16, 2>;
  const Halves a(300, 300), b(300, -299);
  CHECK(float(dot(a, b)) == 300);
  CHECK(float(cross(a, abs(b))) == -300);
  CHECK(float(determinant(mat<f16, 2>(a, abs(b)))) == -300);
  CHECK(float((b * mat<f16, 2>(a, a)).x) == 300);
  CHECK(float(inverse(mat<f16, 3>::identity() * 64)(0, 0)) == 0x1p-6f);
  CHECK(float(mix(f16(40000), f16(40000), f16(2))) == 40000);
  CHECK(float(smoothstep(f16(-40000), f16(40000), f16(0))) == 0.5f);
}

// Compares what is rebuilt from the parts of a matrix with the same function in closed form.
#pragma once

#include <tic/lang.h>
using namespace tic;

constexpr int spectra = 9, gaps = 14, cases = spectra * gaps * 2;

template <class T, int N>
mat<T, N, N> rotation(T angle) {
  auto plane = [](int p, int q, T by) {
    auto m = mat<T, N, N>::identity();
    m(p, p) = m(q, q) = (1 - by * by) / (1 + by * by);
    m(q, p) = 2 * by / (1 + by * by);
    m(p, q) = -m(q, p);
    return m;
  };
  return plane(0, 1, angle) * plane(0, N - 1, angle / 3) * plane(N - 2, N - 1, 2 * angle);
}

// Each spectrum has repeated values, which are parted by gaps from 0 and 1e-8 up to 1e-2, along the axes and
// along turned ones.
template <class T, int N>
mat<T, N, N> matrix_of(int number, bool is_symmetric) {
  constexpr float values[spectra][3] = {{1, 1, 1}, {0, 0, 0},  {0.01f, 0.01f, 0.01f}, {2, 2, 2}, {1, 1, 0.5f},
                                        {2, 1, 1}, {1, -1, 1}, {-1, -1, -1},          {1, 0, 0}};
  int step = number / spectra % gaps;
  T gap = step == 0 ? T(0) : T(3e-9f * exp2(1.67f * float(step)));
  vec<T, N> spectrum;
  for (int k = 0; k < N; ++k) spectrum[k] = T(values[number % spectra][k]) + gap * T(k * k) / 2;
  T angle = number < cases / 2 ? T(0) : T(number % 7 + 1) / 5;
  return rotation<T, N>(angle) * diagonal(spectrum) *
         transpose(rotation<T, N>(is_symmetric ? angle : -2 * angle));
}

template <class T, int N>
T weighted(mat<T, N, N> m) {
  T sum = 0;
  for (int k = 0; k < N * N; ++k) sum += m(k / N, k % N) * T((k * 5) % 7 - 2) / 4;
  return sum;
}

template <class T, int N>
T largest(mat<T, N, N> m) {
  T found = 0;
  for (int r = 0; r < N; ++r) found = isfinite(m[r].sum()) ? max(found, abs(m[r]).max()) : T(1e30f);
  return found;
}

// `fill` sets each of `out` from `in`, as `closed` does for one matrix.
template <class T, int N>
void compare_functions(Field<mat<T, N, N>, 1>& in, Field<T, 1>& out, bool is_symmetric, T tolerance,
                       auto fill, auto closed) {
  for (int i : in) {
    in[i] = matrix_of<T, N>(i, is_symmetric);
    ad::grad(out)[i] = 1;
    ad::tangent(in)[i] = rotation<T, N>(T(0.3f)) * diagonal(vec<T, N>(1) + vec<T, N>::unit(0));
  }
  ad::forward(fill);
  ad::tape(fill);
  for (int i : in) {
    mat<T, N, N> got = ad::grad(in)[i];
    T value = out[i], slope = ad::tangent(out)[i];
    ad::grad(in)[i] = {};
    ad::grad(out)[i] = 1;
    ad::tape([&] { out[i] = closed(in[i]); });
    mat<T, N, N> want = ad::grad(in)[i];
    T allowed = tolerance * (1 + largest(want)), wanted_slope = trace(transpose(want) * ad::tangent(in)[i]);
    check(largest(got - want) <= allowed, "case {}: the gradient is {}, not {}", i, got, want);
    check(abs(slope - wanted_slope) <= 2 * allowed, "case {}: the tangent is {}, not {}", i, slope,
          wanted_slope);
    check(abs(value - out[i]) <= 64 * detail::Encoding<T>::epsilon * (1 + largest(want)),
          "case {}: {} for {}", i, value, out[i]);
  }
}

template <class T, int N>
void compare_svd(Field<mat<T, N, N>, 1>& in, Field<T, 1>& out, T tolerance) {
  using Matrix = mat<T, N, N>;
  auto fill = [&] {
    for (int i : in) {
      auto [u, sigma, v] = svd(in[i]);
      out[i] = weighted(u * diagonal(sigma + pow(sigma, T(3))) * transpose(v)) +
               weighted(v * diagonal(sigma * sigma / (1 + sigma * sigma)) * transpose(v));
    }
  };
  compare_functions(in, out, false, tolerance, fill, [](Matrix m) {
    Matrix square = transpose(m) * m;
    return weighted(m + m * square) + weighted(square * inverse(Matrix::identity() + square));
  });
}

template <class T, int N>
void compare_sym_eig(Field<mat<T, N, N>, 1>& in, Field<T, 1>& out, T tolerance) {
  using Matrix = mat<T, N, N>;
  auto fill = [&] {
    for (int i : in) {
      auto [values, vectors] = sym_eig(in[i]);
      out[i] = weighted(vectors * diagonal(exp(log1p(values / 4) * 2)) * transpose(vectors));
    }
  };
  compare_functions(in, out, true, tolerance, fill, [](Matrix m) {
    Matrix quarter = (m + transpose(m)) / 8;
    return weighted(quarter * quarter + 2 * quarter + Matrix::identity());
  });
}

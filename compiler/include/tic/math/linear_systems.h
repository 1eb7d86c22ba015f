// Determinants, inverses and solutions: closed forms for the small sizes, elimination for the others. Each is
// done again with unbounded exponents in the rare case that the range of floats may have spoilt it.
#pragma once

#include <tic/math/elimination.h>

namespace tic {
namespace detail {

// These three take a `mat` or an `UnboundedSystem`, whose elements are of the type T.
template <class T, class Matrix>
constexpr T minor_of(const Matrix& m, int top, int bottom, int left, int right) {
  return T(m(top, left) * m(bottom, right) - m(top, right) * m(bottom, left));
}

template <class T, int N, class Matrix>
constexpr T cofactor(const Matrix& m, int r, int c) {
  if constexpr (N == 2)
    return r == c ? m(1 - r, 1 - c) : T(-m(1 - r, 1 - c));
  else
    return minor_of<T>(m, (r + 1) % 3, (r + 2) % 3, (c + 1) % 3, (c + 2) % 3);
}

template <class T, int N, class Matrix>
constexpr T expand_determinant(const Matrix& m) {
  if constexpr (N == 1) {
    return m(0, 0);
  } else if constexpr (N == 2) {
    return minor_of<T>(m, 0, 1, 0, 1);
  } else if constexpr (N == 3) {
    return T(m(0, 0) * cofactor<T, 3>(m, 0, 0) + m(0, 1) * cofactor<T, 3>(m, 0, 1) +
             m(0, 2) * cofactor<T, 3>(m, 0, 2));
  } else {
    // Laplace's expansion by the 2 x 2 minors of the upper and the lower two rows.
    auto term = [&m](int a, int b, int c, int d) {
      return minor_of<T>(m, 0, 1, a, b) * minor_of<T>(m, 2, 3, c, d);
    };
    return T(term(0, 1, 2, 3) - term(0, 2, 1, 3) + term(0, 3, 1, 2) + term(1, 2, 0, 3) - term(1, 3, 0, 2) +
             term(2, 3, 0, 1));
  }
}

// Whether nothing in a closed form overflowed, and what underflowed is far below its rounding errors.
template <class T, int N>
constexpr bool stayed_in_range(mat<T, N, N> m, T determinant) {
  constexpr int bias = Encoding<T>::bias;
  if constexpr (fast_math || N == 1) return true;
  if constexpr (N == 2) return is_moderate(determinant);
  T square = tic::dot(m[0], m[0]);
  for (int r = 1; r < N; ++r) square += tic::dot(m[r], m[r]);
  return to_bits(square) < to_bits(power_of_two<T>(bias / (N - 1))) &&
         magnitude_bits(determinant) > to_bits(power_of_two<T>(3 - bias / 2));
}

template <class T, int N>
constexpr T unbounded_determinant(mat<T, N, N> m) {
  UnboundedSystem<T, N> system(m);
  if constexpr (N <= 4)
    return expand_determinant<Unbounded<T>, N>(system).rounded();
  else
    return system.eliminate().rounded();
}

// The slope by an element is the determinant with that element's row replaced by a unit vector.
template <class T, int N>
constexpr T determinant_change(mat<T, N, N> change, const mat<T, N, N>& m) {
  mat<T, N, N> slopes;
  for (int i = 0; i < rolled(N * N, m(0, 0)); ++i) {
    mat<T, N, N> replaced = m;
    replaced[i / N] = vec<T, N>::unit(i % N);
    slopes(i / N, i % N) = unbounded_determinant(replaced);
  }
  T sum = 0;
  for (int r = 0; r < N; ++r) sum += tic::dot(slopes[r], change[r]);
  return sum;
}

template <class T, int N>
constexpr T float_determinant(mat<T, N, N> m) {
  if constexpr (N <= 4) {
    T quick = expand_determinant<T, N>(m);
    if (TIC_EXPECT(stayed_in_range(m, quick), 1)) return quick;
  } else {
    mat<T, N, N> upper = m;
    vec<T, N> unused;
    Eliminated<T> quick = detail::eliminate(upper, unused);
    if (TIC_EXPECT(fast_math || (quick.has_tame_pivots && quick.has_determinant), 1))
      return quick.determinant;
  }
  T result = unbounded_determinant(m);
  TIC_DERIVATIVE(result, determinant_change(take_change(m), m));
  return result;
}

template <class T, int N>
constexpr mat<T, N, N> float_inverse(mat<T, N, N> m) {
  mat<T, N, N> result;
  if constexpr (N == 2 || N == 3) {
    T determinant = expand_determinant<T, N>(m);
    if (TIC_EXPECT(stayed_in_range(m, determinant), 1)) {
      for (int r = 0; r < N; ++r)
        for (int c = 0; c < N; ++c) result(r, c) = cofactor<T, N>(m, c, r) * (1 / determinant);
    } else {
      UnboundedSystem<T, N> system(m);
      Unbounded<T> reciprocal = Unbounded<T>{1, 0} / expand_determinant<Unbounded<T>, N>(system);
      for (int r = 0; r < N; ++r)
        for (int c = 0; c < N; ++c)
          result(r, c) = (cofactor<Unbounded<T>, N>(system, c, r) * reciprocal).rounded();
    }
  } else {
    result = solve_by_elimination(m, mat<T, N, N>::identity());
  }
  TIC_DERIVATIVE(result, -(result * take_change(m) * result));
  return result;
}

template <class T, int N, int C>
constexpr mat<T, N, C> float_solve(mat<T, N, N> m, mat<T, N, C> right) {
  mat<T, N, C> x = solve_by_elimination(m, right);
  if constexpr (!fast_math) {
    TIC_SAME_AS(x, [&] {
      mat<T, N, C> imbalance = right - take_change(m) * x;
      return solve_by_elimination(m, mat<T, N, N>::identity()) * imbalance;
    }());
  }
  return x;
}

}  // namespace detail

template <class T, int N>
constexpr T determinant(mat<T, N, N> m) {
  static_assert(detail::is_float<T> || N <= 4,
                "this needs a matrix of floats; convert it first, as in mat3(m)");
  if constexpr (detail::is_float<T>)
    return T(detail::float_determinant(mat<detail::Working<T>, N, N>(m)));
  else
    return detail::expand_determinant<T, N>(m);
}

// The x with m * x == right. A singular matrix gives infinities or NaN.
template <class T, int N, int C>
constexpr mat<T, N, C> solve(mat<T, N, N> m, mat<T, N, C> right) {
  static_assert(detail::is_float<T>, "this needs a matrix of floats; convert it first, as in mat3(m)");
  using Real = detail::Working<T>;
  return mat<T, N, C>(detail::float_solve(mat<Real, N, N>(m), mat<Real, N, C>(right)));
}

template <class T, int N>
constexpr vec<T, N> solve(mat<T, N, N> m, vec<T, N> right) {
  return tic::solve(m, mat<T, N, 1>::from_columns(right)).column(0);
}

template <class T, int N>
constexpr mat<T, N, N> inverse(mat<T, N, N> m) {
  static_assert(detail::is_float<T>, "inverse needs a matrix of floats; convert it first, as in mat3(m)");
  return mat<T, N, N>(detail::float_inverse(mat<detail::Working<T>, N, N>(m)));
}

}  // namespace tic

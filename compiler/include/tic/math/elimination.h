// Gaussian elimination in two forms: a quick one that notices when it has failed, and one for any scale.
#pragma once

#include <tic/math/mat.h>
#include <tic/math/unbounded.h>

namespace tic::detail {

template <class T>
constexpr void swap_if(bool condition, T& a, T& b) {
  T first = a, second = b;
  a = condition ? second : first;
  b = condition ? first : second;
}

// Longer rows lie in memory, where a loop is far less code than an operation on all of one.
inline constexpr int longest_held_row = 10;

template <class T, int N>
constexpr void swap_if(bool condition, vec<T, N>& a, vec<T, N>& b) {
  for (int c = 0; c < N; ++c) swap_if(condition, a[c], b[c]);
}

template <class T>
constexpr void subtract_multiple(T& target, const T& source, T multiple) {
  target -= source * multiple;
}

template <class T, int N>
constexpr void subtract_multiple(vec<T, N>& target, const vec<T, N>& source, T multiple) {
  if constexpr (N <= longest_held_row)
    target -= source * multiple;
  else
    for (int c = 0; c < N; ++c) target[c] -= source[c] * multiple;
}

// A product of three such numbers is still normal.
template <class T>
constexpr bool is_tame(T x) {
  return is_within(x, (Encoding<T>::bias - 1) / 3);
}

template <class T>
struct Eliminated {
  T determinant = 1;
  bool has_tame_pivots = true;
  bool has_determinant = true;  // no partial product left the range, and no row swamped a much smaller one
};

// Makes `m` upper triangular with partial pivoting, and repeats each step on the rows of `right`. Rows swap
// by selection, so that every index is a constant.
template <class T, int N, class Right>
constexpr Eliminated<T> eliminate(mat<T, N, N>& m, Right& right) {
  constexpr T most_growth = 16;
  Eliminated<T> result;
  vec<T, N> sizes;
  if constexpr (!fast_math)
    for (int r = 0; r < N; ++r) sizes[r] = tic::abs(m[r]).max();
  for (int k = 0; k < N; ++k) {
    for (int r = k + 1; r < N; ++r) {
      bool larger = magnitude(m(r, k)) > magnitude(m(k, k));
      swap_if(larger, m[k], m[r]);
      swap_if(larger, right[k], right[r]);
      swap_if(larger, sizes[k], sizes[r]);
      result.determinant = larger ? -result.determinant : result.determinant;
    }
    result.determinant *= m(k, k);
    result.has_determinant = result.has_determinant && is_normal(result.determinant);
    result.has_tame_pivots = result.has_tame_pivots && is_tame(m(k, k));
    // Below a zero pivot all is zero already, and 0 / 0 would spoil the determinant.
    T pivot = m(k, k) == 0 ? T(1) : m(k, k);
    for (int r = k + 1; r < N; ++r) {
      T multiple = m(r, k) / pivot;
      subtract_multiple(m[r], m[k], multiple);
      subtract_multiple(right[r], right[k], multiple);
      result.has_determinant =
          result.has_determinant && magnitude(multiple) * sizes[k] <= most_growth * sizes[r];
    }
  }
  return result;
}

// A square matrix, with room for a right-hand side in a further column.
template <class T, int N>
struct UnboundedSystem {
  Unbounded<T> at[N][N + 1];

  constexpr explicit UnboundedSystem(const mat<T, N, N>& m) {
    for (int r = 0; r < N; ++r)
      for (int c = 0; c < N; ++c) at[r][c] = Unbounded<T>::of(m(r, c));
  }

  constexpr Unbounded<T> operator()(int r, int c) const { return at[r][c]; }

  // Makes it upper triangular, and returns the determinant.
  constexpr Unbounded<T> eliminate() {
    Unbounded<T> determinant{1, 0};
    for (int k = 0; k < N; ++k) {
      for (int r = k + 1; r < N; ++r) {
        bool better = dominance(r, k) > dominance(k, k);
        for (int c = k; c <= N; ++c) swap_if(better, at[k][c], at[r][c]);
        determinant.significand = better ? -determinant.significand : determinant.significand;
      }
      determinant = determinant * at[k][k];
      determinant = Unbounded<T>::of(determinant.significand, determinant.exponent);
      Unbounded<T> pivot = is_zero(at[k][k].significand) ? Unbounded<T>{1, 0} : at[k][k];
      for (int r = k + 1; r < N; ++r) {
        Unbounded<T> multiple = at[r][k] / pivot;
        for (int c = k + 1; c <= N; ++c) at[r][c] = at[r][c] - at[k][c] * multiple;
      }
    }
    return determinant;
  }

  // Leaves the solution in the last column.
  constexpr void solve() {
    eliminate();
    for (int r = N - 1; r >= 0; --r) {
      for (int c = r + 1; c < N; ++c) at[r][N] = at[r][N] - at[c][N] * at[r][c];
      at[r][N] = at[r][N] / at[r][r];
    }
  }

 private:
  // By how many doublings an element exceeds the rest of its row. A row's own scale does not count.
  constexpr int dominance(int r, int k) const {
    int rest = Unbounded<T>::exponent_of_zero / 2;
    for (int c = k + 1; c < N; ++c) rest = greater(rest, at[r][c].exponent);
    return at[r][k].exponent - rest;
  }
};

// The second pass solves for what the first left over, which mends a pivot that the scales made look good.
template <class T, int N>
constexpr vec<T, N> solve_unbounded(const mat<T, N, N>& m, vec<T, N> right) {
  const UnboundedSystem<T, N> original(m);
  Unbounded<T> x[N];
  for (int pass = 0; pass < 2; ++pass) {
    UnboundedSystem<T, N> system = original;
    for (int r = 0; r < N; ++r) {
      system.at[r][N] = Unbounded<T>::of(right[r]);
      for (int c = 0; c < N; ++c) system.at[r][N] = system(r, N) - original(r, c) * x[c];
    }
    system.solve();
    for (int r = 0; r < N; ++r) x[r] = x[r] + system(r, N);
  }
  for (int r = 0; r < N; ++r) right[r] = x[r].rounded();
  return right;
}

// `count`, in a form that keeps the compiler from unrolling a long loop that seldom runs.
template <class T>
constexpr int rolled(int count, T any) {
  return count == 1 ? 1 : count + int(magnitude_bits(any) >> (Encoding<T>::word_bits - 1));
}

// Whether each equation holds to within the rounding of its own terms, a test that no scaling changes.
template <class T, int N>
constexpr bool solves(const mat<T, N, N>& m, vec<T, N> x, vec<T, N> right) {
  constexpr T tolerance = 4 * N * Encoding<T>::epsilon;
  vec<T, N> terms = tic::abs(right);
  T size = terms.max();
  for (int r = 0; r < N; ++r) {
    terms[r] += tic::dot(tic::abs(m[r]), tic::abs(x));
    right[r] -= tic::dot(m[r], x);
  }
  bool holds = (tic::abs(right) <= terms * tolerance).all(), is_in_range = is_finite(terms.sum());
  return holds && is_in_range && (is_zero(size) || is_tame(size));
}

template <class T, int N, int C>
constexpr mat<T, N, C> solve_by_elimination(mat<T, N, N> m, mat<T, N, C> right) {
  mat<T, N, N> upper = m;
  mat<T, N, C> x = right;
  bool is_sound = detail::eliminate(upper, x).has_tame_pivots;
  for (int r = N - 1; r >= 0; --r) {
    for (int c = r + 1; c < N; ++c) subtract_multiple(x[r], x[c], upper(r, c));
    x[r] /= upper(r, r);
  }
  if constexpr (!fast_math) {
    for (int c = 0; c < C; ++c) is_sound = solves(m, x.column(c), right.column(c)) && is_sound;
    if (TIC_EXPECT(!is_sound, 0))
      for (int c = 0; c < rolled(C, m(0, 0)); ++c) x.set_column(c, solve_unbounded(m, right.column(c)));
  }
  return x;
}

}  // namespace tic::detail

// mat<T, R, C>: R rows of C scalars with no padding, where `*` is the matrix product.
#pragma once

#include <tic/math/geometry.h>

namespace tic {

template <class T, int R, int C = R>
struct mat {
  static_assert(R >= 1 && C >= 1, "a matrix has at least one row and one column");

  vec<T, C> rows[R]{};

  constexpr mat() = default;

  // Row after row.
  template <class... Scalar, detail::If<(sizeof...(Scalar) > 1 && sizeof...(Scalar) == R * C &&
                                         (detail::is_scalar<Scalar> && ...))> = 0>
  constexpr mat(Scalar... value) {
    const T values[] = {T(value)...};
    for (int r = 0; r < R; ++r)
      for (int c = 0; c < C; ++c) rows[r][c] = values[r * C + c];
  }

  // Not packs, so that a row can be a braced list.
  template <int Rows = R, detail::If<Rows == 2> = 0>
  constexpr mat(vec<T, C> a, vec<T, C> b) : rows{a, b} {}
  template <int Rows = R, detail::If<Rows == 3> = 0>
  constexpr mat(vec<T, C> a, vec<T, C> b, vec<T, C> c) : rows{a, b, c} {}
  template <int Rows = R, detail::If<Rows == 4> = 0>
  constexpr mat(vec<T, C> a, vec<T, C> b, vec<T, C> c, vec<T, C> d) : rows{a, b, c, d} {}

  // GLSL would put the scalar on the diagonal and HLSL in every element, so neither is guessed.
  template <class Scalar, detail::If<detail::is_scalar<Scalar>> = 0>
  constexpr explicit mat(Scalar value) : rows{vec<T, C>(value)} {
    static_assert(R * C == 1,
                  "a matrix is not made from one scalar; write mat3() for zero or mat3::identity() * s");
  }

  template <class Other>
  constexpr explicit mat(mat<Other, R, C> other) {
    for (int r = 0; r < R; ++r) rows[r] = vec<T, C>(other.rows[r]);
  }

  template <class... Row>
  static constexpr mat from_rows(Row... row) {
    static_assert(sizeof...(Row) == R, "from_rows takes one vector per row");
    mat result;
    int r = 0;
    ((result.rows[r++] = row), ...);
    return result;
  }

  template <class... Column>
  static constexpr mat from_columns(Column... column) {
    static_assert(sizeof...(Column) == C, "from_columns takes one vector per column");
    mat result;
    int c = 0;
    (result.set_column(c++, column), ...);
    return result;
  }

  static constexpr mat identity() {
    mat result;
    for (int r = 0; r < R; ++r) result.rows[r] = vec<T, C>::unit(r);
    return result;
  }

  constexpr T& operator()(int r, int c) { return rows[r][c]; }
  constexpr const T& operator()(int r, int c) const { return rows[r][c]; }
#ifdef __cpp_multidimensional_subscript
  constexpr T& operator[](int r, int c) { return rows[r][c]; }
  constexpr const T& operator[](int r, int c) const { return rows[r][c]; }
#endif
  constexpr vec<T, C>& operator[](int r) { return rows[r]; }
  constexpr const vec<T, C>& operator[](int r) const { return rows[r]; }

  TIC_INDEXES constexpr const vec<T, C> row(int r) const { return rows[r]; }
  TIC_INDEXES constexpr void set_row(int r, vec<T, C> values) { rows[r] = values; }

  TIC_INDEXES constexpr const vec<T, R> column(int c) const {
    vec<T, R> result;
    for (int r = 0; r < R; ++r) result[r] = rows[r][c];
    return result;
  }
  TIC_INDEXES constexpr void set_column(int c, vec<T, R> values) {
    for (int r = 0; r < R; ++r) rows[r][c] = values[r];
  }

  // Of all elements.
  constexpr auto sum() const {
    return of_each_row([](vec<T, C> each) { return each.sum(); }).sum();
  }
  constexpr T min() const {
    return of_each_row([](vec<T, C> each) { return each.min(); }).min();
  }
  constexpr T max() const {
    return of_each_row([](vec<T, C> each) { return each.max(); }).max();
  }
  constexpr bool any() const {
    return of_each_row([](vec<T, C> each) { return each.any(); }).any();
  }
  constexpr bool all() const {
    return of_each_row([](vec<T, C> each) { return each.all(); }).all();
  }

  // As for vectors: one compound assignment per element, from a copy of the operand.
  constexpr mat& operator+=(mat other) {
    for (int r = 0; r < R; ++r) rows[r] += other.rows[r];
    return *this;
  }
  constexpr mat& operator-=(mat other) {
    for (int r = 0; r < R; ++r) rows[r] -= other.rows[r];
    return *this;
  }
#define TIC_COMPOUND_ASSIGNMENT(op)                          \
  template <class Scalar, class = detail::Scaled<T, Scalar>> \
  constexpr mat& operator op(Scalar scalar) {                \
    for (int r = 0; r < R; ++r) rows[r] op scalar;           \
    return *this;                                            \
  }
  TIC_COMPOUND_ASSIGNMENT(+=)
  TIC_COMPOUND_ASSIGNMENT(-=)
  TIC_COMPOUND_ASSIGNMENT(*=)
  TIC_COMPOUND_ASSIGNMENT(/=)
#undef TIC_COMPOUND_ASSIGNMENT

  // The matrix product: a plain read and write, never atomic.
  constexpr mat& operator*=(mat<T, C, C> other) { return *this = *this * other; }

 private:
  template <class Function>
  constexpr auto of_each_row(Function function) const {
    vec<decltype(function(rows[0])), R> results;
    for (int r = 0; r < R; ++r) results[r] = function(rows[r]);
    return results;
  }
};

using mat2 = mat<float, 2, 2>;
using mat3 = mat<float, 3, 3>;
using mat4 = mat<float, 4, 4>;
using dmat2 = mat<double, 2, 2>;
using dmat3 = mat<double, 3, 3>;
using dmat4 = mat<double, 4, 4>;

#define TIC_SCALAR_OPERATOR(op)                                                               \
  template <class T, int R, int C, class Scalar>                                              \
  constexpr mat<detail::Scaled<T, Scalar>, R, C> operator op(mat<T, R, C> m, Scalar scalar) { \
    mat<detail::Scaled<T, Scalar>, R, C> result;                                              \
    for (int r = 0; r < R; ++r) result.rows[r] = m.rows[r] op scalar;                         \
    return result;                                                                            \
  }
TIC_SCALAR_OPERATOR(+)
TIC_SCALAR_OPERATOR(-)
TIC_SCALAR_OPERATOR(*)
TIC_SCALAR_OPERATOR(/)
#undef TIC_SCALAR_OPERATOR

template <class Scalar, class T, int R, int C>
constexpr mat<detail::Scaled<T, Scalar>, R, C> operator+(Scalar scalar, mat<T, R, C> m) {
  return m + scalar;
}

template <class Scalar, class T, int R, int C>
constexpr mat<detail::Scaled<T, Scalar>, R, C> operator-(Scalar scalar, mat<T, R, C> m) {
  return -mat<detail::Scaled<T, Scalar>, R, C>(m) + scalar;
}

template <class Scalar, class T, int R, int C>
constexpr mat<detail::Scaled<T, Scalar>, R, C> operator*(Scalar scalar, mat<T, R, C> m) {
  return m * scalar;
}

template <class T, int R, int C>
constexpr mat<T, R, C> operator+(mat<T, R, C> m) {
  return m;
}

template <class T, int R, int C>
constexpr mat<T, R, C> operator-(mat<T, R, C> m) {
  for (int r = 0; r < R; ++r) m.rows[r] = -m.rows[r];
  return m;
}

template <class T, int R, int C>
constexpr mat<T, R, C> operator+(mat<T, R, C> a, mat<T, R, C> b) {
  return a += b;
}

template <class T, int R, int C>
constexpr mat<T, R, C> operator-(mat<T, R, C> a, mat<T, R, C> b) {
  return a -= b;
}

template <class T, int R, int C>
constexpr vec<T, R> operator*(mat<T, R, C> m, vec<T, C> v) {
  vec<T, R> result;
  for (int r = 0; r < R; ++r) result[r] = T(tic::dot(m.rows[r], v));
  return result;
}

template <class T, int R, int C>
constexpr vec<T, C> operator*(vec<T, R> v, mat<T, R, C> m) {
  using Row = vec<detail::Roomy<T>, C>;
  Row result = Row(m.rows[0]) * v[0];
  for (int r = 1; r < R; ++r) result += Row(m.rows[r]) * v[r];
  return vec<T, C>(result);
}

template <class T, int R, int Inner, int C>
constexpr mat<T, R, C> operator*(mat<T, R, Inner> a, mat<T, Inner, C> b) {
  mat<T, R, C> result;
  for (int r = 0; r < R; ++r) result.rows[r] = a.rows[r] * b;
  return result;
}

template <class T, int R, int C>
constexpr bool operator==(mat<T, R, C> a, mat<T, R, C> b) {
  bool equal = true;
  for (int r = 0; r < R; ++r) equal = equal && a.rows[r] == b.rows[r];
  return equal;
}

template <class T, int R, int C>
constexpr bool operator!=(mat<T, R, C> a, mat<T, R, C> b) {
  return !(a == b);
}

template <class T, int R, int C>
constexpr mat<T, C, R> transpose(mat<T, R, C> m) {
  mat<T, C, R> result;
  for (int c = 0; c < C; ++c) result.rows[c] = m.column(c);
  return result;
}

template <class T, int R, int C>
constexpr mat<T, R, C> outer(vec<T, R> a, vec<T, C> b) {
  mat<T, R, C> result;
  for (int r = 0; r < R; ++r) result.rows[r] = a[r] * b;
  return result;
}

template <class T, int N>
constexpr mat<T, N, N> diagonal(vec<T, N> v) {
  mat<T, N, N> result;
  for (int i = 0; i < N; ++i) result(i, i) = v[i];
  return result;
}

template <class T, int N>
constexpr vec<T, N> diagonal(mat<T, N, N> m) {
  vec<T, N> result;
  for (int i = 0; i < N; ++i) result[i] = m(i, i);
  return result;
}

template <class T, int N>
constexpr auto trace(mat<T, N, N> m) {
  return tic::diagonal(m).sum();
}

template <class T, int R, int C, class Weight, class = detail::Scaled<T, Weight>>
constexpr detail::If<detail::is_float<T>, mat<T, R, C>> mix(mat<T, R, C> a, mat<T, R, C> b, Weight weight) {
  for (int r = 0; r < R; ++r) a.rows[r] = tic::mix(a.rows[r], b.rows[r], weight);
  return a;
}

}  // namespace tic

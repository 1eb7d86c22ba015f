// svd, polar and sym_eig for 2 x 2 matrices, in closed form, and 3 x 3 ones, by Jacobi's method.
// Each first scales its matrix by a power of two, so that no square overflows or underflows.
#pragma once

#include <tic/math/decomposition_changes.h>

namespace tic {
namespace detail {

// A scaled matrix's rounding error to the fourth power. Squares below it are noise, which is not worth a
// sweep and, in float, too near underflow to divide by.
template <class T>
inline constexpr T negligible_square = power_of_two<T>(-4 * (Encoding<T>::fraction_bits + 2));

// Jacobi's method converges quadratically, usually within four sweeps. This bounds it for noise and NaN.
inline constexpr int most_sweeps = 12;

// Sizes that `equilibrate` refuses, declared so that its message is the only one.
template <class T, int N>
storage::Svd<T, N> singular_values(mat<T, N, N> m);
template <class T, int N>
storage::Eigensystem<T, N> eigensystem(mat<T, N, N> m);

// Scales `m` so that its largest element is near 1, and returns the factor that undoes this.
template <class T, int N>
TIC_ORDERED constexpr T equilibrate(mat<T, N, N>& m) {
  static_assert(is_one_of<T, float, double> && (N == 2 || N == 3),
                "svd, polar and sym_eig take a mat2, mat3, dmat2 or dmat3");
  Unsigned<T> largest = 0;
  for (int r = 0; r < N; ++r)
    for (int c = 0; c < N; ++c) largest = greater(largest, magnitude_bits(m(r, c)));
  Scaling<T> scaling = scaling_for<T>(largest);
  for (int r = 0; r < N; ++r)
    for (int c = 0; c < N; ++c) m(r, c) = m(r, c) * scaling.down;
  return scaling.up;
}

// A rotation of the plane is held as its cosine and sine. This one takes the x axis to the direction of `v`.
template <class T>
constexpr vec<T, 2> rotation_toward(vec<T, 2> v) {
  v = tic::dot(v, v) < negligible_square<T> ? vec<T, 2>(v.x < 0 ? -1 : 1, 0) : v;
  return v / tic::length(v);
}

template <class T>
constexpr mat<T, 2, 2> rotation_matrix(vec<T, 2> rotation) {
  return {rotation.x, -rotation.y, rotation.y, rotation.x};
}

// A symmetric 2 x 2 matrix is a multiple of the identity plus [shear.x, shear.y; shear.y, -shear.x]. This
// gives its first eigenvector, at half the angle of `shear`, by whichever formula does not cancel.
template <class T>
constexpr vec<T, 2> principal_axis(vec<T, 2> shear) {
  T larger = magnitude(shear.x) + tic::length(shear);
  return rotation_toward(shear.x < 0 ? vec<T, 2>(shear.y, larger) : vec<T, 2>(larger, shear.y));
}

// The rotation by at most 45 degrees that makes [first, off; off, second] diagonal. Returns its tangent.
template <class T>
constexpr T jacobi_tangent(T first, T second, T off) {
  vec<T, 2> shear((first - second) * T(0.5f), off);
  bool negligible = tic::dot(shear, shear) < negligible_square<T>;
  return (negligible ? T(0) : off) /
         (negligible ? T(1) : shear.x + with_sign_of(tic::length(shear), shear.x));
}

template <class T>
constexpr vec<T, 2> rotation_from_tangent(T tangent) {
  return vec<T, 2>(1, tangent) * reciprocal_square_root(1 + tangent * tangent);
}

// Expresses a pair of scalars or vectors in the rotated axes.
template <class T, class Value>
constexpr void rotate_pair(vec<T, 2> rotation, Value& a, Value& b) {
  Value first = a * rotation.x + b * rotation.y;
  b = b * rotation.x - a * rotation.y;
  a = first;
}

// Swaps two rows by a quarter turn, which keeps the determinant.
template <class T>
constexpr void turn_rows_if(bool condition, mat<T, 3, 3>& m, int p, int q) {
  swap_if(condition, m[p], m[q]);
  m[q] = condition ? -m[q] : m[q];
}

// Sorts the keys into descending order, and the rows of each matrix with them.
template <class T, class... Matrix>
constexpr void sort_rows(vec<T, 3>& keys, Matrix&... m) {
  auto order = [&](int p, int q) {
    bool ascending = keys[p] < keys[q];
    swap_if(ascending, keys[p], keys[q]);
    (turn_rows_if(ascending, m, p, q), ...);
  };
  order(0, 1);
  order(1, 2);
  order(0, 1);
}

template <class T>
constexpr bool are_orthogonal(vec<T, 3> a, vec<T, 3> b) {
  constexpr T tolerance = 2 * Encoding<T>::epsilon;
  T product = tic::dot(a, b);
  return product * product <= tolerance * tolerance * tic::dot(a, a) * tic::dot(b, b) + negligible_square<T>;
}

// The functions below take a scaled matrix.

template <class T>
constexpr vec<T, 2> nearest_rotation(mat<T, 2, 2> m) {
  return rotation_toward(vec<T, 2>(m(0, 0) + m(1, 1), m(1, 0) - m(0, 1)));
}

template <class T>
constexpr storage::Eigensystem<T, 2> eigensystem(mat<T, 2, 2> m) {
  vec<T, 2> shear = vec<T, 2>(m(0, 0) - m(1, 1), m(0, 1) + m(1, 0)) * T(0.5f);
  T mean = tic::trace(m) * T(0.5f), radius = tic::length(shear);
  return {{mean + radius, mean - radius}, rotation_matrix(principal_axis(shear))};
}

template <class T>
constexpr storage::Eigensystem<T, 3> eigensystem(mat<T, 3, 3> m) {
  m = symmetric_part(m);
  vec<T, 3> values = tic::diagonal(m);
  vec<T, 3> off(m(1, 2), m(0, 2), m(0, 1));  // off[r] couples the two axes other than r
  mat<T, 3, 3> axes = mat<T, 3, 3>::identity();
  auto decouple = [&](int p, int q, int r) {
    T tangent = jacobi_tangent(values[p], values[q], off[r]);
    values[p] += tangent * off[r];
    values[q] -= tangent * off[r];
    off[r] = 0;
    rotate_pair(rotation_from_tangent(tangent), off[q], off[p]);
    rotate_pair(rotation_from_tangent(tangent), axes[p], axes[q]);
  };
  constexpr T tolerance = Encoding<T>::epsilon / 4;
  for (int sweep = 0;
       sweep < most_sweeps && tic::dot(off, off) > tolerance * tolerance * tic::dot(values, values);
       ++sweep) {
    decouple(0, 1, 2);
    decouple(0, 2, 1);
    decouple(1, 2, 0);
  }
  sort_rows(values, axes);
  return {values, tic::transpose(axes)};
}

template <class T>
constexpr storage::Svd<T, 2> singular_values(mat<T, 2, 2> m) {
  mat<T, 2, 2> rotation = rotation_matrix(nearest_rotation(m));
  auto [values, v] = eigensystem(tic::transpose(rotation) * m);
  // The determinant keeps the sign and the digits of a small second value, which a difference loses.
  T second = tic::determinant(m) / (values.x == 0 ? T(1) : values.x);
  return {rotation * v, {values.x, limit(second, -values.x, values.x)}, v};
}

// Hestenes' one-sided method, which never forms the transpose times m and so keeps small values accurate.
template <class T>
constexpr storage::Svd<T, 3> singular_values(mat<T, 3, 3> m) {
  using Matrix = mat<T, 3, 3>;
  Matrix axes = Matrix::identity();   // the columns of v
  Matrix images = tic::transpose(m);  // the columns of m * v
  auto orthogonalise = [&](int p, int q) {
    vec<T, 2> rotation = rotation_from_tangent(jacobi_tangent(
        tic::dot(images[p], images[p]), tic::dot(images[q], images[q]), tic::dot(images[p], images[q])));
    rotate_pair(rotation, images[p], images[q]);
    rotate_pair(rotation, axes[p], axes[q]);
  };
  auto converged = [&] {
    return vec<bool, 3>(are_orthogonal(images[0], images[1]), are_orthogonal(images[0], images[2]),
                        are_orthogonal(images[1], images[2]))
        .all();
  };
  for (int sweep = 0; sweep < most_sweeps && !converged(); ++sweep) {
    orthogonalise(0, 1);
    orthogonalise(0, 2);
    orthogonalise(1, 2);
  }
  vec<T, 3> squares(tic::dot(images[0], images[0]), tic::dot(images[1], images[1]),
                    tic::dot(images[2], images[2]));
  sort_rows(squares, images, axes);

  // Givens rotations give a whole u even where an image is zero and has no direction.
  Matrix upper = tic::transpose(images), u_rows = Matrix::identity();
  auto clear_below = [&](int p, int q) {
    vec<T, 2> rotation = rotation_toward(vec<T, 2>(upper(p, p), upper(q, p)));
    rotate_pair(rotation, upper[p], upper[q]);
    rotate_pair(rotation, u_rows[p], u_rows[q]);
  };
  clear_below(0, 1);
  clear_below(0, 2);
  clear_below(1, 2);

  // Rounding can disorder values that are nearly equal.
  vec<T, 3> sigma = tic::diagonal(upper);
  sigma.y = lesser(sigma.y, sigma.x);
  sigma.z = limit(sigma.z, -sigma.y, sigma.y);
  return {tic::transpose(u_rows), sigma, tic::transpose(axes)};
}

}  // namespace detail

// m == u * diagonal(sigma) * transpose(v), where u and v are rotations. The values descend in magnitude, and
// only the last can be negative: it has the determinant's sign.
template <class T, int N>
constexpr detail::storage::Svd<T, N> svd(mat<T, N, N> m) {
  mat<T, N, N> scaled = m;
  T scale = detail::equilibrate(scaled);
  detail::storage::Svd<T, N> parts = detail::singular_values(scaled);
  parts.sigma = parts.sigma * scale;
  TIC_DERIVATIVE(parts, detail::svd_change(parts, m));
  return parts;
}

// m == rotation * stretch, where stretch is symmetric and holds the reflection, if m has one.
template <class T, int N>
constexpr detail::storage::Polar<T, N> polar(mat<T, N, N> m) {
  mat<T, N, N> scaled = m;
  T scale = detail::equilibrate(scaled);
  auto with_rotation = [&](mat<T, N, N> rotation) {
    return detail::storage::Polar<T, N>{rotation,
                                        detail::symmetric_part(tic::transpose(rotation) * scaled) * scale};
  };
  detail::storage::Polar<T, N> parts;
  if constexpr (N == 2) {
    parts = with_rotation(detail::rotation_matrix(detail::nearest_rotation(scaled)));
    TIC_DERIVATIVE(parts, detail::polar_change(parts, m));
  } else if constexpr (N == 3) {
    detail::storage::Svd<T, N> singular = detail::singular_values(scaled);
    parts = with_rotation(singular.u * tic::transpose(singular.v));
    TIC_DERIVATIVE(parts, detail::polar_change<T>({singular.u, singular.sigma * scale, singular.v}, m));
  }
  return parts;
}

// The symmetric part of m == vectors * diagonal(values) * transpose(vectors). The values descend, and the
// eigenvectors are the columns of a rotation.
template <class T, int N>
constexpr detail::storage::Eigensystem<T, N> sym_eig(mat<T, N, N> m) {
  mat<T, N, N> scaled = m;
  T scale = detail::equilibrate(scaled);
  detail::storage::Eigensystem<T, N> parts = detail::eigensystem(scaled);
  parts.values = parts.values * scale;
  TIC_DERIVATIVE(parts, detail::eigensystem_change(parts, m));
  return parts;
}

}  // namespace tic

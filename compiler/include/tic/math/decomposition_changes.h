// What svd, polar and sym_eig give, and how that changes when their matrix does.
#pragma once

#include <tic/math/linear_systems.h>

namespace tic::detail {
namespace storage {

template <class T, int N>
struct Svd {
  mat<T, N, N> u;
  vec<T, N> sigma;
  mat<T, N, N> v;
};

template <class T, int N>
struct Polar {
  mat<T, N, N> rotation, stretch;
};

template <class T, int N>
struct Eigensystem {
  vec<T, N> values;
  mat<T, N, N> vectors;
};

}  // namespace storage

template <class T, int N>
constexpr mat<T, N, N> symmetric_part(mat<T, N, N> m) {
  return (m + tic::transpose(m)) * T(0.5f);
}

#ifdef __TIC__
// Nearer than this share of their size, the rounding of two values would spoil a quotient by their gap more
// than taking its limit does.
template <class T>
inline constexpr T least_gap = power_of_two<T>(-(Encoding<T>::fraction_bits + 1) / 2);

// Zero if the values are equal within this share of their own size or of their reach, or if both are tiny and
// no further apart than the rounding of the largest.
template <class T>
T reciprocal_of_gap(T from, T to, T largest, T reach, T share = least_gap<T>) {
  constexpr T least_normal = power_of_two<T>(1 - Encoding<T>::bias);
  T noise = limit(4 * Encoding<T>::epsilon * largest, least_normal, share);
  T tolerance = greater(share * greater(greater(magnitude(from), magnitude(to)), reach), noise);
  return magnitude(to - from) > tolerance ? 1 / (to - from) : T(0);
}

// The compiler looks at what the program makes of the values. To exp, 1e-8 and 2e-8 are the same; not so to
// log.
template <class T>
T reach_of(T first, T second) {
  return lesser(magnitude(marked<Mark::reach>(first)), magnitude(marked<Mark::reach>(second)));
}

// Repeated values are thought to move apart at these speeds, no two of which have a sum or a difference of
// zero. The compiler takes the limit along that path, in passes/gradients/normalize/.
constexpr int split_speed(int value) { return value == 0 ? 2 : value == 1 ? -1 : 0; }

// The angles by which the axes turn, as skew matrices.
template <class T, int N>
struct Turns {
  mat<T, N, N> apart, repeated;
  bool any_repeated = false;

  void set(int i, int j, T coupling, T reciprocal_gap, int splitting) {
    bool is_repeated = reciprocal_gap == 0;
    apart(i, j) = is_repeated ? T(0) : coupling * reciprocal_gap;
    repeated(i, j) = is_repeated ? coupling * (1 / T(splitting)) : T(0);
    apart(j, i) = -apart(i, j);
    repeated(j, i) = -repeated(i, j);
    any_repeated |= is_repeated;
  }
};

template <class T, int N>
mat<T, N, N> change_of_axes(mat<T, N, N> axes, mat<T, N, N> apart, mat<T, N, N> repeated) {
  return axes * apart + marked<Mark::turn>(axes * repeated);
}

template <class T, int N>
vec<T, N> change_of_values(vec<T, N> change, bool any_repeated) {
  vec<T, N> speeds;
  for (int i = 0; i < N; ++i) speeds[i] = any_repeated ? T(split_speed(i)) : T(0);
  detail::derive(speeds, change);
  return marked<Mark::split>(speeds);
}

// The functions below take the matrix, and use its change.

template <class T, int N>
mat<T, N, N> whole_change(mat<T, N, N> m) {
  return marked<Mark::whole>(take_change(m));
}

template <class T, int N>
storage::Svd<T, N> svd_change(storage::Svd<T, N> parts, mat<T, N, N> m) {
  auto [u, sigma, v] = marked<Mark::whole>(parts);
  mat<T, N, N> p = tic::transpose(u) * whole_change(m) * v;
  Turns<T, N> same, opposite;  // of u and v
  for (int i = 0; i < N; ++i) {
    for (int j = i + 1; j < N; ++j) {
      T reach = reach_of(sigma[i], sigma[j]);
      same.set(i, j, (p(i, j) + p(j, i)) / 2, reciprocal_of_gap(sigma[i], sigma[j], sigma[0], reach),
               split_speed(j) - split_speed(i));
      opposite.set(i, j, (p(i, j) - p(j, i)) / 2, reciprocal_of_gap(-sigma[i], sigma[j], sigma[0], reach),
                   split_speed(j) + split_speed(i));
    }
  }
  return {change_of_axes(u, same.apart + opposite.apart, same.repeated + opposite.repeated),
          change_of_values(tic::diagonal(p), same.any_repeated || opposite.any_repeated),
          change_of_axes(v, same.apart - opposite.apart, same.repeated - opposite.repeated)};
}

template <class T, int N>
storage::Eigensystem<T, N> eigensystem_change(storage::Eigensystem<T, N> parts, mat<T, N, N> m) {
  auto [values, vectors] = marked<Mark::whole>(parts);
  mat<T, N, N> p = tic::transpose(vectors) * symmetric_part(whole_change(m)) * vectors;
  T largest = greater(values[0], -values[N - 1]);
  Turns<T, N> turns;
  for (int i = 0; i < N; ++i)
    for (int j = i + 1; j < N; ++j)
      turns.set(i, j, p(i, j),
                reciprocal_of_gap(values[i], values[j], largest, reach_of(values[i], values[j])),
                split_speed(j) - split_speed(i));
  return {change_of_values(tic::diagonal(p), turns.any_repeated),
          change_of_axes(vectors, turns.apart, turns.repeated)};
}

// The rotation has a derivative unless two singular values cancel, as those of a reflection do.
template <class T>
inline constexpr T least_polar_gap = 256 * Encoding<T>::epsilon;

// The rotation turns by the skew matrix for which turn * stretch + stretch * turn is p - transpose(p).
template <class T>
storage::Polar<T, 2> polar_change(storage::Polar<T, 2> parts, mat<T, 2, 2> m) {
  auto [rotation, stretch] = marked<Mark::whole>(parts);
  mat<T, 2, 2> p = tic::transpose(rotation) * whole_change(m);
  T trace = tic::trace(stretch), size = magnitude(stretch(0, 0)) + magnitude(stretch(0, 1));
  T angle = (p(1, 0) - p(0, 1)) * (trace > least_polar_gap<T> * size ? 1 / trace : T(0));
  mat<T, 2, 2> turn(0, -angle, angle, 0);
  return {rotation * turn, symmetric_part(p - turn * stretch)};
}

// The same along the singular vectors, where small values keep their digits.
template <class T>
storage::Polar<T, 3> polar_change(storage::Svd<T, 3> parts, mat<T, 3, 3> m) {
  detail::stop(parts);
  auto [u, sigma, v] = marked<Mark::whole>(parts);
  mat<T, 3, 3> p = tic::transpose(u) * whole_change(m) * v, turn, stretching = symmetric_part(p);
  for (int i = 0; i < 3; ++i) {
    for (int j = i + 1; j < 3; ++j) {
      turn(i, j) =
          (p(i, j) - p(j, i)) * reciprocal_of_gap(-sigma[i], sigma[j], sigma[0], T(0), least_polar_gap<T>);
      turn(j, i) = -turn(i, j);
      stretching(i, j) = stretching(j, i) = stretching(i, j) + turn(i, j) * ((sigma[i] - sigma[j]) / 2);
    }
  }
  return {u * turn * tic::transpose(v), v * stretching * tic::transpose(v)};
}
#endif

}  // namespace tic::detail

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

// Between values that are equal but for rounding, the axes are arbitrary and get no derivative.
template <class T>
constexpr T reciprocal_of_gap(T gap, T scale) {
  return magnitude(gap) > 256 * Encoding<T>::epsilon * scale ? 1 / gap : T(0);
}

template <class T, int N>
constexpr storage::Svd<T, N> svd_change(storage::Svd<T, N> parts, mat<T, N, N> change) {
  mat<T, N, N> p = tic::transpose(parts.u) * change * parts.v, u_turn, v_turn;
  for (int i = 0; i < N; ++i) {
    for (int j = i + 1; j < N; ++j) {
      T together =
          (p(i, j) + p(j, i)) * (reciprocal_of_gap(parts.sigma[j] - parts.sigma[i], parts.sigma[0]) / 2);
      T apart =
          (p(i, j) - p(j, i)) * (reciprocal_of_gap(parts.sigma[j] + parts.sigma[i], parts.sigma[0]) / 2);
      u_turn(i, j) = together + apart;
      v_turn(i, j) = together - apart;
      u_turn(j, i) = -u_turn(i, j);
      v_turn(j, i) = -v_turn(i, j);
    }
  }
  return {parts.u * u_turn, tic::diagonal(p), parts.v * v_turn};
}

// The rotation turns by the skew matrix for which turn * stretch + stretch * turn is p - transpose(p).
template <class T, int N>
constexpr storage::Polar<T, N> polar_change(storage::Polar<T, N> parts, mat<T, N, N> change, T scale) {
  mat<T, N, N> p = tic::transpose(parts.rotation) * change, turn;
  if constexpr (N == 2) {
    T angle = (p(1, 0) - p(0, 1)) * reciprocal_of_gap(tic::trace(parts.stretch), scale);
    turn = {0, -angle, angle, 0};
  } else if constexpr (N == 3) {
    mat<T, 3, 3> m = (mat<T, 3, 3>::identity() * tic::trace(parts.stretch) - parts.stretch) * (1 / scale);
    mat<T, 3, 3> inverse =
        mat<T, 3, 3>::from_columns(tic::cross(m[1], m[2]), tic::cross(m[2], m[0]), tic::cross(m[0], m[1])) *
        (reciprocal_of_gap(tic::determinant(m), T(1)) / scale);
    vec<T, 3> axis = inverse * vec<T, 3>(p(2, 1) - p(1, 2), p(0, 2) - p(2, 0), p(1, 0) - p(0, 1));
    turn = {0, -axis.z, axis.y, axis.z, 0, -axis.x, -axis.y, axis.x, 0};
  }
  return {parts.rotation * turn, symmetric_part(p - turn * parts.stretch)};
}

template <class T, int N>
constexpr storage::Eigensystem<T, N> eigensystem_change(storage::Eigensystem<T, N> parts, mat<T, N, N> change,
                                                        T scale) {
  mat<T, N, N> p = tic::transpose(parts.vectors) * symmetric_part(change) * parts.vectors, turn;
  for (int i = 0; i < N; ++i) {
    for (int j = i + 1; j < N; ++j) {
      turn(i, j) = p(i, j) * reciprocal_of_gap(parts.values[j] - parts.values[i], scale);
      turn(j, i) = -turn(i, j);
    }
  }
  return {tic::diagonal(p), parts.vectors * turn};
}

}  // namespace tic::detail

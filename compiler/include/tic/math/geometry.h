// Functions of vectors as points and directions.
#pragma once

#include <tic/math/shader_functions.h>

namespace tic {

// Integers narrower than int are promoted first, as in C++.
template <class T, int N>
constexpr auto dot(vec<T, N> a, vec<T, N> b) {
  return detail::zip<N>([](T x, T y) { return x * y; }, a, b).sum();
}

template <class T>
constexpr vec<T, 3> cross(vec<T, 3> a, vec<T, 3> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The z of the cross product of two vectors in the plane.
template <class T>
constexpr auto cross(vec<T, 2> a, vec<T, 2> b) {
  return a.x * b.y - a.y * b.x;
}

// Squares are summed in float at least: in f16 they would overflow from a length of 256.
template <class T, int N>
constexpr detail::Real<T> length(vec<T, N> v) {
  vec<detail::Working<detail::Real<T>>, N> real(v);
  auto square = tic::dot(real, real);
  auto root = detail::square_root(square);
  // The zero vector has no direction to grow in.
  TIC_DERIVATIVE(root, detail::take_change(square) * (root == 0 ? root : 1 / (2 * root)));
  return detail::Real<T>(root);
}

// The zero vector has no direction and gives NaN.
template <class T, int N>
constexpr vec<detail::Real<T>, N> normalize(vec<T, N> v) {
  vec<detail::Working<detail::Real<T>>, N> real(v);
  return vec<detail::Real<T>, N>(real * detail::reciprocal_square_root(tic::dot(real, real)));
}

// `normal` must have length 1.
template <class T, int N>
constexpr vec<T, N> reflect(vec<T, N> incident, vec<T, N> normal) {
  return incident - normal * (2 * tic::dot(normal, incident));
}

// Both vectors must have length 1. `ratio` is the refractive index left over the one entered. Total internal
// reflection gives zero.
template <class T, int N, class Ratio, class = detail::Scaled<T, Ratio>>
constexpr detail::IfFloats<vec<T, N>> refract(vec<T, N> incident, vec<T, N> normal, Ratio ratio) {
  T eta = T(ratio), cosine = tic::dot(normal, incident);
  T leaving_squared = 1 - eta * eta * (1 - cosine * cosine);
  vec<T, N> bent = incident * eta - normal * (eta * cosine + tic::sqrt(tic::max(leaving_squared, T(0))));
  return leaving_squared < 0 ? vec<T, N>() : bent;
}

}  // namespace tic

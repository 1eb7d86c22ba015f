// Functions of vectors as points and directions.
#pragma once

#include <tic/math/shader_functions.h>

namespace tic {
namespace detail {

// The type in which products of T are summed. In f16 they would overflow from factors of 256.
template <class T>
using Roomy = Choose<is_float<T>, Working<T>, T>;

template <class T>
constexpr auto cross_term(T a, T b, T c, T d) {
  return decltype(a * b)(Roomy<T>(a) * Roomy<T>(b) - Roomy<T>(c) * Roomy<T>(d));
}

}  // namespace detail

// Integers narrower than int are promoted first, as in C++.
template <class T, int N>
constexpr auto dot(vec<T, N> a, vec<T, N> b) {
  using Roomy = detail::Roomy<T>;
  return decltype(T() * T())(detail::zip<N>([](T x, T y) { return Roomy(x) * Roomy(y); }, a, b).sum());
}

template <class T>
constexpr vec<T, 3> cross(vec<T, 3> a, vec<T, 3> b) {
  return {detail::cross_term(a.y, b.z, a.z, b.y), detail::cross_term(a.z, b.x, a.x, b.z),
          detail::cross_term(a.x, b.y, a.y, b.x)};
}

// The z of the cross product of two vectors in the plane.
template <class T>
constexpr auto cross(vec<T, 2> a, vec<T, 2> b) {
  return detail::cross_term(a.x, b.y, a.y, b.x);
}

namespace detail {

// A vector, scaled by a power of two if the sum of its squares would overflow or lose digits to underflow.
template <class T, int N>
struct Measured {
  vec<T, N> scaled;
  T square;
  Scaling<T> scaling;
};

template <class Source, int N, class T = Working<Real<Source>>>
constexpr Measured<T, N> measure(vec<Source, N> source) {
  vec<T, N> v(source);
  Measured<T, N> measured{v, tic::dot(v, v), {1, 1}};
  if constexpr (!fast_math && sizeof(Source) > 2) {
    if (TIC_EXPECT(!is_moderate(measured.square), 0)) {
      Scaling<T> scaling = scaling_for<T>(zip<N>([](T x) { return magnitude_bits(x); }, v).max());
      v = v * scaling.down;
      measured = {v, tic::dot(v, v), scaling};
    }
  }
  return measured;
}

}  // namespace detail

template <class T, int N>
constexpr detail::Real<T> length(vec<T, N> v) {
  auto measured = detail::measure(v);
  auto root = detail::square_root(measured.square), result = root * measured.scaling.up;
  TIC_DERIVATIVE(result, [&] {
    detail::stop(measured);
    detail::stop(root);
    // The zero vector has no direction to grow in.
    auto direction = measured.scaled * (root == 0 ? root : 1 / root);
    return tic::dot(direction, decltype(direction)(detail::take_change(v)));
  }());
  return detail::Real<T>(result);
}

// The zero vector has no direction and gives NaN.
template <class T, int N>
constexpr vec<detail::Real<T>, N> normalize(vec<T, N> v) {
  auto measured = detail::measure(v);
  auto shrink = detail::reciprocal_square_root(measured.square);
  auto unit = measured.scaled * shrink;
  TIC_DERIVATIVE(unit, [&] {
    detail::stop(measured);
    detail::stop(shrink);
    decltype(unit) change(detail::take_change(v));
    return (change - unit * tic::dot(unit, change)) * (shrink * measured.scaling.down);
  }());
  return vec<detail::Real<T>, N>(unit);
}

// `normal` must have length 1.
template <class T, int N>
constexpr vec<T, N> reflect(vec<T, N> incident, vec<T, N> normal) {
  vec<detail::Roomy<T>, N> way(incident), up(normal);
  return vec<T, N>(way - up * (2 * tic::dot(up, way)));
}

// Both vectors must have length 1. `ratio` is the refractive index left over the one entered. Total internal
// reflection gives zero.
template <class T, int N, class Ratio, class = detail::Scaled<T, Ratio>>
constexpr detail::IfFloats<vec<T, N>> refract(vec<T, N> incident, vec<T, N> normal, Ratio ratio) {
  using Real = detail::Roomy<T>;
  vec<Real, N> way(incident), up(normal);
  Real eta = Real(ratio), cosine = tic::dot(up, way);
  Real leaving_squared = 1 - eta * eta * (1 - cosine * cosine);
  vec<T, N> bent(way * eta - up * (eta * cosine + tic::sqrt(tic::max(leaving_squared, Real(0)))));
  return leaving_squared < 0 ? vec<T, N>() : bent;
}

}  // namespace tic

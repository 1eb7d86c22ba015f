// The types and arithmetic of GLSL and HLSL, under their own names.
#pragma once

#include <tic/math.h>

namespace tic {

using uint = u32;
using bvec2 = vec<bool, 2>;
using bvec3 = vec<bool, 3>;
using bvec4 = vec<bool, 4>;
using bool2 = bvec2;
using bool3 = bvec3;
using bool4 = bvec4;
using float2 = vec2;
using float3 = vec3;
using float4 = vec4;
using int2 = ivec2;
using int3 = ivec3;
using int4 = ivec4;
using uint2 = uvec2;
using uint3 = uvec3;
using uint4 = uvec4;
using float2x2 = mat2;
using float3x3 = mat3;
using float4x4 = mat4;

// 0 below the edge, and 1 from it on.
template <class Edge, class X>
constexpr detail::Real<detail::Common<Edge, X>> step(Edge edge, X x) {
  using Result = detail::Real<detail::Common<Edge, X>>;
  using T = detail::ElementOf<Result>;
  return detail::per_element<Result>([](T from, T at) { return at < from ? T(0) : T(1); }, edge, x);
}

// A NaN gives 0, as in HLSL.
template <class X>
constexpr detail::Real<X> saturate(X x) {
  using T = detail::ElementOf<detail::Real<X>>;
  return detail::per_element<detail::Real<X>>(
      [](T a) { return tic::isnan(a) ? T(0) : tic::clamp(a, T(0), T(1)); }, x);
}

template <class T, int N>
constexpr detail::Real<T> distance(vec<T, N> a, vec<T, N> b) {
  using Roomy = vec<detail::Working<detail::Real<T>>, N>;
  return detail::Real<T>(tic::length(Roomy(a) - Roomy(b)));
}

template <class A, class B, detail::If<detail::is_scalar<A> && detail::is_scalar<B>> = 0>
constexpr detail::Real<detail::Common<A, B>> distance(A a, B b) {
  using T = detail::Real<detail::Common<A, B>>;
  return tic::abs(T(T(a) - T(b)));
}

// The empty pack lets <cmath>'s template win.
template <class A, class B, class Weight, class... None, detail::If<sizeof...(None) == 0> = 0>
constexpr auto lerp(A a, B b, Weight weight, None...) -> decltype(tic::mix(a, b, weight)) {
  return tic::mix(a, b, weight);
}

template <class X>
constexpr detail::IfFloats<X> frac(X x) {
  return tic::fract(x);
}

template <class X>
constexpr detail::IfFloats<X> roundEven(X x) {
  return tic::rint(x);
}

template <class X>
constexpr detail::Real<X> inversesqrt(X x) {
  return tic::rsqrt(detail::Real<X>(x));
}

template <class X>
constexpr detail::Real<X> rcp(X x) {
  return 1 / detail::Real<X>(x);
}

template <class A, class B, class C>
constexpr detail::Common<detail::Common<A, B>, C> mad(A a, B b, C c) {
  return a * b + c;
}

template <class T, int N>
constexpr vec<T, N> faceforward(vec<T, N> normal, vec<T, N> incident, vec<T, N> reference) {
  return tic::dot(reference, incident) < 0 ? normal : -normal;
}

template <class T, int R, int C, class Right>
constexpr auto mul(mat<T, R, C> left, Right right) -> decltype(left * right) {
  return left * right;
}

template <class T, int R, int C>
constexpr vec<T, C> mul(vec<T, R> left, mat<T, R, C> right) {
  return left * right;
}

template <class T, int N>
constexpr auto mul(vec<T, N> left, vec<T, N> right) {
  return tic::dot(left, right);
}

template <class Scalar, class Right, detail::If<detail::is_scalar<Scalar>> = 0>
constexpr auto mul(Scalar left, Right right) -> decltype(left * right) {
  return left * right;
}

template <class T, int N, class Scalar, detail::If<detail::is_scalar<Scalar>> = 0>
constexpr auto mul(vec<T, N> left, Scalar right) {
  return left * right;
}

template <class Y, class X>
constexpr auto atan(Y y, X x) -> decltype(tic::atan2(y, x)) {
  return tic::atan2(y, x);
}

template <class X>
constexpr detail::If<sizeof(detail::IfFloats<X>) != 0, void> sincos(X angle, X& sine, X& cosine) {
  sine = tic::sin(angle);
  cosine = tic::cos(angle);
}

template <class T, int R, int C>
constexpr mat<T, R, C> matrixCompMult(mat<T, R, C> a, mat<T, R, C> b) {
  for (int r = 0; r < R; ++r) a.rows[r] *= b.rows[r];
  return a;
}

template <class T, int N>
constexpr bool any(vec<T, N> v) {
  return v.any();
}

template <class T, int N>
constexpr bool all(vec<T, N> v) {
  return v.all();
}

template <class T>
constexpr detail::If<detail::is_scalar<T>, bool> any(T value) {
  return value != T();
}

template <class T>
constexpr detail::If<detail::is_scalar<T>, bool> all(T value) {
  return value != T();
}

template <class A, class B>
constexpr detail::Common<A, B> select(bool condition, A if_true, B if_false) {
  return condition ? detail::Common<A, B>(if_true) : detail::Common<A, B>(if_false);
}

template <int N, class A, class B, class T = detail::ElementOf<detail::Common<A, B>>>
constexpr vec<T, N> select(vec<bool, N> condition, A if_true, B if_false) {
  return detail::zip<N>([](bool holds, T a, T b) { return holds ? a : b; }, condition, vec<T, N>(if_true),
                        vec<T, N>(if_false));
}

template <class T, int N>
constexpr detail::If<!detail::is_one_of<T, bool>, vec<T, N>> mix(vec<T, N> if_false, vec<T, N> if_true,
                                                                 vec<bool, N> condition) {
  return tic::select(condition, if_true, if_false);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator.
#define TIC_NAMED_COMPARISON(name, op)                            \
  template <class T, int N>                                       \
  constexpr vec<bool, N> name(vec<T, N> a, vec<T, N> b) {         \
    return detail::zip<N>([](T x, T y) { return x op y; }, a, b); \
  }
TIC_NAMED_COMPARISON(equal, ==)
TIC_NAMED_COMPARISON(notEqual, !=)
TIC_NAMED_COMPARISON(lessThan, <)
TIC_NAMED_COMPARISON(lessThanEqual, <=)
TIC_NAMED_COMPARISON(greaterThan, >)
TIC_NAMED_COMPARISON(greaterThanEqual, >=)
#undef TIC_NAMED_COMPARISON
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace tic

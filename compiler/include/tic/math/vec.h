// vec<T, N>: N scalars with no padding, and operators that work per element.
#pragma once

#include <tic/math/elementwise.h>

// Marks a function that takes an index from its caller. The compiler checks its subscripts as it does the
// caller's.
#ifdef __TIC__
#define TIC_INDEXES [[clang::annotate("tic.indexes")]]
#else
#define TIC_INDEXES
#endif

namespace tic {
namespace detail {

// A base's namespace takes part in argument-dependent lookup, so this one holds no functions.
namespace storage {

// Members are named up to the highest rank of a loop, which gives its index structured bindings.
inline constexpr int most_named = 8;

template <class T, int N>
struct Elements {
  T elements[N]{};
};
// clang-format off
template <class T> struct Elements<T, 1> { T x{}; };
template <class T> struct Elements<T, 2> { T x{}, y{}; };
template <class T> struct Elements<T, 3> { T x{}, y{}, z{}; };
template <class T> struct Elements<T, 4> { T x{}, y{}, z{}, w{}; };
template <class T> struct Elements<T, 5> { T x{}, y{}, z{}, w{}, e4{}; };
template <class T> struct Elements<T, 6> { T x{}, y{}, z{}, w{}, e4{}, e5{}; };
template <class T> struct Elements<T, 7> { T x{}, y{}, z{}, w{}, e4{}, e5{}, e6{}; };
template <class T> struct Elements<T, 8> { T x{}, y{}, z{}, w{}, e4{}, e5{}, e6{}, e7{}; };
// clang-format on

}  // namespace storage

// How many elements a constructor's argument supplies.
template <class Part>
inline constexpr int length_of = is_scalar<Part> ? 1 : 0;
template <class T, int N>
inline constexpr int length_of<vec<T, N>> = N;

}  // namespace detail

template <class T, int N>
struct vec : detail::storage::Elements<T, N> {
  static_assert(N >= 1, "a vector has at least one element");

  constexpr vec() = default;

  template <class Scalar, detail::If<detail::is_scalar<Scalar>> = 0>
  constexpr explicit vec(Scalar value) {
    update([](T& element, T repeated) { element = repeated; }, T(value));
  }

  template <class Other>
  constexpr explicit vec(vec<Other, N> other) : vec(detail::zip<N>([](Other a) { return T(a); }, other)) {}

  template <class... Scalar,
            detail::If<(N > 1 && N <= 4 && sizeof...(Scalar) == N && (detail::is_scalar<Scalar> && ...))> = 0>
  constexpr vec(Scalar... value) : detail::storage::Elements<T, N>{T(value)...} {}

  // Scalars and shorter vectors, end to end.
  template <class... Part,
            detail::If<(sizeof...(Part) > 1 && (N > 4 || sizeof...(Part) < N) &&
                        ((detail::length_of<Part> > 0) && ...) && (detail::length_of<Part> + ... + 0) == N),
                       bool> = true>
  constexpr vec(Part... part) {
    int next = 0;
    ((place(next, part), next += detail::length_of<Part>), ...);
  }

  static constexpr int size() { return N; }

  // The vector with a one on `axis`.
  static constexpr vec unit(int axis) {
    vec result;
    for (int i = 0; i < N; ++i) result[i] = T(i == axis);
    return result;
  }

  constexpr T& operator[](int index) { return at(*this, index); }
  constexpr const T& operator[](int index) const { return at(*this, index); }

  // Swizzles are copies, and const so that assigning to one is an error.
  template <int... Index>
  constexpr const vec<T, sizeof...(Index)> swizzle() const {
    static_assert(((Index >= 0 && Index < N) && ...), "this swizzle names an element that the vector lacks");
    return vec<T, sizeof...(Index)>((*this)[Index]...);
  }
  constexpr const vec<T, 2> xy() const { return swizzle<0, 1>(); }
  constexpr const vec<T, 2> xz() const { return swizzle<0, 2>(); }
  constexpr const vec<T, 2> yx() const { return swizzle<1, 0>(); }
  constexpr const vec<T, 2> yz() const { return swizzle<1, 2>(); }
  constexpr const vec<T, 2> zx() const { return swizzle<2, 0>(); }
  constexpr const vec<T, 2> zy() const { return swizzle<2, 1>(); }
  constexpr const vec<T, 2> zw() const { return swizzle<2, 3>(); }
  constexpr const vec<T, 3> xyz() const { return swizzle<0, 1, 2>(); }
  constexpr const vec<T, 3> xzy() const { return swizzle<0, 2, 1>(); }
  constexpr const vec<T, 3> yxz() const { return swizzle<1, 0, 2>(); }
  constexpr const vec<T, 3> yzx() const { return swizzle<1, 2, 0>(); }
  constexpr const vec<T, 3> zxy() const { return swizzle<2, 0, 1>(); }
  constexpr const vec<T, 3> zyx() const { return swizzle<2, 1, 0>(); }
  constexpr const vec<T, 3> yzw() const { return swizzle<1, 2, 3>(); }

  // Methods, because these names are too common for the namespace.
  constexpr auto sum() const {
    using Sum = decltype(T() + T());
    return fold<Sum>([](Sum a, Sum b) { return a + b; });
  }
  constexpr auto product() const {
    using Product = decltype(T() + T());
    return fold<Product>([](Product a, Product b) { return a * b; });
  }
  constexpr T min() const {
    return fold<T>([](T a, T b) { return detail::lesser(a, b); });
  }
  constexpr T max() const {
    return fold<T>([](T a, T b) { return detail::greater(a, b); });
  }
  constexpr bool any() const {
    return fold<bool>([](bool a, bool b) { return a || b; });
  }
  constexpr bool all() const {
    return fold<bool>([](bool a, bool b) { return a && b; });
  }

  // One compound assignment per element, which a parallel loop makes atomic. The operand is a copy, so it may
  // be part of the target.
#define TIC_COMPOUND_ASSIGNMENT(op)                                                   \
  template <class Operand = vec, class = detail::Common<vec, Operand>>                \
  constexpr vec& operator op(Operand operand) {                                       \
    update([](T& element, auto b) { element op detail::to_operand<T>(b); }, operand); \
    return *this;                                                                     \
  }
  TIC_COMPOUND_ASSIGNMENT(+=)
  TIC_COMPOUND_ASSIGNMENT(-=)
  TIC_COMPOUND_ASSIGNMENT(*=)
  TIC_COMPOUND_ASSIGNMENT(/=)
  TIC_COMPOUND_ASSIGNMENT(%=)
  TIC_COMPOUND_ASSIGNMENT(&=)
  TIC_COMPOUND_ASSIGNMENT(|=)
  TIC_COMPOUND_ASSIGNMENT(^=)
  TIC_COMPOUND_ASSIGNMENT(<<=)
  TIC_COMPOUND_ASSIGNMENT(>>=)
#undef TIC_COMPOUND_ASSIGNMENT

 private:
  template <class Self>
  static constexpr auto& at(Self& v, [[maybe_unused]] int i) {
    if constexpr (N > detail::storage::most_named)
      return v.elements[i];
    else if constexpr (N == 1)
      return v.x;
    else if constexpr (N == 2)
      return i == 0 ? v.x : v.y;
    else if constexpr (N == 3)
      return i == 0 ? v.x : i == 1 ? v.y : v.z;
    else if constexpr (N == 4)
      return i == 0 ? v.x : i == 1 ? v.y : i == 2 ? v.z : v.w;
    else
      return i == 0 ? v.x : i == 1 ? v.y : i == 2 ? v.z : i == 3 ? v.w : beyond_w(v, i);
  }

  template <class Self>
  static constexpr auto& beyond_w(Self& v, [[maybe_unused]] int i) {
    if constexpr (N == 5)
      return v.e4;
    else if constexpr (N == 6)
      return i == 4 ? v.e4 : v.e5;
    else if constexpr (N == 7)
      return i == 4 ? v.e4 : i == 5 ? v.e5 : v.e6;
    else
      return i == 4 ? v.e4 : i == 5 ? v.e5 : i == 6 ? v.e6 : v.e7;
  }

  template <class Part>
  constexpr void place(int first, Part part) {
    if constexpr (detail::is_scalar<Part>)
      (*this)[first] = T(part);
    else
      for (int i = 0; i < Part::size(); ++i) (*this)[first + i] = T(part[i]);
  }

  // Calls function(element, operand) for each element, with a scalar or a vector's matching element.
  template <class Function, class Operand>
  constexpr void update(Function function, Operand operand) {
    if constexpr (N > 4 && detail::is_scalar<Operand>) {
      for (int i = 0; i < N; ++i) function((*this)[i], operand);
    } else if constexpr (N > 4) {
      for (int i = 0; i < N; ++i) function((*this)[i], operand[i]);
    } else if constexpr (detail::is_scalar<Operand>) {
      function(this->x, operand);
      if constexpr (N > 1) function(this->y, operand);
      if constexpr (N > 2) function(this->z, operand);
      if constexpr (N > 3) function(this->w, operand);
    } else {
      function(this->x, operand.x);
      if constexpr (N > 1) function(this->y, operand.y);
      if constexpr (N > 2) function(this->z, operand.z);
      if constexpr (N > 3) function(this->w, operand.w);
    }
  }

  template <class Result, class Function>
  constexpr Result fold(Function function) const {
    if constexpr (N == 2) {
      return function(this->x, this->y);
    } else if constexpr (N == 3) {
      return function(function(this->x, this->y), this->z);
    } else {
      Result result = (*this)[0];
      for (int i = 1; i < N; ++i) result = function(result, (*this)[i]);
      return result;
    }
  }
};

using vec2 = vec<float, 2>;
using vec3 = vec<float, 3>;
using vec4 = vec<float, 4>;
using dvec2 = vec<double, 2>;
using dvec3 = vec<double, 3>;
using dvec4 = vec<double, 4>;
using ivec2 = vec<i32, 2>;
using ivec3 = vec<i32, 3>;
using ivec4 = vec<i32, 4>;
using uvec2 = vec<u32, 2>;
using uvec3 = vec<u32, 3>;
using uvec4 = vec<u32, 4>;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and templates.
#define TIC_BINARY_OPERATOR(op, Constraint)                                                                 \
  template <class A, class B, class Result = Constraint<detail::IfVector<detail::Common<A, B>>>>            \
  constexpr Result operator op(A a, B b) {                                                                  \
    return detail::per_element<Result>([](auto x, auto y) { return detail::ElementOf<Result>(x op y); }, a, \
                                       b);                                                                  \
  }
TIC_BINARY_OPERATOR(+, detail::IfVector)
TIC_BINARY_OPERATOR(-, detail::IfVector)
TIC_BINARY_OPERATOR(*, detail::IfVector)
TIC_BINARY_OPERATOR(/, detail::IfVector)
TIC_BINARY_OPERATOR(%, detail::IfIntegers)
TIC_BINARY_OPERATOR(&, detail::IfIntegers)
TIC_BINARY_OPERATOR(|, detail::IfIntegers)
TIC_BINARY_OPERATOR(^, detail::IfIntegers)
TIC_BINARY_OPERATOR(<<, detail::IfIntegers)
TIC_BINARY_OPERATOR(>>, detail::IfIntegers)
#undef TIC_BINARY_OPERATOR

// These give a vector of bools, as in `(p < size).all()`.
#define TIC_COMPARISON(op)                                                              \
  template <class A, class B, class Operands = detail::IfVector<detail::Common<A, B>>>  \
  constexpr detail::WithElement<Operands, bool> operator op(A a, B b) {                 \
    return detail::per_element<Operands>(                                               \
        [](auto x, auto y) { return decltype(x + y)(x) op decltype(x + y)(y); }, a, b); \
  }
TIC_COMPARISON(<)
TIC_COMPARISON(<=)
TIC_COMPARISON(>)
TIC_COMPARISON(>=)
#undef TIC_COMPARISON
// NOLINTEND(bugprone-macro-parentheses)

template <class T, int N>
constexpr bool operator==(vec<T, N> a, vec<T, N> b) {
  return detail::zip<N>([](T x, T y) { return x == y; }, a, b).all();
}

template <class T, int N>
constexpr bool operator!=(vec<T, N> a, vec<T, N> b) {
  return !(a == b);
}

template <class T, int N>
constexpr vec<T, N> operator+(vec<T, N> v) {
  return v;
}

template <class T, int N>
constexpr vec<T, N> operator-(vec<T, N> v) {
  return detail::zip<N>([](T x) { return T(-x); }, v);
}

template <class T, int N>
constexpr detail::If<detail::is_integer<T> && !detail::is_one_of<T, bool>, vec<T, N>> operator~(vec<T, N> v) {
  return detail::zip<N>([](T x) { return T(~x); }, v);
}

template <int N>
constexpr vec<bool, N> operator!(vec<bool, N> v) {
  return detail::zip<N>([](bool x) { return !x; }, v);
}

}  // namespace tic

// How the library tells the compiler a function's derivative, where its own arithmetic on bits would not.
// Other compilers see none of it.
#pragma once

#include <tic/math/elementwise.h>

#ifdef __TIC__
namespace tic::detail {

// The compiler implements these. They have bodies because C++ demands one for a local type.

// Calls the lambda only in a file that uses gradients.
template <class Closure>
[[clang::annotate("tic.gradient")]] void if_differentiated(const Closure&) {}

// These work on each float of an object. The first keeps its values, and gives them the guide's derivatives.
template <class T>
[[clang::annotate("tic.gradient")]] void derive(T& /*value*/, const T& /*guide*/) {}
template <class T>
[[clang::annotate("tic.gradient")]] void stop(T&) {}
template <class T>
[[clang::annotate("tic.gradient")]] void keep_only_derivative(T&) {}

// What a value means to the compiler, in the order of its own list.
enum class Mark { argument, turn, split, whole, reach, change, rule, returned, equal, solved };
template <Mark Meaning, class T>
[[clang::annotate("tic.gradient")]] void mark(T&) {}
template <Mark Meaning, class T>
T marked(T value) {
  detail::mark<Meaning>(value);
  return value;
}

// Zero, with the argument's derivative. The argument is left without one.
template <class T>
T take_change(T& value) {
  T change = value;
  detail::keep_only_derivative(change);
  detail::stop(value);
  return change;
}

}  // namespace tic::detail

// The expression gives the change of `result`, and must be linear in the changes that it takes.
#define TIC_DERIVATIVE(result, ...)       \
  if (!__builtin_is_constant_evaluated()) \
  detail::if_differentiated([&] {         \
    detail::stop(result);                 \
    detail::derive(result, __VA_ARGS__);  \
  })
// For an expression that also has the value of `result`, but for rounding.
#define TIC_SAME_AS(result, ...) TIC_DERIVATIVE(result, detail::marked<detail::Mark::equal>(__VA_ARGS__))
#else
#define TIC_DERIVATIVE(result, ...) static_cast<void>(result)
#define TIC_SAME_AS(result, ...) static_cast<void>(result)
#endif

// The slope may use the argument `x` and the result `y`.
#define TIC_UNARY_WITH_SLOPE(name, function, slope) \
  namespace detail {                                \
  template <class T>                                \
  constexpr T sloped_##function(T x) {              \
    T y = function(x);                              \
    TIC_DERIVATIVE(y, T(take_change(x) * (slope))); \
    return y;                                       \
  }                                                 \
  }                                                 \
  TIC_UNARY_FUNCTION(name, sloped_##function)

// The slopes may use the arguments `a` and `b` and the result `y`.
#define TIC_BINARY_WITH_SLOPES(name, function, by_a, by_b) \
  namespace detail {                                       \
  template <class T>                                       \
  constexpr T sloped_##function(T a, T b) {                \
    T y = function(a, b);                                  \
    TIC_DERIVATIVE(y, [&] {                                \
      T da = take_change(a), db = take_change(b);          \
      return T(da * (by_a) + db * (by_b));                 \
    }());                                                  \
    return y;                                              \
  }                                                        \
  }                                                        \
  TIC_BINARY_FUNCTION(name, sloped_##function)

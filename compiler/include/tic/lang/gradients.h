// Reverse and forward differentiation of ordinary functions.
#pragma once

#include <tic/lang/atomics.h>
#include <tic/lang/fields.h>
#include <tic/lang/messages.h>

namespace tic {
namespace detail {

// As the compiler numbers them. A trial runs the function, and then puts back the fields and arrays.
enum Differentiation { tape, backward, forward, trial, clear_derivatives };

template <Differentiation Mode, class Closure>
TIC_BUILTIN("gradient")
void differentiate(const Closure&) {}
template <class Values, class Derivatives>
TIC_BUILTIN("gradient")
void pair_arrays(const Values&, const Derivatives&) {}

template <class T>
TIC_BUILTIN("gradient")
int count_floats(const T&) {
  return 0;
}
// Keeps the object's values, and adds the guide's derivatives to its own.
template <class T>
TIC_BUILTIN("gradient")
void add_derivative(T& /*object*/, const T& /*guide*/) {}
template <class T>
TIC_BUILTIN("gradient")
void zero_integers(T&) {}
// Shows the compiler a function's result, by storing each of its floats in `sink`.
template <class T>
TIC_BUILTIN("gradient")
void give_result(const T& /*result*/, float& /*sink*/) {}
// Swaps `value` with one of the object's floats.
template <class T, class Real>
TIC_BUILTIN("gradient")
void exchange_float(T& /*object*/, int /*which*/, Real& /*value*/) {}

template <Differentiation Mode, class Function, class... Argument>
void differentiate_call(Function& function, Argument&... argument) {
  float sink = 0;
  differentiate<Mode>([&] {
    if constexpr (__is_void(decltype(function(argument...))))
      function(argument...);
    else
      detail::give_result(function(argument...), sink);
  });
}

template <class T>
T change_of(T argument) {
  T change = detail::take_change(argument);
  detail::zero_integers(change);
  return marked<Mark::change>(change);
}

}  // namespace detail

namespace ad {

template <class T, int Rank>
TIC_BUILTIN("gradient")
Field<T, Rank>& grad(const Field<T, Rank>&) {
  __builtin_unreachable();
}
template <class T, int Rank>
TIC_BUILTIN("gradient")
Field<T, Rank>& tangent(const Field<T, Rank>&) {
  __builtin_unreachable();
}
template <class T, int Rank>
void grad(const Array<T, Rank>&) =
    delete ("the caller supplies an array's gradient; take it as a second Array, and call ad::pair");
template <class T, int Rank>
void tangent(const Array<T, Rank>&) =
    delete ("the caller supplies an array's tangent; take it as a second Array, and call ad::pair");

// In this kernel, `derivatives` holds the gradient or the tangent of `values`.
template <class T, class D, int Rank>
void pair(Array<T, Rank> values, Array<D, Rank> derivatives) {
  static_assert(__is_same(const T, const D), "an array and its derivatives have the same element type");
  check(values.shape() == derivatives.shape(),
        "an array of shape {} cannot hold the derivatives of one of shape {}", derivatives.shape(),
        values.shape());
  detail::pair_arrays(values, derivatives);
}

// Runs the function, then adds its adjoint into the gradients. If it returns one float and writes nothing
// that has a gradient, its result is the loss.
template <class Function, class... Argument>
void tape(Function&& function, Argument&&... argument) {
  detail::differentiate_call<detail::tape>(function, argument...);
}

// The same, but leaves all else as it was.
template <class Function, class... Argument>
void backward(Function&& function, Argument&&... argument) {
  detail::differentiate_call<detail::backward>(function, argument...);
}

// Runs the function and carries the tangents.
template <class Function, class... Argument>
void forward(Function&& function, Argument&&... argument) {
  detail::differentiate_call<detail::forward>(function, argument...);
}

// Sets the gradients and tangents of all fields to zero.
template <class = void>
void clear() {
  detail::differentiate<detail::clear_derivatives>([] {});
}

// The same value, as a constant.
template <class T>
T stop(T value) {
  detail::stop(value);
  return value;
}

// `function(x...)`, whose result changes by `rule(x..., dx...)` when the arguments change by a small `dx...`.
// The rule must be linear in the changes. What else the function reads is differentiated as usual.
template <class Function, class Rule, class... Argument>
auto custom(Function&& function, Rule&& rule, Argument... argument) {
  using detail::Mark;
  auto result = function(detail::marked<Mark::argument>(argument)...);
  detail::if_differentiated([&] {
    auto change = decltype(result)(rule(ad::stop(argument)..., detail::change_of(argument)...));
    detail::mark<Mark::returned>(result);
    detail::add_derivative(result, detail::marked<Mark::rule>(change));
  });
  return result;
}

}  // namespace ad
}  // namespace tic

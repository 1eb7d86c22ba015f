// Checks a gradient against finite differences.
#pragma once

#include <tic/lang/gradients.h>

namespace tic {
namespace ad {

struct CheckOptions {
  int elements = 16;        // the most to try, spread over the field's active ones
  float tolerance = 0.01f;  // relative
  float step = 0;           // relative to an input above 1; 0 suits the loss's precision
};

}  // namespace ad

namespace detail {

// Gives each of up to 2^32 elements its own place in a shuffled order.
template <class Storage, int Rank>
u32 shuffled(const Storage& field, vec<int, Rank> index) {
  u32 place = 0;
  for (int axis = 0; axis < Rank; ++axis) place = place * u32(field.shape(axis)) + u32(index[axis]);
  place = (place ^ (place >> 16)) * 0x9e3779b1u;
  return place ^ (place >> 15);
}
template <class Storage>
u32 shuffled(const Storage&, int index) {
  return u32(index) * 0x9e3779b1u;
}

template <class Real, class Storage, class Function, class... Index>
void check_element(Field<Real>& loss, Storage& input, Function& function, ad::CheckOptions options,
                   Index... index) {
  constexpr Real epsilon = Encoding<Real>::epsilon,
                 usual_step = sizeof(Real) == 4 ? Real(0.004f) : Real(1e-4f);
  for (int which = 0; which < count_floats(input[index...]); ++which) {
    auto read = [which](auto element) {
      Real value = 0;
      exchange_float(element, which, value);
      return value;
    };
    Real start = read(input[index...]), claimed = read(ad::grad(input)[index...]);
    Real step = (options.step > 0 ? Real(options.step) : usual_step) * max(abs(start), Real(1));
    Real narrow = 0, wide = 0, largest = 0;
    for (int probe = 0; probe < 4; ++probe) {
      Real offset = step * Real((probe % 2 == 0 ? 1 : -1) * (probe < 2 ? 1 : 2)), moved = start + offset,
           outcome = 0;
      differentiate<trial>([&] {
        Real given = moved;
        exchange_float(input[index...], which, given);
        function();
        outcome = loss[];
      });
      (probe < 2 ? narrow : wide) += outcome / (2 * offset);
      largest = max(largest, abs(outcome));
    }
    // The two estimates' errors cancel, and their difference says how far either can be trusted.
    Real estimate = (4 * narrow - wide) / 3, doubt = abs(narrow - wide) + 4 * epsilon * largest / step;
    bool agrees =
        isfinite(claimed) && abs(claimed - estimate) <= Real(options.tolerance) * abs(estimate) + doubt;
    if constexpr (sizeof...(Index) == 0)
      check(agrees, "the gradient of float {} is {}, but finite differences give {}", which, claimed,
            estimate);
    else
      check(agrees, "the gradient of float {} of element {} is {}, but finite differences give {}", which,
            index..., claimed, estimate);
  }
}

}  // namespace detail

namespace ad {

// Clears all derivatives, finds the gradient of `loss` after `function()`, and checks it for some of the
// input's elements. Only the gradients change.
template <class Real, class T, int Rank, class Function>
void check_gradient(Field<Real>& loss, Field<T, Rank>& input, Function&& function,
                    CheckOptions options = {}) {
  static_assert(detail::is_one_of<Real, float, double>, "the loss must be a Field<float> or a Field<double>");
  ad::clear();
  ad::grad(loss)[] = 1;
  ad::backward(function);
  if constexpr (Rank == 0) {
    detail::check_element(loss, input, function, options);
  } else {
    u32 first = 0;
    for (int tried = 0; tried < options.elements; ++tried) {
      u32 next = ~0u;
      for (auto index : input)
        if (detail::shuffled(input, index) >= first) atomic_min(next, detail::shuffled(input, index));
      decltype(input.shape()) chosen{};
      for (auto index : input)
        if (detail::shuffled(input, index) == next) chosen += index;
      bool is_found = next != ~0u;
      check(is_found || tried > 0, "the input has no active element");
      if (is_found) detail::check_element(loss, input, function, options, chosen);
      first = is_found ? next + 1 : next;
    }
  }
}

}  // namespace ad
}  // namespace tic

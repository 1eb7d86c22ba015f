// Floats whose exponent is an int. They round as T does, but never overflow or underflow.
#pragma once

#include <tic/math/float_bits.h>

namespace tic::detail {

// Stands for significand * 2^exponent. The significand is near 1, or else is zero, infinite or NaN.
template <class T>
struct Unbounded {
  // Below any product of other numbers, so that zero never decides the scale of a sum.
  static constexpr int exponent_of_zero = -(1 << 20);

  T significand = 0;
  int exponent = exponent_of_zero;

  // x * 2^doublings, with a significand in [1, 2).
  static constexpr Unbounded of(T x, int doublings = 0) {
    Factored<T> parts = factor(x);
    bool is_special = is_zero(x) || !is_finite(x);
    return {is_special ? x : with_sign_of(parts.significand, x),
            is_zero(x) ? exponent_of_zero : parts.exponent + doublings};
  }

  // The nearest T.
  constexpr T rounded() const {
    constexpr int reach = 2 * (Encoding<T>::bias - 8);
    return scale_by_power_of_two(significand, limit(exponent, -reach, reach));
  }

  constexpr Unbounded operator-() const { return {-significand, exponent}; }
  constexpr Unbounded operator*(Unbounded b) const {
    return {significand * b.significand, exponent + b.exponent};
  }
  constexpr Unbounded operator/(Unbounded b) const {
    return {significand / b.significand, exponent - b.exponent};
  }
  constexpr Unbounded operator+(Unbounded b) const {
    int larger = greater(exponent, b.exponent);
    return of(in_units_of(larger) + b.in_units_of(larger), larger);
  }
  constexpr Unbounded operator-(Unbounded b) const { return *this + -b; }

 private:
  // A term this far below the other leaves no trace in their sum.
  constexpr T in_units_of(int larger) const {
    return significand * power_of_two<T>(greater(exponent - larger, -2 * Encoding<T>::word_bits));
  }
};

}  // namespace tic::detail

// The results that the language defines and C++ does not, written from docs/language.md in plain C++.
#pragma once

namespace rules {

template <class A, class B>
auto divide(A a, B b) {
  using T = decltype(a / b);
  if (b == 0) return T(0);
  return T(-1) < 0 && T(b) == T(-1) ? T(0 - T(a)) : a / b;
}

template <class A, class B>
auto remainder(A a, B b) {
  using T = decltype(a % b);
  return b == 0 || (T(-1) < 0 && T(b) == T(-1)) ? T(0) : a % b;
}

template <class A, class B>
auto shift_left(A a, B b) {
  return a << (b & (8 * sizeof(+a) - 1));
}

template <class A, class B>
auto shift_right(A a, B b) {
  return a >> (b & (8 * sizeof(+a) - 1));
}

template <class T>
T saturate(long double x) {
  constexpr bool is_signed = T(-1) < 0;
  constexpr T highest = T(~0ULL >> (64 - 8 * sizeof(T) + is_signed)), lowest = is_signed ? -highest - 1 : 0;
  if (x != x) return 0;
  if (x <= lowest) return lowest;
  return x >= highest ? highest : T(x);
}

}  // namespace rules

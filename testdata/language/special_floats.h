// NaN, infinity and the sign of zero in the shapes that drivers rewrite. Expected values come from the bits.
#pragma once

#include "hidden.h"

template <class T>
struct Specials {
  using Word = tic::detail::Unsigned<T>;
  static constexpr int count = 10;
  static constexpr T infinity = T(__builtin_inff());
  static constexpr T values[count] = {
      T(__builtin_nanf("")), -infinity, -2, -0.25f, -0.0f, 0, 0.25f, 1, 2, infinity};
  static constexpr int nan_at = 0, minus_zero_at = 4, zero_at = 5, one_at = 7;

  static bool same(T a, T b) {
    return tic::isnan(a) ? tic::isnan(b) : tic::bit_cast<Word>(a) == tic::bit_cast<Word>(b);
  }
  // Of the values at these positions.
  static bool less(int i, int j) { return i != nan_at && i < j && !(i == minus_zero_at && j == zero_at); }
  static int lesser(int i, int j) { return less(j, i) ? j : i; }
  static int greater(int i, int j) { return less(i, j) ? j : i; }

  static void check_choices(int i, int j, T a, T b) {
    using namespace tic;
    check(same(min(a, b), values[lesser(i, j)]) && same(min(b, a), values[lesser(j, i)]), "min({}, {})", a,
          b);
    check(same(max(a, b), values[greater(i, j)]) && same(max(b, a), values[greater(j, i)]), "max({}, {})", a,
          b);
    bool at_most = i != nan_at && j != nan_at && !less(j, i);
    check(same(a <= b ? a : b, values[at_most ? i : j]) && same(!(a > b) ? b : a, values[less(j, i) ? i : j]),
          "a choice of {} and {}", a, b);
  }

  static void check_extremes() {
    for (int n : tic::range(count * count))
      check_choices(n / count, n % count, values[n / count], values[n % count]);
    for (int i : tic::range(count)) {
      T a = values[i];
      check_choices(i, zero_at, a, 0);
      check_choices(i, one_at, a, 1);
      T clamped = tic::clamp(a, T(0), T(1)), other_way = tic::max(tic::min(a, T(1)), T(0));
      T expected = values[lesser(greater(i, zero_at), one_at)];
      tic::check(same(clamped, expected) && same(other_way, expected), "clamp({}) gave {}", a, clamped);
    }
  }

  static void check_signs() {
    using namespace tic;
    for (int i : range(count)) {
      T a = values[i], signed_zero = copysign(T(0), a), product = isfinite(a) ? signed_zero : values[nan_at];
      T plus_zero = i == minus_zero_at ? 0 : a,
        negated = bit_cast<T>(bit_cast<Word>(a) ^ bit_cast<Word>(T(-0.0f)));
      check(same(a + 0, plus_zero) && same(0 - a, i == zero_at ? 0 : negated), "{} and zero", a);
      check(same(a * 0, product) && same(a * T(i < 0), product) && same(a * (i < 0 ? T(1) : T(0)), product),
            "{} * 0", a);
      check(same(-a, negated) && same(a * -1, negated) && same(abs(a), copysign(a, T(1))), "the sign of {}",
            a);
      if (isfinite(a))
        check(same(-(a - hidden(a)), T(-0.0f)) && same(-(a + hidden(negated)), T(-0.0f)), "{} less itself",
              a);

      bool is_small = i >= minus_zero_at - 1 && i <= zero_at + 1;
      T whole = is_small ? signed_zero : a;
      check(same(trunc(a), whole) && same(rint(a), whole) && same(round(a), whole), "rounding {}", a);
      check(same(signbit(a) ? ceil(a) : floor(a), whole), "rounding {} inwards", a);
    }
  }

  // The driver unrolls loops that tic does not, and then knows their first values.
  static void check_constants_from_loops() {
    for (int i : tic::range(count)) {
      T a = values[i], sum = 0, weighted = 0;
      for (int k = 0; k < 2 + zero[]; ++k) sum += a, weighted += a * T(k);
      tic::check(same(sum, i == minus_zero_at ? 0 : a + a), "a sum of {} gave {}", a, sum);
      tic::check(tic::isfinite(a) || tic::isnan(weighted), "{} times a counter gave {}", a, weighted);
    }
  }
};

// Checks of the elementary functions, shared by the float and the double tests.
#pragma once
#include "math_support.h"

// With --fast-math, the errors of pow and a GPU's exp grow with the result's exponent, and that of sin and
// cos is absolute.
#ifdef __TIC_FAST_MATH__
constexpr int fast_pow_slack = 500, fast_exp_slack = 16, fast_wave_floor = 1;
#else
constexpr int fast_pow_slack = 1, fast_exp_slack = 1, fast_wave_floor = 0;
#endif

template <class T, int N, int Count>
void check_rows(const vec<T, N> (&rows)[Count], auto function, int slack = 1, int floor = 0) {
  for_each_row(rows, [&](vec<T, N> row, Hider hidden) {
    T found, expected = row[N - 1];
    if constexpr (N == 2)
      found = function(hidden(row.x));
    else
      found = function(hidden(row.x), hidden(row.y));
    T allowed = 4 * T(slack) * epsilon<T> * max(abs(expected), floor);
    check(abs(found - expected) <= allowed, "{} gave {}, not {}", row.x, found, expected);
  });
}

// The comparisons are of bits, which no driver can fold away.
template <class T>
void check_special_values() {
  serial_and_parallel([](Hider hidden) {
    auto same = [](T a, T b) {
      return bit_cast<vec<u32, sizeof(T) / 4>>(a) == bit_cast<vec<u32, sizeof(T) / 4>>(b);
    };
    constexpr T infinity = T(__builtin_inff()), not_a_number = T(__builtin_nanf("")), negative_zero = -T(0);
    T inf = hidden(infinity), minus_inf = hidden(-infinity), nan = hidden(not_a_number);
    T nought = hidden(T(0)), minus_nought = hidden(negative_zero), minus_two = hidden(T(-2));

    check(isnan(sin(inf)) && isnan(asin(minus_two)) && isnan(atan2(nan, minus_two)) && isnan(exp(nan)));
    check(isnan(log(minus_two)) && isnan(pow(minus_two, T(0.5f))) && isnan(fmod(minus_two, nought)));
    check(same(sin(minus_nought), negative_zero) && same(expm1(minus_nought), negative_zero));
    check(same(cbrt(minus_nought), negative_zero) && same(log1p(minus_nought), negative_zero));
    check(same(exp(inf), infinity) && same(exp(minus_inf), 0) && same(exp(hidden(T(1000))), infinity));
    check(same(log(nought), -infinity) && same(log(inf), infinity) && same(tanh(minus_inf), -1));
    check(same(pow(nan, nought), 1) && same(pow(minus_nought, -1), -infinity) &&
          same(hypot(nan, inf), infinity));
    check(near(atan2(minus_nought, minus_two), T(-3.141592653589793)) && same(atan2(nought, nought), 0));

    // Subnormal arguments of log are read from their bits, so they work where arithmetic flushes them.
    constexpr T smallest = bit_cast<T>(vec<u32, sizeof(T) / 4>::unit(0));
    check(log2(hidden(smallest)) == (sizeof(T) == 4 ? -149 : -1074));
  });
}

// Measures the elementary functions against the C library's long double ones.
#pragma once

#include <tic/math.h>
#include <tic/math/c_library.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

namespace accuracy {

using Exact = long double;

struct Interval {
  double low = 0, high = 0;
};

// A function of one argument ignores the second.
template <class T>
struct Function {
  const char* name;
  T (*ours)(T, T);
  Exact (*exact)(Exact, Exact);
  double allowed_ulps;
  Interval usual_x, usual_y;
  bool has_negative_zeros = false;  // near which only its absolute error is small

  bool is_binary() const { return usual_y.low != usual_y.high; }
};

template <class T>
std::vector<Function<T>> functions() {
#define UNARY(name) #name, [](T x, T) { return tic::name(x); }, [](Exact x, Exact) { return std::name(x); }
#define BINARY(name) \
  #name, [](T x, T y) { return tic::name(x, y); }, [](Exact x, Exact y) { return std::name(x, y); }
  return {
      {UNARY(sin), 3, {-100, 100}, {}},
      {UNARY(cos), 3, {-100, 100}, {}},
      {UNARY(tan), 4, {-100, 100}, {}},
      {UNARY(asin), 3, {-1, 1}, {}},
      {UNARY(acos), 2, {-1, 1}, {}},
      {UNARY(atan), 2, {-4, 4}, {}},
      {BINARY(atan2), 3, {-4, 4}, {-4, 4}},
      {UNARY(sinh), 3, {-10, 10}, {}},
      {UNARY(cosh), 2, {-10, 10}, {}},
      {UNARY(tanh), 3, {-4, 4}, {}},
      {UNARY(asinh), 3, {-4, 4}, {}},
      {UNARY(acosh), 3, {1, 4}, {}},
      {UNARY(atanh), 3, {-1, 1}, {}},
      {UNARY(exp), 2, {-20, 20}, {}},
      {UNARY(exp2), 2, {-20, 20}, {}},
      {UNARY(expm1), 3, {-2, 2}, {}},
      {UNARY(log), 2, {0, 4}, {}},
      {UNARY(log2), 2, {0, 4}, {}},
      {UNARY(log10), 1, {0, 4}, {}},
      {UNARY(log1p), 2, {-1, 4}, {}},
      {BINARY(pow), 3, {0, 10}, {-10, 10}},
      {UNARY(cbrt), 2, {-8, 8}, {}},
      {BINARY(hypot), 2, {-4, 4}, {-4, 4}},
      {BINARY(fmod), 0, {-1e5, 1e5}, {-4, 4}},
      {UNARY(sqrt), 0.5, {0, 4}, {}},
      {"rsqrt",
       [](T x, T) { return tic::rsqrt(x); },
       [](Exact x, Exact) { return 1 / std::sqrt(x); },
       2,
       {0, 4},
       {}},
  };
#undef UNARY
#undef BINARY
}

// Those that only <cmath> has, and so not for f16.
template <class T>
std::vector<Function<T>> c_functions() {
  namespace c = tic::detail::c_library;
#define UNARY(name) #name, [](T x, T) { return c::name(x); }, [](Exact x, Exact) { return std::name(x); }
  return {
      {UNARY(erf), 2, {-4, 4}, {}},
      {UNARY(erfc), 4, {-2, 10}, {}},
      {UNARY(tgamma), 3, {-12, 12}, {}},
      {UNARY(lgamma), 3, {-6, 14}, {}, true},
      {"remainder",
       c::remainder<T>,
       [](Exact x, Exact y) { return std::remainder(x, y); },
       0,
       {-1e3, 1e3},
       {-4, 4}},
  };
#undef UNARY
}

// In units of the spacing of T at the exact result. A wrong sign, NaN or infinity counts as infinite.
template <class T>
double ulps(T result, Exact exact) {
  // std::numeric_limits does not know f16.
  constexpr int digits = sizeof(T) == 2 ? 11 : std::numeric_limits<T>::digits;
  constexpr int max_exponent = sizeof(T) == 2 ? 16 : std::numeric_limits<T>::max_exponent;
  constexpr double wrong = std::numeric_limits<double>::infinity();
  const auto ours = double(result);
  if (std::isnan(exact) || std::isnan(ours)) return std::isnan(exact) && std::isnan(ours) ? 0 : wrong;
  if (std::signbit(exact) != std::signbit(ours)) return wrong;
  if (std::isinf(exact) || exact == 0) return ours == exact ? 0 : wrong;
  // Infinity stands in the place of the number after the largest.
  static const Exact overflow = std::ldexp(Exact(1), max_exponent);
  Exact a = std::min<Exact>(std::abs(ours), overflow), b = std::min(std::abs(exact), overflow);
  int exponent = std::clamp(std::ilogb(b), 2 - max_exponent, max_exponent - 1);
  return double(std::ldexp(std::abs(a - b), digits - 1 - exponent));
}

template <class T>
double error_of(const Function<T>& function, T x, T result, Exact exact) {
  if (function.has_negative_zeros && x < 0 && std::abs(exact) < 1)
    return double(std::abs(Exact(result) - exact) / Exact(std::numeric_limits<T>::epsilon()));
  return ulps(result, exact);
}

template <class T>
struct Worst {
  double error = 0;
  T x = 0, y = 0;

  void consider(const Function<T>& function, T at_x, T at_y = 0) {
    double found = error_of(function, at_x, function.ours(at_x, at_y), function.exact(at_x, at_y));
    if (found > error) *this = {found, at_x, at_y};
  }
};

// Where functions change method, overflow or stop being defined, with both neighbours and both signs.
template <class T>
std::vector<T> edge_values() {
  using Limits = std::numeric_limits<T>;
  const T largest_log = std::log(Limits::max()), ln2 = std::log(T(2));
  std::vector<T> values;
  for (T centre : {T(0),
                   Limits::min(),
                   Limits::epsilon() / 4,
                   T(0.5),
                   std::sqrt(T(0.5)),
                   T(1),
                   T(2),
                   T(3),
                   T(4),
                   T(5),
                   T(20),
                   T(8192),
                   T(1 << 21),
                   1 / Limits::epsilon(),
                   2 / Limits::epsilon(),
                   largest_log,
                   largest_log + ln2,
                   std::log(Limits::denorm_min()),
                   T(Limits::max_exponent),
                   std::sqrt(Limits::max()),
                   Limits::max(),
                   Limits::quiet_NaN()})
    for (T value : {std::nextafter(centre, T(0)), centre, std::nextafter(centre, Limits::infinity())})
      values.insert(values.end(), {value, -value});
  return values;
}

template <class T>
void for_each_edge(const Function<T>& function, auto&& visit) {
  const std::vector<T> edges = edge_values<T>();
  for (T x : edges)
    for (T y : function.is_binary() ? edges : std::vector<T>{0}) visit(x, y);
}

template <class T>
class Sampler {  // NOLINT(bugprone-random-generator-seed): runs must repeat
 public:
  T within(Interval interval) {
    return T(interval.low + (interval.high - interval.low) * std::ldexp(Exact(engine()), -64));
  }
  T any_bits() { return tic::bit_cast<T>(tic::detail::Unsigned<T>(engine())); }
  T any_moderate_scale() { return std::ldexp(within({-1, 1}), int(engine() % 64) - 32); }
  T near_a_quarter_turn() { return T(Exact(engine() >> (40 + engine() % 24)) * std::acos(Exact(0))); }

 private:
  std::mt19937_64 engine;
};

// Each round draws one point of each of five kinds.
template <class T>
void for_each_random(const Function<T>& function, long rounds, auto&& visit) {
  const double largest_log = std::log(double(std::numeric_limits<T>::max()));
  Sampler<T> sampler;
  auto consider = [&](auto draw_x, auto draw_y) {
    T x = draw_x();
    visit(x, function.is_binary() ? draw_y(x) : T(0));
  };
  for (long round = 0; round < rounds; ++round) {
    consider([&] { return sampler.within(function.usual_x); },
             [&](T) { return sampler.within(function.usual_y); });
    consider([&] { return sampler.any_bits(); }, [&](T) { return sampler.any_bits(); });
    consider([&] { return sampler.any_moderate_scale(); }, [&](T) { return sampler.any_moderate_scale(); });
    // The whole range of exp, and for pow an exponent that magnifies the logarithm's error most.
    auto any_exponent = [&] { return sampler.within({-1.2 * largest_log, 1.05 * largest_log}); };
    consider([&] { return function.is_binary() ? sampler.within({0.5, 2}) : any_exponent(); },
             [&](T x) { return any_exponent() / std::log(x); });
    consider([&] { return sampler.near_a_quarter_turn(); }, [&](T) { return sampler.within({-4, 4}); });
  }
}

}  // namespace accuracy

// What every generated program starts with.
#pragma once

#include <tic/quantized.h>
#include <tic/settings.h>
#include <tic/textures.h>

using namespace tic;

// Where the language defines more than C++, tic sees the bare operator and native mode sees the rule spelled
// out.
#ifdef TIC_NATIVE
#include "rules.h"
#define DIV(a, b) rules::divide(a, b)
#define REM(a, b) rules::remainder(a, b)
#define SHL(a, b) rules::shift_left(a, b)
#define SHR(a, b) rules::shift_right(a, b)
#define DIV_BY(a, b) (a = DIV(a, b))
#define REM_BY(a, b) (a = REM(a, b))
#define SHL_BY(a, b) (a = SHL(a, b))
#define SHR_BY(a, b) (a = SHR(a, b))
#define TO(T, x) rules::saturate<T>(x)
#define UNSET = {}
#define WRITES(node, ...) node.activate(__VA_ARGS__)
#else
#define DIV(a, b) ((a) / (b))
#define REM(a, b) ((a) % (b))
#define SHL(a, b) ((a) << (b))
#define SHR(a, b) ((a) >> (b))
#define DIV_BY(a, b) (a /= b)
#define REM_BY(a, b) (a %= b)
#define SHL_BY(a, b) (a <<= b)
#define SHR_BY(a, b) (a >>= b)
#define TO(T, x) T(x)
#define UNSET
#define WRITES(node, ...)
#endif

// From 0 to count - 1.
inline int wrap(u32 value, int count) { return int(value % u32(count)); }

template <class T>
u32 first_word(const T& value) {
  if constexpr (__is_arithmetic(T))
    return u32(value);
  else
    return value.x;
}

#ifdef __TIC_EXACT__
// Here floats may be anything, so this fills their significands.
inline f16 tame(f16 x) { return x * f16(0.7311f); }
inline float tame(float x) { return x * 0.7310586f; }
inline double tame(double x) { return x * 0.7310585786300049; }
constexpr bool keeps_minus_zero = true;
#else
// Brings a float back to a multiple of 1/4 so small that a product of two is exact.
inline f16 tame(f16 x) { return f16(float(int(float(x) * 4) % 32) * 0.25f); }
inline float tame(float x) { return float(int(x * 4) % 512) * 0.25f; }
inline double tame(double x) { return double(i64(x * 4) % 65536) * 0.25; }
constexpr bool keeps_minus_zero = false;
#endif

template <class T>
void tame_all(T& value) {
  if constexpr (__is_floating_point(T)) value = tame(value);
}
template <class T, int N>
void tame_all(vec<T, N>& value) {
  for (int k = 0; k < N; ++k) tame_all(value[k]);
}
template <class T, int R, int C>
void tame_all(mat<T, R, C>& value) {
  for (int r = 0; r < R; ++r) tame_all(value[r]);
}
template <class T, int N>
void tame_all(T (&items)[N]) {
  for (T& item : items) tame_all(item);
}
template <class T>
T tamed(T value) {
  tame_all(value);
  return value;
}

// Every bit counts, but as a rule not the sign of a zero, which --fast-math does not keep.
template <class T>
void fold(u32& hash, const T& value) {
  if constexpr (__is_same(T, double))
    fold(hash, value == 0 && !keeps_minus_zero ? u64(0) : bit_cast<u64>(value));
  else if constexpr (__is_floating_point(T))
    fold(hash, value == 0 && !keeps_minus_zero ? 0u : bit_cast<u32>(float(value)));
  else if constexpr (sizeof(T) == 8)
    hash = (hash * 31 + u32(value)) * 31 + u32(value >> 32);
  else
    hash = hash * 31 + u32(value);
}
template <class T, int N>
void fold(u32& hash, const vec<T, N>& value) {
  for (int k = 0; k < N; ++k) fold(hash, value[k]);
}
template <class T, int R, int C>
void fold(u32& hash, const mat<T, R, C>& value) {
  for (int r = 0; r < R; ++r) fold(hash, value[r]);
}
template <class T, int N>
void fold(u32& hash, const T (&items)[N]) {
  for (const T& item : items) fold(hash, item);
}

// Not linear, so that errors in two iterations do not cancel in a sum.
inline u32 scramble(u32 hash) { return (hash ^ (hash >> 13)) * (hash | 1); }

template <class T>
void add_by_swapping(T& target, T amount) {
  for (T seen = 0;;) {
    T old = atomic_cas(target, seen, T(seen + amount));
    if (old == seen) return;
    seen = old;
  }
}

template <class Function, class... Argument>
auto pass_on(Function function, Argument... argument) {
  return function(argument...);
}

// Shows in the hash when, and in which order, scopes end.
struct Witness {
  u32& hash;
  u32 mark;
  ~Witness() { fold(hash, mark); }
};

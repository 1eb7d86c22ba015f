// Vectors of the machine's width (AVX2 or AVX-512), and three-vectors of them, for the peers in this folder.
#pragma once
#include <immintrin.h>

#include "harness.h"

#ifdef __AVX512F__
constexpr int lanes = 16;
#else
constexpr int lanes = 8;
#endif
typedef float floats __attribute__((vector_size(4 * lanes)));
typedef int ints __attribute__((vector_size(4 * lanes)));
typedef unsigned uints __attribute__((vector_size(4 * lanes)));
typedef float loose_floats __attribute__((vector_size(4 * lanes), aligned(4)));
typedef int loose_ints __attribute__((vector_size(4 * lanes), aligned(4)));
#define INLINE [[gnu::always_inline]] inline
#define UNROLL _Pragma("GCC unroll 16")

INLINE floats load(const float* p) { return *(const loose_floats*)p; }
INLINE ints load(const int* p) { return *(const loose_ints*)p; }
INLINE void store(float* p, floats v) { *(loose_floats*)p = v; }
INLINE void store(int* p, ints v) { *(loose_ints*)p = v; }
INLINE floats splat(float s) { return s - floats{}; }
INLINE ints splat(int s) { return s - ints{}; }
INLINE floats to_float(ints v) { return __builtin_convertvector(v, floats); }
INLINE ints to_int(floats v) { return __builtin_convertvector(v, ints); }
template <class V> INLINE V vmin(V a, V b) { return a < b ? a : b; }
template <class V> INLINE V vmax(V a, V b) { return a > b ? a : b; }

#ifdef __AVX512F__
constexpr ints lane_index = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
INLINE floats vmin(floats a, floats b) { return _mm512_min_ps(a, b); }
INLINE floats vmax(floats a, floats b) { return _mm512_max_ps(a, b); }
INLINE floats vfloor(floats v) { return _mm512_roundscale_ps(v, 9); }
INLINE floats rough_rsqrt(floats v) { return _mm512_rsqrt14_ps(v); }
INLINE bool any(ints mask) { return _mm512_test_epi32_mask(__m512i(mask), __m512i(mask)); }
INLINE float total(floats v) { return _mm512_reduce_add_ps(v); }
INLINE ints widen(const int16_t* p) { return ints(_mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i*)p))); }
INLINE ints dot_pairs(ints a, ints b) { return ints(_mm512_madd_epi16(__m512i(a), __m512i(b))); }
INLINE ints pick(ints a, ints b, ints i) {
  return ints(_mm512_permutex2var_epi32(__m512i(a), __m512i(i), __m512i(b)));
}
INLINE ints evens(ints a, ints b) { return pick(a, b, 2 * lane_index); }
INLINE ints odds(ints a, ints b) { return pick(a, b, 2 * lane_index + 1); }
// The 32 bits that start at each element.
template <class T> INLINE ints gather(const T* p, ints i) {
  return ints(_mm512_i32gather_epi32(__m512i(i), p, sizeof(T)));
}
#else
constexpr ints lane_index = {0, 1, 2, 3, 4, 5, 6, 7};
INLINE floats vmin(floats a, floats b) { return _mm256_min_ps(a, b); }
INLINE floats vmax(floats a, floats b) { return _mm256_max_ps(a, b); }
INLINE floats vfloor(floats v) { return _mm256_floor_ps(v); }
INLINE floats rough_rsqrt(floats v) { return _mm256_rsqrt_ps(v); }
INLINE bool any(ints mask) { return !_mm256_testz_si256(__m256i(mask), __m256i(mask)); }
INLINE float total(floats v) { return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7])); }
INLINE ints widen(const int16_t* p) { return ints(_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i*)p))); }
INLINE ints dot_pairs(ints a, ints b) { return ints(_mm256_madd_epi16(__m256i(a), __m256i(b))); }
INLINE ints evens(ints a, ints b) { return __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14); }
INLINE ints odds(ints a, ints b) { return __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15); }
template <class T> INLINE ints gather(const T* p, ints i) {
  return ints(_mm256_i32gather_epi32((const int*)p, __m256i(i), sizeof(T)));
}
#endif

INLINE floats vrsqrt(floats v) {
  floats r = rough_rsqrt(v);
  return r * (1.5f - 0.5f * v * r * r);
}

// For positive, normal arguments.
INLINE floats vlog2(floats v) {
  ints exponent = (ints(v) - 0x3f3504f3) >> 23;
  floats m = floats(ints(v) - (exponent << 23)), s = (m - 1) / (m + 1), q = s * s;
  return to_float(exponent) + s * (2.88539008f + q * (0.96179669f + q * (0.57707802f + q * 0.41219858f)));
}

// For arguments within 126 of zero.
INLINE floats vexp2(floats v) {
  floats whole = vfloor(v), f = v - whole;
  floats p = 1 + f * (0.69315308f + f * (0.24015361f + f * (0.05582631f + f * (0.00898934f + f * 0.00187758f))));
  return floats(ints(p) + (to_int(whole) << 23));
}

template <class T>
struct Three {
  T x, y, z;
  INLINE Three operator+(Three b) const { return {x + b.x, y + b.y, z + b.z}; }
  INLINE Three operator-(Three b) const { return {x - b.x, y - b.y, z - b.z}; }
  template <class S> INLINE Three operator*(S s) const { return {x * s, y * s, z * s}; }
};
template <class T> INLINE T dot(Three<T> a, Three<T> b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
template <class T> INLINE Three<T> cross(Three<T> a, Three<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
using vec3 = Three<float>;
using vec3s = Three<floats>;

inline vec3 normalize(vec3 v) { return v * (1 / std::sqrt(dot(v, v))); }
inline vec3 jitter(int key) { return {noise(3 * key) - 0.5f, noise(3 * key + 1) - 0.5f, noise(3 * key + 2) - 0.5f}; }

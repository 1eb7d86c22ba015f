// The scalar types, and the few type traits that the library needs.
#pragma once

#ifdef __GNUC__
#define TIC_EXPECT __builtin_expect
#else
#include <cstdint>
#define TIC_EXPECT(condition, likely) (condition)
#endif

namespace tic {

#ifdef __GNUC__
using i8 = __INT8_TYPE__;
using i16 = __INT16_TYPE__;
using i32 = __INT32_TYPE__;
using i64 = __INT64_TYPE__;
using u8 = __UINT8_TYPE__;
using u16 = __UINT16_TYPE__;
using u32 = __UINT32_TYPE__;
using u64 = __UINT64_TYPE__;
#else
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
#endif

#if defined(__GNUC__) && defined(__FLT16_MAX__)
__extension__ using f16 = _Float16;
#else
// For a compiler that has no such type. It computes as a float.
class f16 {
 public:
  f16() = default;
  constexpr f16(float value) : bits(rounded(__builtin_bit_cast(u32, value))) {}

  constexpr operator float() const {
    const u32 sign = u32(bits & 0x8000) << 16, rest = bits & 0x7fffu;
    const u32 magnitude = rest < 0x400    ? __builtin_bit_cast(u32, float(rest) * 0x1p-24f)
                          : rest < 0x7c00 ? (rest << 13) + rebias
                                          : rest << 13 | 0x7f800000;
    return __builtin_bit_cast(float, sign | magnitude);
  }

 private:
  static constexpr u32 rebias = (127 - 15) << 23;

  static constexpr u16 rounded(u32 word) {
    const u32 sign = word >> 16 & 0x8000, rest = word & 0x7fffffff;
    if (rest >= 0x477ff000) return u16(sign | (rest > 0x7f800000 ? 0x7e00 : 0x7c00));
    if (rest >= 0x38800000) return u16(sign | (rest - rebias + 0xfff + (rest >> 13 & 1)) >> 13);
    // The last place of a half is that of a subnormal.
    return u16(sign | (__builtin_bit_cast(u32, __builtin_bit_cast(float, rest) + 0.5f) - 0x3f000000));
  }

  u16 bits;
};
#endif

namespace detail {

template <bool Condition, class T>
struct Enable {};
template <class T>
struct Enable<true, T> {
  using Type = T;
};
// T, in an overload that exists only if the condition holds.
template <bool Condition, class T = int>
using If = typename Enable<Condition, T>::Type;

template <bool Condition, class Then, class Else>
struct Choice {
  using Type = Else;
};
template <class Then, class Else>
struct Choice<true, Then, Else> {
  using Type = Then;
};
template <bool Condition, class Then, class Else>
using Choose = typename Choice<Condition, Then, Else>::Type;

template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;

// The builtin keeps a kernel's parse short.
template <class T, class... Candidate>
#ifdef __GNUC__
inline constexpr bool is_one_of = (__is_same(T, Candidate) || ...);
#else
inline constexpr bool is_one_of = (is_same<T, Candidate> || ...);
#endif

template <class T>
inline constexpr bool is_integer =
    is_one_of<T, bool, char, signed char, unsigned char, short, unsigned short, int, unsigned, long,
              unsigned long, long long, unsigned long long>;

template <class T>
inline constexpr bool is_float = is_one_of<T, f16, float, double>;

template <class T>
inline constexpr bool is_scalar = is_integer<T> || is_float<T> || __is_enum(T);

template <class T>
inline constexpr bool is_signed = T(-1) < T(0);

template <class T>
using Unsigned = Choose<sizeof(T) == 1, u8, Choose<sizeof(T) == 2, u16, Choose<sizeof(T) == 4, u32, u64>>>;

// The type in which functions of T are computed: f16 goes through float.
template <class T>
using Working = Choose<sizeof(T) == 8, double, float>;

template <class T>
constexpr bool is_negative([[maybe_unused]] T value) {
  if constexpr (is_signed<T>)
    return value < 0;
  else
    return false;
}

// In the form that the compiler turns into one instruction.
template <class T>
constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}
template <class T>
constexpr T greater(T a, T b) {
  return a < b ? b : a;
}
template <class T>
constexpr T limit(T x, T low, T high) {
  return lesser(greater(x, low), high);
}

}  // namespace detail

template <class To, class From>
constexpr detail::If<sizeof(To) == sizeof(From), To> bit_cast(From value) {
  return __builtin_bit_cast(To, value);
}

}  // namespace tic

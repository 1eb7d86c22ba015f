// A key of any scalar type, as bits whose order is the key's.
#pragma once

#include <tic/algorithms/builtins.h>

namespace tic::detail {

// In words, so that a `double` asks a device for no 64-bit integers.
struct WideBits {
  u32 low, high;

  friend bool operator<(WideBits a, WideBits b) { return a.high != b.high ? a.high < b.high : a.low < b.low; }
};

inline u32 as_one_number(u32 bits) { return bits; }
inline u64 as_one_number(WideBits bits) { return u64(bits.high) << 32 | bits.low; }

inline int byte_of(u32 bits, int byte) { return int(bits >> 8 * byte & 255); }
inline int byte_of(WideBits bits, int byte) { return byte_of(byte < 4 ? bits.low : bits.high, byte & 3); }

template <class Key>
concept SortKey = is_scalar<Key> || __is_enum(Key);

// -0 gets the bits of +0, and every NaN those after infinity.
template <class Key>
auto ordered_bits(Key key) {
  if constexpr (__is_enum(Key)) {
    return ordered_bits(as_number(key));
  } else if constexpr (sizeof(Key) == 8) {
    constexpr u32 sign = 1u << 31, infinity = 0x7ff00000;
    WideBits bits = __builtin_bit_cast(WideBits, key);
    if constexpr (is_integer<Key>) return WideBits{bits.low, is_signed<Key> ? bits.high ^ sign : bits.high};
    u32 magnitude = (bits.high & ~sign) | u32(bits.low != 0);
    if (magnitude > infinity) return WideBits{~0u, ~0u};
    return bits.high >= sign && magnitude != 0 ? WideBits{~bits.low, ~bits.high}
                                               : WideBits{bits.low, bits.high | sign};
  } else {
    constexpr u32 sign = 1u << (8 * sizeof(Key) - 1), all = sign + (sign - 1);
    if constexpr (is_integer<Key> || __is_same(Key, bool)) {
      return (u32(key) & all) ^ (is_signed<Key> ? sign : 0);
    } else {
      u32 bits = 0, infinity = sizeof(Key) == 4 ? 0x7f800000 : 0x7c00;
      if constexpr (sizeof(Key) == 4)
        bits = __builtin_bit_cast(u32, key);
      else
        bits = __builtin_bit_cast(u16, key);
      return (bits & ~sign) > infinity ? all : bits > sign ? bits ^ all : bits | sign;
    }
  }
}

}  // namespace tic::detail

// Sizes, and unaligned access to raw memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

namespace tic::rt {

constexpr size_t word_size = 4;

template <class T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(void* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

constexpr uint64_t round_up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit * unit; }

// Sizes from outside saturate, so that one comparison with a limit also catches overflow.
constexpr uint64_t saturating_add(uint64_t a, uint64_t b) {
  return a + b < a ? std::numeric_limits<uint64_t>::max() : a + b;
}
constexpr uint64_t saturating_multiply(uint64_t a, uint64_t b) {
#ifdef __GNUC__
  return __builtin_mul_overflow(a, b, &a) ? std::numeric_limits<uint64_t>::max() : a;
#else
  return a != 0 && a * b / a != b ? std::numeric_limits<uint64_t>::max() : a * b;
#endif
}

constexpr bool fits(uint64_t offset, uint64_t size, uint64_t room) {
  return offset <= room && size <= room - offset;
}

constexpr bool overlap(uint64_t a, uint64_t a_size, uint64_t b, uint64_t b_size) {
  return a_size > 0 && b_size > 0 && (a < b ? b - a < a_size : a - b < b_size);
}

}  // namespace tic::rt

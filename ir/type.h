// Value types. Integers have no sign: the operation decides. Aggregates exist only in memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tic::ir {

enum class Scalar : uint8_t { boolean, i8, i16, i32, i64, f16, f32, f64, ref };

struct Type {
  Scalar scalar = Scalar::i32;
  uint8_t lanes = 1;  // above 1 only after vectorising

  auto operator<=>(const Type&) const = default;

  constexpr bool is_bool() const { return scalar == Scalar::boolean; }
  constexpr bool is_integer() const { return scalar >= Scalar::i8 && scalar <= Scalar::i64; }
  constexpr bool is_float() const { return scalar >= Scalar::f16 && scalar <= Scalar::f64; }
  constexpr bool is_ref() const { return scalar == Scalar::ref; }
  constexpr bool is_vector() const { return lanes > 1; }
  constexpr Type with_lanes(int count) const { return {scalar, static_cast<uint8_t>(count)}; }
  constexpr Type element() const { return {scalar}; }

  // The size of one lane in memory.
  constexpr int bytes() const {
    constexpr int sizes[] = {1, 1, 2, 4, 8, 2, 4, 8, 8};
    return sizes[static_cast<int>(scalar)];
  }
  constexpr int bits() const { return is_bool() ? 1 : 8 * bytes(); }
  constexpr uint64_t all_ones() const { return ~uint64_t{0} >> (64 - bits()); }
  constexpr uint64_t sign_bit() const { return uint64_t{1} << (bits() - 1); }
};

inline constexpr Type boolean{Scalar::boolean}, i8{Scalar::i8}, i16{Scalar::i16}, i32{Scalar::i32},
    i64{Scalar::i64}, f16{Scalar::f16}, f32{Scalar::f32}, f64{Scalar::f64}, ref{Scalar::ref};

constexpr Type integer_of_bytes(int bytes) {
  if (bytes <= 2) return bytes == 1 ? i8 : i16;
  return bytes == 4 ? i32 : i64;
}

constexpr int64_t sign_extend(Type type, uint64_t bits) {
  return static_cast<int64_t>((bits ^ type.sign_bit()) - type.sign_bit());
}

// Conversions between the bits of an f32 or f64 and its value.
double float_value(Type type, uint64_t bits);
uint64_t float_bits(Type type, double value);
constexpr double least_normal(Type type) { return type.bytes() == 4 ? 0x1p-126 : 0x1p-1022; }
constexpr uint64_t quiet_nan_bits(Type type) { return type.bytes() == 4 ? 0x7fc00000 : 0x7ff8000000000000; }

std::string to_string(Type type);
std::optional<Type> parse_type(std::string_view text);

}  // namespace tic::ir

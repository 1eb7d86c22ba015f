#include "ir/type.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace tic::ir {
namespace {

constexpr std::array<std::string_view, 9> scalar_names = {"bool", "i8",  "i16", "i32", "i64",
                                                          "f16",  "f32", "f64", "ref"};
constexpr int max_lanes = 64;

}  // namespace

double float_value(Type type, uint64_t bits) {
  if (type.scalar == Scalar::f64) return std::bit_cast<double>(bits);
  return std::bit_cast<float>(static_cast<uint32_t>(bits));
}

uint64_t float_bits(Type type, double value) {
  if (type.scalar == Scalar::f64) return std::bit_cast<uint64_t>(value);
  return std::bit_cast<uint32_t>(static_cast<float>(value));
}

std::string to_string(Type type) {
  std::string name(scalar_names[static_cast<int>(type.scalar)]);
  return type.is_vector() ? name + "x" + std::to_string(type.lanes) : name;
}

std::optional<Type> parse_type(std::string_view text) {
  int lanes = 1;
  if (size_t cross = text.find('x'); cross != std::string_view::npos) {
    auto [end, error] = std::from_chars(text.begin() + cross + 1, text.end(), lanes);
    if (error != std::errc() || end != text.end() || lanes < 2 || lanes > max_lanes) return std::nullopt;
    text = text.substr(0, cross);
  }
  const auto* found = std::ranges::find(scalar_names, text);
  if (found == scalar_names.end()) return std::nullopt;
  return Type{static_cast<Scalar>(found - scalar_names.begin())}.with_lanes(lanes);
}

}  // namespace tic::ir

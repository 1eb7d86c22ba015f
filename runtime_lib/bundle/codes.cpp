#include "bundle/codes.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "bundle/json.h"
#include "bytes.h"
#include "error.h"

namespace tic::rt {
namespace {

using Kind = Code::Kind;

constexpr std::string_view kind_names[] = {"natural", "integer", "fixed", "real"};
constexpr uint32_t word_bits = 32;

uint32_t mask_of(const Code& code) { return UINT32_MAX >> (word_bits - code.bits); }
int32_t with_sign(const Code& code, uint32_t bits) {
  return static_cast<int32_t>(bits << (word_bits - code.bits)) >> (word_bits - code.bits);
}
double range_of(const Code& code) { return std::bit_cast<float>(code.range_bits); }

// In the field's own precision, as the kernels compute it.
double rounded(const Code& code, double value) {
  return code.scalar == TIC_F32 ? static_cast<float>(value) : value;
}

double value_of_steps(const Code& code, double steps) {
  return rounded(code, rounded(code, steps) * rounded(code, range_of(code) / (mask_of(code) >> 1)));
}

uint32_t encode_fixed(const Code& code, double value) {
  if (std::isnan(value)) return 0;
  const double top = mask_of(code) >> 1;
  double steps = std::clamp(std::rint(rounded(code, value * rounded(code, top / range_of(code)))), -top, top);
  // Past 22 bits that may miss the code which gave this very float, and a saved state must come back whole.
  const double nearest = steps, stride = std::max(1.0, std::floor(std::abs(steps) / (1 << 24)));
  for (int k = -4; k <= 4 && value_of_steps(code, steps) != value; ++k)
    if (const double other = std::clamp(nearest + k * stride, -top, top);
        value_of_steps(code, other) == value)
      steps = other;
  return static_cast<uint32_t>(static_cast<int32_t>(steps));
}

struct SmallFloat {
  explicit SmallFloat(const Code& code)
      : fraction(static_cast<int>(code.bits - 1 - code.exponent)),
        least(2 - (1 << (code.exponent - 1))),
        infinity(((1U << code.exponent) - 1) << fraction),
        sign(1U << (code.bits - 1)) {}

  uint32_t encode(float value) const {
    const uint32_t own_sign = std::signbit(value) ? sign : 0;
    if (!std::isfinite(value)) return own_sign | infinity | (std::isnan(value) ? 1U << (fraction - 1) : 0);
    const int power = value == 0 ? least : std::max(std::ilogb(value), least);
    const double code = std::rint(std::ldexp(double{std::abs(value)}, fraction - power)) +
                        std::ldexp(power - least, fraction);
    return own_sign | static_cast<uint32_t>(std::min<double>(code, infinity));
  }

  double decode(uint32_t code) const {
    const uint32_t size = code & ~sign, power = std::max(size >> fraction, 1U) - 1;
    const double value = size > infinity    ? NAN
                         : size == infinity ? INFINITY
                                            : std::ldexp(size - (power << fraction),
                                                         static_cast<int>(power) + least - fraction);
    return (code & sign) != 0 ? -value : value;
  }

  int fraction, least;
  uint32_t infinity, sign;
};

double real_at(const Code& code, const std::byte* at) {
  return code.scalar == TIC_F32 ? load<float>(at) : load<double>(at);
}

uint32_t encode(const Code& code, const std::byte* at) {
  if (code.kind == Kind::fixed) return encode_fixed(code, real_at(code, at)) & mask_of(code);
  if (code.kind == Kind::real) return SmallFloat(code).encode(static_cast<float>(real_at(code, at)));
  uint64_t bits = 0;
  std::memcpy(&bits, at, scalar_size(code.scalar));
  return static_cast<uint32_t>(bits) & mask_of(code);
}

void decode(const Code& code, uint32_t bits, std::byte* at) {
  if (code.kind == Kind::natural || code.kind == Kind::integer) {
    const int64_t value = code.kind == Kind::integer ? with_sign(code, bits) : int64_t{bits};
    std::memcpy(at, &value, scalar_size(code.scalar));
    return;
  }
  const double value =
      code.kind == Kind::real ? SmallFloat(code).decode(bits) : value_of_steps(code, with_sign(code, bits));
  code.scalar == TIC_F32 ? store(at, static_cast<float>(value)) : store(at, value);
}

}  // namespace

void Code::pack(const std::byte* element, size_t cell, uint32_t* words) const {
  for (const uint32_t position : positions) {
    const size_t shift = position % word_bits + cell * (word_bits / cells_per_word);
    uint32_t& word = words[position / word_bits];
    word = (word & ~(mask_of(*this) << shift)) | (element ? encode(*this, element) << shift : 0);
    if (element) element += scalar_size(scalar);
  }
}

void Code::unpack(const uint32_t* words, size_t cell, std::byte* element) const {
  for (const uint32_t position : positions) {
    const size_t shift = position % word_bits + cell * (word_bits / cells_per_word);
    decode(*this, words[position / word_bits] >> shift & mask_of(*this), element);
    element += scalar_size(scalar);
  }
}

bool Code::can_hold(const std::byte* element) const {
  const size_t size = scalar_size(scalar);
  for (const std::byte* end = element + size * positions.size(); element != end; element += size) {
    std::byte kept[sizeof(double)];
    decode(*this, encode(*this, element), kept);
    const bool fits = kind == Kind::fixed ? std::abs(real_at(*this, element)) <= range_of(*this) * (1 + 1e-6)
                      : kind == Kind::real
                          ? std::isfinite(real_at(*this, element)) == std::isfinite(real_at(*this, kept))
                          : std::memcmp(kept, element, size) == 0;
    if (!fits) return false;
  }
  return true;
}

std::string Code::spelling() const {
  return concat(kind_names[static_cast<int>(kind)], "<",
                kind == Kind::real ? concat(exponent, ", ", bits - 1 - exponent) : concat(bits), ">");
}

const Code& read_code(const Json& json, const TicType& element, Arena& arena) {
  const auto* name = std::ranges::find(kind_names, json["kind"].text());
  const TicType* scalar = &element;
  while (scalar->element) scalar = scalar->element;
  Code& code = arena.make<Code>() = {static_cast<Kind>(name - kind_names), scalar->scalar};
  const bool is_real = code.scalar == TIC_F32 || code.scalar == TIC_F64;
  if (name == std::end(kind_names) || scalar->kind != TIC_TYPE_SCALAR ||
      is_real != (code.kind >= Kind::fixed))
    json.reject("is no code for its field");
  code.bits = static_cast<uint32_t>(json["bits"].integer(is_real ? 2 : 1, word_bits));
  if (code.kind == Kind::real)
    code.exponent = static_cast<uint32_t>(
        json["exponent"].integer(std::max<int64_t>(2, int64_t{code.bits} - 24), std::min(8U, code.bits - 2)));
  if (code.kind == Kind::fixed)
    code.range_bits = static_cast<uint32_t>(
        json["range"].integer(std::bit_cast<uint32_t>(1e-20F), std::bit_cast<uint32_t>(1e20F)));
  code.cells_per_word = static_cast<size_t>(json["cells_per_word"].integer(1, word_bits));
  const auto count = static_cast<size_t>(json["cell_words"].integer(1, max_cell_words));

  auto& positions = arena.make<std::vector<uint32_t>>();
  for (const Json& item : json["positions"].list(element.scalar_count)) {
    positions.push_back(static_cast<uint32_t>(item.index(count * word_bits)));
    if (positions.back() % word_bits + code.bits > word_bits / code.cells_per_word)
      item.reject("is outside its cell");
  }
  code.positions = positions;

  Type &word = arena.make<Type>(), &words = arena.make<Type>();
  word.kind = TIC_TYPE_SCALAR;
  word.scalar = TIC_U32;
  word.size = word_size;
  word.scalar_count = 1;
  words.kind = TIC_TYPE_ARRAY;
  words.element = &word;
  words.size = word_size * (words.count = words.scalar_count = count);
  code.words = &words;
  return code;
}

}  // namespace tic::rt

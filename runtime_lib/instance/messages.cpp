#include "instance/messages.h"

#include <charconv>
#include <cmath>

#include "bytes.h"
#include "error.h"
#include "log.h"

namespace tic::rt {
namespace {

std::string format_float(auto value, auto... format) {
  // Targets differ in the sign that they give a NaN.
  if (std::isnan(value)) return "nan";
  char text[32];
  return {text, std::to_chars(text, text + sizeof text, value, format...).ptr};
}

// Reads the bits of infinity as 2^16, which is where rounding places it.
double half_magnitude(int bits) {
  const int exponent = bits >> 10, fraction = bits & 0x3ff;
  return exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 0x400, exponent - 25);
}

// The fewest digits that round back to the same f16.
std::string format_half(uint16_t bits) {
  constexpr int infinity = 0x7c00;
  const int magnitude = bits & 0x7fff;
  const double sign = bits == magnitude ? 1 : -1;
  if (magnitude > infinity) return "nan";
  if (magnitude == infinity || magnitude == 0) return format_float(sign * (magnitude == 0 ? 0 : HUGE_VAL));

  const double value = half_magnitude(magnitude);
  const double low = (value + half_magnitude(magnitude - 1)) / 2;
  const double high = (value + half_magnitude(magnitude + 1)) / 2;
  // Whole numbers print exactly, as they do for the wider types.
  if (value == std::floor(value)) return format_float(sign * value);
  for (int decimals = 0;; ++decimals) {
    const std::string text = format_float(value, std::chars_format::scientific, decimals);
    double rounded = 0;
    std::from_chars(text.data(), text.data() + text.size(), rounded);
    if (low < rounded && rounded < high) return format_float(sign * rounded);
  }
}

std::string format_scalar(TicScalar scalar, const std::byte* data) {
  switch (scalar) {
    case TIC_BOOL: return load<uint32_t>(data) != 0 ? "true" : "false";
    case TIC_I8: return std::to_string(load<int8_t>(data));
    case TIC_I16: return std::to_string(load<int16_t>(data));
    case TIC_I32: return std::to_string(load<int32_t>(data));
    case TIC_I64: return std::to_string(load<int64_t>(data));
    case TIC_U64: return std::to_string(load<uint64_t>(data));
    case TIC_F16: return format_half(load<uint16_t>(data));
    case TIC_F32: return format_float(load<float>(data));
    case TIC_F64: return format_float(load<double>(data));
    default: return std::to_string(load<uint32_t>(data));
  }
}

std::string format_message(const Message& message, const std::byte* values) {
  std::string line = message.text[0];
  for (size_t i = 0; i < message.values.size(); ++i) {
    line += format_scalar(message.values[i], values) + message.text[i + 1];
    values += round_up(scalar_size(message.values[i]), word_size);
  }
  return line;
}

}  // namespace

std::string describe_fault(const Bundle& bundle, const std::byte* fault) {
  const size_t index = load<uint32_t>(fault) - 1;
  if (index >= bundle.messages.size() || !bundle.messages[index].is_fault()) {
    return "a kernel overwrote the record of failed checks, probably by writing out of bounds";
  }
  const Message& message = bundle.messages[index];
  const std::string text = format_message(message, fault + word_size);
  const std::string place = concat(message.file, ":", message.line, ": ");
  if (message.kind != MessageKind::check && message.kind != MessageKind::assertion) return place + text;
  return concat(place, message.kind == MessageKind::check ? "check" : "assertion",
                " failed: ", message.condition, text.empty() ? "" : ": ", text);
}

void deliver_log(const Bundle& bundle, std::span<const uint32_t> log, bool overflowed, TicPrintCallback print,
                 void* user) {
  while (!log.empty() && log[0] < bundle.messages.size()) {
    const Message& message = bundle.messages[log[0]];
    if (message.is_fault() || message.value_words >= log.size()) break;
    print(user, format_message(message, std::as_bytes(log.subspan(1)).data()).c_str());
    log = log.subspan(1 + message.value_words);
  }
  if (overflowed || !log.empty())
    print(user, "note: some output was dropped, because the print log was full");
}

void print_to_log(void*, const char* line) { log(TIC_LOG_PRINT, line); }

}  // namespace tic::rt

#include "cli/commands/settings.h"

#include <cstring>

#include "cli/data/bundle.h"

namespace tic::cli {
namespace {

Scalar scalar_of(const TicSettingValue& value) { return scalar_named(tic_scalar_name(value.scalar)); }

TicSettingValue parse_setting(const TicSetting& setting, const std::string& text) {
  TicSettingValue value{setting.name, setting.type->scalar};
  const Scalar scalar = scalar_of(value);
  std::byte bytes[sizeof(uint64_t)] = {};
  in_context(concat("setting '", setting.name, "'"), [&] { parse_scalar(scalar, text, bytes); });
  const Number number = load_scalar(scalar, bytes);
  if (scalar.kind == Scalar::Kind::real)
    value.real = static_cast<double>(number);
  else
    value.integer =
        number < 0 ? static_cast<int64_t>(number) : static_cast<int64_t>(static_cast<uint64_t>(number));
  return value;
}

}  // namespace

std::vector<TicSettingValue> parse_settings(const runtime::Bundle& bundle,
                                            const std::vector<Assignment>& words) {
  std::vector<TicSettingValue> values;
  values.reserve(words.size());
  for (const auto& [name, text] : words)
    values.push_back(parse_setting(*value_of(bundle.find_setting(name)), text));
  return values;
}

runtime::Bundle with_settings(const runtime::Bundle& bundle, const std::vector<Assignment>& words) {
  return value_of(bundle.with_settings(parse_settings(bundle, words)));
}

std::string format_setting(const TicSettingValue& value) {
  const Scalar scalar = scalar_of(value);
  std::byte bytes[sizeof(uint64_t)] = {};
  if (scalar.kind == Scalar::Kind::real)
    store_scalar(scalar, value.real, bytes);
  else
    std::memcpy(bytes, &value.integer, sizeof bytes);
  return format_scalar(scalar, bytes);
}

}  // namespace tic::cli

#include "bundle/settings.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "bundle/manifest.h"

namespace tic::rt {
namespace {

bool is_signed(TicScalar scalar) { return scalar >= TIC_I8 && scalar <= TIC_I64; }
bool is_unsigned(TicScalar scalar) { return scalar >= TIC_U8 && scalar <= TIC_U64; }
bool is_real(TicScalar scalar) { return scalar >= TIC_F16 && scalar <= TIC_F64; }
size_t spare_bits(TicScalar scalar) { return 64 - 8 * scalar_size(scalar); }

std::string describe(const TicSettingValue& value) {
  if (value.scalar == TIC_BOOL) return value.integer != 0 ? "true" : "false";
  if (value.scalar == TIC_U64) return concat(static_cast<uint64_t>(value.integer));
  if (!is_real(value.scalar)) return concat(value.integer);
  char text[32];
  return {text, value.scalar == TIC_F64
                    ? std::to_chars(text, std::end(text), value.real).ptr
                    : std::to_chars(text, std::end(text), static_cast<float>(value.real)).ptr};
}

uint64_t bits_of(const TicSetting& setting, const TicSettingValue& value) {
  const TicScalar scalar = setting.type->scalar;
  const auto refuse = [&](const char* problem) {
    fail(TIC_INVALID_ARGUMENT, "setting '", setting.name, "' has type ", setting.type->name,
         ", so it cannot be ", describe(value), problem);
  };
  if (scalar_size(value.scalar) == 0)
    fail(TIC_INVALID_ARGUMENT, "the value for setting '", setting.name, "' has no type; set its 'scalar'");
  if (is_real(value.scalar) ? value.integer != 0 : value.real != 0)
    fail(TIC_INVALID_ARGUMENT, "the value for setting '", setting.name, "' has type ",
         scalar_name(value.scalar), ", so it belongs in '", is_real(value.scalar) ? "real" : "integer", "'");
  if ((value.scalar == TIC_BOOL) != (scalar == TIC_BOOL)) refuse("");
  if (scalar == TIC_BOOL) return value.integer != 0;
  if (is_real(scalar)) {
    const double real = is_real(value.scalar)     ? value.real
                        : value.scalar == TIC_U64 ? static_cast<double>(static_cast<uint64_t>(value.integer))
                                                  : static_cast<double>(value.integer);
    if (scalar == TIC_F64) return std::bit_cast<uint64_t>(real);
    const auto rounded = static_cast<float>(real);
    if (std::isinf(rounded) && !std::isinf(real)) refuse(", which is out of its range");
    return std::bit_cast<uint32_t>(rounded);
  }
  if (is_real(value.scalar)) refuse(", a floating-point number");
  const uint64_t bits = static_cast<uint64_t>(value.integer) << spare_bits(scalar) >> spare_bits(scalar);
  const bool keeps_sign = value.integer >= 0 || (value.scalar == TIC_U64) == (scalar == TIC_U64);
  if (value_of(setting, bits).integer != value.integer || !keeps_sign) refuse(", which is out of its range");
  return bits;
}

}  // namespace

TicSettingValue value_of(const TicSetting& setting, uint64_t bits) {
  TicSettingValue value{setting.name, setting.type->scalar};
  if (value.scalar == TIC_F32) value.real = std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (value.scalar == TIC_F64) value.real = std::bit_cast<double>(bits);
  if (value.scalar == TIC_BOOL || is_unsigned(value.scalar)) value.integer = static_cast<int64_t>(bits);
  if (is_signed(value.scalar))
    value.integer = static_cast<int64_t>(bits << spare_bits(value.scalar)) >> spare_bits(value.scalar);
  return value;
}

void give_setting(const Bundle& bundle, const TicSettingValue& value, Settings& settings) {
  if (!value.name) fail(TIC_INVALID_ARGUMENT, "the name of a setting is null");
  const TicSetting& setting = find_setting(bundle, value.name);
  settings.bits[setting.index] = bits_of(setting, value);
  settings.is_given[setting.index] = 1;
}

std::string describe_settings(const Bundle& bundle, const Settings& settings,
                              std::span<const uint32_t> which) {
  std::string text;
  for (const TicSetting* setting : std::span(bundle.settings, bundle.setting_count)) {
    if (std::ranges::find(which, setting->index) == which.end()) continue;
    text += concat(text.empty() ? "'" : ", '", setting->name,
                   "' = ", describe(value_of(*setting, settings.bits[setting->index])));
  }
  return text;
}

std::string blame_settings(const Bundle& bundle, const Target* target) {
  const Bundle& loaded = bundle.as_loaded();
  std::vector<uint32_t> shaping, changed;
  const auto add = [&](const Sizes& sizes) {
    for (const uint32_t setting : sizes.plan.inputs_of(sizes.used, Formula::Kind::setting)) {
      shaping.push_back(setting);
      if (bundle.values.bits[setting] != loaded.values.bits[setting]) changed.push_back(setting);
    }
  };
  add(loaded.sizes);
  if (target) add(target->sizes);
  if (shaping.empty()) return "";
  return concat(" (with ", describe_settings(bundle, bundle.values, changed.empty() ? shaping : changed),
                ")");
}

std::vector<uint64_t> compute_sizes(const Bundle& bundle, const Formulas& plan, const Settings& settings,
                                    TicStatus status) {
  std::vector<uint64_t> values(plan.registers);
  if (const Formula* failed = plan.run({settings.bits}, values.data())) {
    const std::vector<uint32_t> causes =
        plan.inputs_of(std::span(failed->from).first(1), Formula::Kind::setting);
    fail(status, "'", bundle.name, "' cannot have ",
         causes.empty() ? "its sizes" : describe_settings(bundle, settings, causes), ": ",
         plan.texts[failed->immediate]);
  }
  return values;
}

std::shared_ptr<const Bundle> with_settings(const std::shared_ptr<const Bundle>& bundle, Settings settings,
                                            const char* only_target) {
  if (bundle->setting_count == 0) return bundle;
  const Bundle& loaded = bundle->as_loaded();
  auto sized = std::make_shared<Bundle>();
  static_cast<TicBundleInfo&>(*sized) = loaded;
  sized->messages = loaded.messages;
  sized->loaded = bundle->loaded ? bundle->loaded : bundle;
  sized->values = std::move(settings);
  read_sized_parts(*loaded.manifest, *sized, only_target);
  return sized;
}

}  // namespace tic::rt

// How a host gives a setting another value than its default. A setting is a plain variable here, and fields
// are made as the program starts, so the value is stored before any other initialiser runs.
#pragma once

#include <tic/lang.h>

namespace tic::detail::serial {

template <class T, class Value>
bool fits(Value value) {
  if constexpr (is_float<T>)
    return true;
  else if constexpr (__is_enum(T))
    return fits<__underlying_type(T)>(value);
  else
    return Value(T(value)) == value && is_negative(T(value)) == is_negative(value);
}

template <class T>
class GivenSetting {
 public:
  template <class Value>
  GivenSetting(const char* name, T& setting, Value given) : name(name), setting(setting), value(T(given)) {
    static_assert(is_float<T> || !is_float<Value>, "this setting takes an integer");
    auto number = as_number(given);
    char text[48];
    if constexpr (is_float<Value>)
      snprintf(text, sizeof text, " = %g", double(number));
    else if (is_negative(number))
      snprintf(text, sizeof text, " = %lld", static_cast<long long>(number));
    else
      snprintf(text, sizeof text, " = %llu", static_cast<unsigned long long>(number));
    given_settings.append(given_settings.size == 0 ? "" : ", ");
    given_settings.append(name);
    given_settings.append(text);
    if (!fits<T>(number)) stop_at("' cannot hold the value that it is given");
    setting = value;
  }

  // A struct that is made at run time, as one with fields is, sets its members to their defaults again.
  bool was_kept() const {
    if (__builtin_memcmp(&setting, &value, sizeof value) != 0)
      stop_at("' is in a struct with fields, so native mode cannot give it a value; change its default");
    return true;
  }

 private:
  [[noreturn]] void stop_at(const char* fault) const {
    Buffer message;
    message.append("the setting '");
    message.append(name);
    message.append(fault);
    stop_with_settings(message.text());
  }

  const char* name;
  T& setting;
  T value;
};

}  // namespace tic::detail::serial

// At namespace scope, after the .tk file. The value may be any expression that needs no other global.
#define TIC_SETTING(name, ...) TIC_NUMBERED_SETTING(__COUNTER__, name, __VA_ARGS__)
#define TIC_NUMBERED_SETTING(number, ...) TIC_GIVE_SETTING(number, __VA_ARGS__)
#define TIC_GIVE_SETTING(number, name, ...)                                                          \
  [[gnu::init_priority(101)]] static const ::tic::detail::serial::GivenSetting<decltype(auto(name))> \
      tic_given_##number(#name, name, __VA_ARGS__);                                                  \
  [[maybe_unused]] static const bool tic_kept_##number = tic_given_##number.was_kept()

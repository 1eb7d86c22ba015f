// The C ABI's calls for settings.
#include "bundle/settings.h"

#include "api/handles.h"
#include "instance/reload/reload.h"

using namespace tic::rt;

Settings tic::rt::changed_settings(const Bundle& bundle, Settings settings, const TicSettingValue* values,
                                   size_t count) {
  for (size_t i = 0; i < count; ++i) give_setting(bundle, required(values, "settings")[i], settings);
  return settings;
}

TicStatus tic_bundle_with_settings(const TicBundle* bundle, const TicSettingValue* settings, size_t count,
                                   TicBundle** result) {
  return guarded([&] {
    TicBundle*& made = output(result, "result");
    const std::shared_ptr<const Bundle>& source = required(bundle, "bundle")->bundle;
    made = new TicBundle{with_settings(source, changed_settings(*source, source->values, settings, count))};
  });
}

TicStatus tic_bundle_find_setting(const TicBundle* bundle, const char* name, const TicSetting** setting) {
  return guarded([&] {
    const TicSetting*& result = output(setting, "setting");
    result = &find_setting(*required(bundle, "bundle")->bundle, required(name, "name"));
  });
}

const TicBundleInfo* tic_instance_info(const TicInstance* instance) {
  return instance ? instance->info.get() : nullptr;
}

TicStatus tic_instance_setting(const TicInstance* instance, const char* name, TicSettingValue* value) {
  return guarded([&] {
    TicSettingValue& result = output(value, "value");
    const size_t index = find_setting(instance_of(instance).bundle(), required(name, "name")).index;
    result = instance->info->settings[index]->value;
  });
}

TicStatus tic_instance_resize(TicInstance* instance, const TicSettingValue* settings, size_t count) {
  return guarded([&] {
    Instance& current = instance_of(instance);
    instance->go_on_with(
        resize(current, changed_settings(current.bundle(), current.settings(), settings, count)));
  });
}

#include "instance/handle.h"

#include "bundle/settings.h"

namespace tic::rt {

InstanceInfo::InstanceInfo(const Instance& instance) : TicBundleInfo(instance.bundle()) {
  targets = targets_.make(target_count = 1);
  if (setting_count > 0) {
    settings = settings_.make(setting_count);
    nodes = nodes_.make(node_count);
    fields = fields_.make(field_count);
  }
  show(instance);
}

void InstanceInfo::show(const Instance& instance) noexcept {
  const Bundle& bundle = instance.bundle();
  // The lists in the instance's own target go with it at a resize.
  targets_.items[0] = static_cast<const TicTarget&>(find_target(bundle.as_loaded(), instance.target().name));
  targets_.items[0].memory = instance.target().memory;
  if (setting_count == 0) return;
  for (size_t i = 0; i < setting_count; ++i) {
    TicSetting& setting = settings_.items[i] = *bundle.settings[i];
    setting.value = value_of(setting, instance.settings().bits[i]);
  }
  for (size_t i = 0; i < node_count; ++i) {
    TicNode& node = nodes_.items[i] = *bundle.nodes[i];
    if (node.parent) node.parent = nodes[node.parent->index];
  }
  for (size_t i = 0; i < field_count; ++i) {
    TicField& field = fields_.items[i] = *bundle.fields[i];
    if (field.node) field.node = nodes[field.node->index];
  }
}

}  // namespace tic::rt

TicInstance::TicInstance(std::shared_ptr<const tic::rt::Bundle> bundle,
                         std::unique_ptr<tic::rt::Instance> first)
    : bundle(std::move(bundle)),
      current(std::move(first)),
      info(std::make_unique<tic::rt::InstanceInfo>(*current)) {}

void TicInstance::go_on_with(std::unique_ptr<tic::rt::Instance> next) noexcept {
  if (next) current = std::move(next);
  info->show(*current);
}

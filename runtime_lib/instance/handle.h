// What a caller holds of an instance. A resize, a load or a reload may put another instance behind it.
#pragma once

#include "instance/instance.h"

namespace tic::rt {

// An instance's reflection, which stays in its place when the instance is resized.
class InstanceInfo : public TicBundleInfo {
 public:
  explicit InstanceInfo(const Instance& instance);
  InstanceInfo(const InstanceInfo&) = delete;

  // `instance` is of the same bundle, with any settings.
  void show(const Instance& instance) noexcept;

 private:
  template <class T>
  struct Copies {
    const T* const* make(size_t count) {
      items = std::make_unique<T[]>(count);
      pointers = std::make_unique<const T*[]>(count);
      for (size_t i = 0; i < count; ++i) pointers[i] = &items[i];
      return pointers.get();
    }

    std::unique_ptr<T[]> items;
    std::unique_ptr<const T*[]> pointers;
  };

  Copies<TicTarget> targets_;
  Copies<TicSetting> settings_;
  Copies<TicNode> nodes_;
  Copies<TicField> fields_;
};

}  // namespace tic::rt

struct TicInstance {
  TicInstance(std::shared_ptr<const tic::rt::Bundle> bundle, std::unique_ptr<tic::rt::Instance> first);

  // After the settings have changed. `next` is null if the instance took them itself.
  void go_on_with(std::unique_ptr<tic::rt::Instance> next) noexcept;

  // As the caller gave it, whose reflection must last even if `current` has other settings.
  std::shared_ptr<const tic::rt::Bundle> bundle;
  std::unique_ptr<tic::rt::Instance> current;
  std::unique_ptr<tic::rt::InstanceInfo> info;
};

#include "bundle/capabilities.h"

#include <algorithm>

#include "error.h"

namespace tic::rt {
namespace {

struct Capability {
  std::string_view name, remedy;
};

constexpr Capability capabilities[] = {{"float64", "use float in place of double, or choose another device"},
                                       {"int64", "use 32-bit integers, or choose another device"},
                                       {"int64_atomics", "use 32-bit integers, or choose another device"},
                                       {"float_atomics", "build without --enable for it"},
                                       {"subgroups", "build without --enable for it"},
                                       {"narrow_storage", "build without --enable for it"}};

constexpr const char* later_release = "; use a runtime of the compiler's release";

bool has_capability(const TicDeviceInfo& device, std::string_view name) {
  return std::ranges::count(std::span(device.capabilities, device.capability_count), name) != 0;
}

// A fault that this release does not know may be in any driver.
bool may_have_fault(const TicDeviceInfo& device, std::string_view fault) {
  return fault != "software_driver" || device.is_software;
}

bool suits(const Variant& variant, const TicDeviceInfo& device) {
  for (const char* name : variant.capabilities)
    if (!has_capability(device, name)) return false;
  return std::ranges::none_of(variant.unless,
                              [&](const char* fault) { return may_have_fault(device, fault); });
}

}  // namespace

bool is_known_capability(std::string_view name) {
  return std::ranges::count(capabilities, name, &Capability::name) != 0;
}

std::string find_obstacle(const KernelCode& code, const Target& target, const TicDeviceInfo& device) {
  for (const std::string_view name : std::span(code.capabilities, code.capability_count)) {
    const Capability* known = std::ranges::find(capabilities, name, &Capability::name);
    if (known == std::end(capabilities))
      return concat("this runtime lacks the capability '", name, "'", later_release);
    if (!has_capability(device, name))
      return concat("the device lacks the capability '", name, "'; ", known->remedy);
  }
  for (const size_t task : code.tasks) {
    if (const char* kind = target.tasks[task].unknown_binding)
      return concat("this runtime has no binding of the kind '", kind, "'", later_release);
  }
  return code.packed ? find_obstacle(*code.packed, target, device) : "";
}

std::unique_ptr<const Target> choose_variants(const Target& target, const TicDeviceInfo& device) {
  if (std::ranges::all_of(target.tasks, [](const Task& task) { return task.variants.empty(); }))
    return nullptr;
  auto chosen = std::make_unique<Target>(target);
  for (Task& task : chosen->tasks) {
    const auto variant =
        std::ranges::find_if(task.variants, [&](const Variant& each) { return suits(each, device); });
    if (variant == task.variants.end()) continue;
    task.code = variant->code;
    task.entry = variant->entry;
  }
  return chosen;
}

}  // namespace tic::rt

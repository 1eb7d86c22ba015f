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
                                       {"narrow_storage", "build without --enable for it"},
                                       {"half_arithmetic", "choose another device"},
                                       {"narrow_arithmetic", "choose another device"}};

constexpr const char* later_release = "; use a runtime of the compiler's release";

bool has_capability(const TicDeviceInfo& device, std::string_view name) {
  return std::ranges::count(std::span(device.capabilities, device.capability_count), name) != 0;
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

}  // namespace tic::rt

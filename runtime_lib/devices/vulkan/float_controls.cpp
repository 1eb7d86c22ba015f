#include "devices/vulkan/float_controls.h"

#include <cstring>

namespace tic::rt::vulkan {
namespace {

using Words = std::vector<uint32_t>;

// SPIR-V's numbers.
constexpr size_t header_words = 5;
constexpr uint32_t op_extension = 10, op_entry_point = 15, op_execution_mode = 16, op_capability = 17;

struct Control {
  uint32_t capability, mode;
  bool for_float, for_double;
  VkShaderFloatControlsIndependence independence;
};

void append(Words& words, uint32_t op, const Words& operands) {
  words.push_back(static_cast<uint32_t>(operands.size() + 1) << 16 | op);
  words.insert(words.end(), operands.begin(), operands.end());
}

Words extension_name() {
  constexpr char name[] = "SPV_KHR_float_controls";
  Words words((sizeof name + 3) / 4);
  std::memcpy(words.data(), name, sizeof name);
  return words;
}

}  // namespace

void declare_float_controls(Words& module, const VkPhysicalDeviceFloatControlsProperties& device,
                            bool fast_math) {
  const Control rounding_rte{4467, 4462, device.shaderRoundingModeRTEFloat32 != VK_FALSE,
                             device.shaderRoundingModeRTEFloat64 != VK_FALSE,
                             device.roundingModeIndependence};
  const Control denorm_preserve{4464, 4459, device.shaderDenormPreserveFloat32 != VK_FALSE,
                                device.shaderDenormPreserveFloat64 != VK_FALSE,
                                device.denormBehaviorIndependence};
  const Control signed_zero_inf_nan_preserve{
      4466, 4461, device.shaderSignedZeroInfNanPreserveFloat32 != VK_FALSE,
      device.shaderSignedZeroInfNanPreserveFloat64 != VK_FALSE, VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL};
  std::vector<Control> wanted{rounding_rte};
  if (!fast_math) wanted.insert(wanted.end(), {denorm_preserve, signed_zero_inf_nan_preserve});

  // Capabilities come first and extensions next. Execution modes follow the entry point.
  size_t capabilities_end = header_words, entry_point = 0, entry_point_end = 0;
  for (size_t at = header_words; at < module.size() && entry_point == 0; at += module[at] >> 16) {
    const size_t length = module[at] >> 16, op = module[at] & 0xffff;
    if (length == 0 || length > module.size() - at) return;
    if (op == op_capability) capabilities_end = at + length;
    if (op == op_entry_point && length > 2) {
      entry_point = at;
      entry_point_end = at + length;
    }
  }
  if (entry_point == 0) return;

  Words declarations, modes;
  for (const Control& control : wanted) {
    const bool ties_widths = control.independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
    if (ties_widths ? !(control.for_float && control.for_double) : !control.for_float && !control.for_double)
      continue;
    append(declarations, op_capability, {control.capability});
    if (control.for_float) append(modes, op_execution_mode, {module[entry_point + 2], control.mode, 32});
    if (control.for_double) append(modes, op_execution_mode, {module[entry_point + 2], control.mode, 64});
  }
  if (modes.empty()) return;
  append(declarations, op_extension, extension_name());
  module.insert(module.begin() + static_cast<ptrdiff_t>(entry_point_end), modes.begin(), modes.end());
  module.insert(module.begin() + static_cast<ptrdiff_t>(capabilities_end), declarations.begin(),
                declarations.end());
}

}  // namespace tic::rt::vulkan

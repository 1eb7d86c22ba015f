// Has the first Vulkan device compile a shader, and prints the machine code that its driver made. Mesa's
// Radeon driver does that with no GPU under RADV_FORCE_FAMILY.
#include <cstdio>
#include <exception>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#define VULKAN_HPP_DISPATCH_LOADER_DYNAMIC 1
#include <vulkan/vulkan.hpp>

VULKAN_HPP_DEFAULT_DISPATCH_LOADER_DYNAMIC_STORAGE

namespace {

constexpr uint32_t most_bindings = 16, most_push_bytes = 128;

vk::UniqueDevice create_device(vk::PhysicalDevice physical) {
  auto features = physical.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan11Features,
                                        vk::PhysicalDeviceVulkan12Features,
                                        vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR>();
  features.get<vk::PhysicalDeviceFeatures2>().features.robustBufferAccess = VK_FALSE;
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, 0, 1, &priority);
  const char* extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  return physical.createDeviceUnique(
      vk::DeviceCreateInfo({}, queue, {}, extension, nullptr, &features.get<vk::PhysicalDeviceFeatures2>()));
}

// The first bindings are of the named kinds, and the rest are buffers.
vk::UniqueDescriptorSetLayout create_set_layout(vk::Device device, std::span<char*> kinds) {
  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  bindings.reserve(most_bindings);
  for (uint32_t k = 0; k < most_bindings; ++k) {
    const std::string_view kind = k < kinds.size() ? kinds[k] : "buffer";
    const auto type = kind == "sampler" ? vk::DescriptorType::eCombinedImageSampler
                      : kind == "image" ? vk::DescriptorType::eStorageImage
                                        : vk::DescriptorType::eStorageBuffer;
    bindings.emplace_back(k, type, 1, vk::ShaderStageFlagBits::eCompute);
  }
  return device.createDescriptorSetLayoutUnique({{}, bindings});
}

std::string machine_code(vk::Device device, vk::PipelineLayout layout, const char* path) {
  std::vector<uint32_t> words(std::filesystem::file_size(path) / sizeof(uint32_t));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(words.data()),
            static_cast<std::streamsize>(words.size() * sizeof(uint32_t)));
  const auto module = device.createShaderModuleUnique({{}, words});
  const vk::ComputePipelineCreateInfo info(vk::PipelineCreateFlagBits::eCaptureInternalRepresentationsKHR,
                                           {{}, vk::ShaderStageFlagBits::eCompute, *module, "main"}, layout);
  const auto pipeline = device.createComputePipelineUnique({}, info).value;
  const vk::PipelineExecutableInfoKHR executable(*pipeline, 0);
  auto forms = device.getPipelineExecutableInternalRepresentationsKHR(executable);
  if (forms.empty()) throw std::runtime_error("the driver does not show its code");
  std::string text(forms.back().dataSize, '\0');
  forms.back().pData = text.data();
  auto count = static_cast<uint32_t>(forms.size());
  if (device.getPipelineExecutableInternalRepresentationsKHR(&executable, &count, forms.data()) !=
      vk::Result::eSuccess)
    throw std::runtime_error("the driver's code is incomplete");
  return text;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: tic-driver-code FILE.spv [buffer|sampler|image]...\n", stderr);
    return 2;
  }
  try {
    VULKAN_HPP_DEFAULT_DISPATCHER.init(vkGetInstanceProcAddr);
    const vk::ApplicationInfo application(nullptr, 0, nullptr, 0, VK_API_VERSION_1_2);
    const auto instance = vk::createInstanceUnique({{}, &application});
    VULKAN_HPP_DEFAULT_DISPATCHER.init(*instance);
    const auto device = create_device(instance->enumeratePhysicalDevices().at(0));
    const auto set = create_set_layout(*device, std::span(argv + 2, argv + argc));
    const vk::PushConstantRange push(vk::ShaderStageFlagBits::eCompute, 0, most_push_bytes);
    const auto layout = device->createPipelineLayoutUnique({{}, *set, push});
    std::puts(machine_code(*device, *layout, argv[1]).c_str());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tic-driver-code: error: %s\n", error.what());
    return 1;
  }
}

// Has the first Vulkan device compile some of tic's shaders, and prints the sum of their instructions as its
// driver counts them. Mesa's Radeon driver does that with no GPU under RADV_FORCE_FAMILY.
#include <cstdio>
#include <exception>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <vector>

#define VULKAN_HPP_DISPATCH_LOADER_DYNAMIC 1
#include <vulkan/vulkan.hpp>

VULKAN_HPP_DEFAULT_DISPATCH_LOADER_DYNAMIC_STORAGE

namespace {

constexpr uint32_t most_bindings = 16, most_push_bytes = 128;

vk::UniqueDevice create_device(vk::PhysicalDevice physical) {
  auto features = physical.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan12Features,
                                        vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR>();
  features.get<vk::PhysicalDeviceFeatures2>().features.robustBufferAccess = VK_FALSE;
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, 0, 1, &priority);
  const char* extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  return physical.createDeviceUnique(
      vk::DeviceCreateInfo({}, queue, {}, extension, nullptr, &features.get<vk::PhysicalDeviceFeatures2>()));
}

uint64_t count_in(vk::Device device, vk::PipelineLayout layout, const char* path, const char* entry) {
  std::vector<uint32_t> words(std::filesystem::file_size(path) / sizeof(uint32_t));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(words.data()),
            static_cast<std::streamsize>(words.size() * sizeof(uint32_t)));
  const auto module = device.createShaderModuleUnique({{}, words});
  const vk::ComputePipelineCreateInfo info(vk::PipelineCreateFlagBits::eCaptureStatisticsKHR,
                                           {{}, vk::ShaderStageFlagBits::eCompute, *module, entry}, layout);
  const auto pipeline = device.createComputePipelineUnique({}, info).value;
  for (const auto& statistic : device.getPipelineExecutableStatisticsKHR({*pipeline, 0}))
    if (std::string_view(statistic.name.data()) == "Instructions") return statistic.value.u64;
  throw std::runtime_error("the driver does not count instructions");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3 || argc % 2 == 0) {
    std::fputs("usage: tic-count-instructions (FILE.spv ENTRY)...\n", stderr);
    return 2;
  }
  try {
    VULKAN_HPP_DEFAULT_DISPATCHER.init(vkGetInstanceProcAddr);
    const vk::ApplicationInfo application(nullptr, 0, nullptr, 0, VK_API_VERSION_1_2);
    const auto instance = vk::createInstanceUnique({{}, &application});
    VULKAN_HPP_DEFAULT_DISPATCHER.init(*instance);
    const auto device = create_device(instance->enumeratePhysicalDevices().at(0));
    std::vector<vk::DescriptorSetLayoutBinding> bindings;
    bindings.reserve(most_bindings);
    for (uint32_t k = 0; k < most_bindings; ++k)
      bindings.emplace_back(k, vk::DescriptorType::eStorageBuffer, 1, vk::ShaderStageFlagBits::eCompute);
    const auto set = device->createDescriptorSetLayoutUnique({{}, bindings});
    const vk::PushConstantRange push(vk::ShaderStageFlagBits::eCompute, 0, most_push_bytes);
    const auto layout = device->createPipelineLayoutUnique({{}, *set, push});
    uint64_t total = 0;
    for (int k = 1; k < argc; k += 2) total += count_in(*device, *layout, argv[k], argv[k + 1]);
    std::puts(std::to_string(total).c_str());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tic-count-instructions: error: %s\n", error.what());
    return 1;
  }
}

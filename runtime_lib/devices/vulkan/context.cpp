#include "devices/vulkan/context.h"

#include <algorithm>

#include "devices/device_choice.h"
#include "devices/vulkan/physical_device.h"
#include "error.h"

namespace tic::rt::vulkan {
namespace {

constexpr uint32_t api_version = VK_API_VERSION_1_1;

[[noreturn]] void fail_without_driver() {
  fail(
      TIC_NO_DEVICE,
      "no Vulkan 1.1 device was found; install a driver (on Debian, mesa-vulkan-drivers has a software one)");
}

bool offers(PFN_vkGetInstanceProcAddr find, std::string_view name) {
  const auto list = reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
      find(nullptr, "vkEnumerateInstanceExtensionProperties"));
  uint32_t count = 0;
  if (!list || list(nullptr, &count, nullptr) != VK_SUCCESS) return false;
  std::vector<VkExtensionProperties> extensions(count);
  list(nullptr, &count, extensions.data());
  return std::ranges::any_of(
      extensions, [&](const VkExtensionProperties& extension) { return extension.extensionName == name; });
}

void create_instance(Context& context) {
  const PFN_vkGetInstanceProcAddr find = open_loader();
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"));
  if (!create) fail_without_driver();
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "tic", .apiVersion = api_version};
  const bool has_debug_utils = offers(find, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  // The loader lists MoltenVK only to those who ask.
  const bool lists_all = offers(find, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  std::vector<const char*> extensions;
  if (has_debug_utils) extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  if (lists_all) extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  const VkInstanceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .flags = lists_all ? VkInstanceCreateFlags{VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR} : 0,
      .pApplicationInfo = &application,
      .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
      .ppEnabledExtensionNames = extensions.data()};
  VkInstance instance = VK_NULL_HANDLE;
  const VkResult result = create(&info, nullptr, &instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER || result == VK_ERROR_INITIALIZATION_FAILED)
    fail_without_driver();
  check(result, "start");
  context.instance = instance;
  context.load_instance(find, instance, has_debug_utils);
}

struct Candidate {
  VkPhysicalDevice handle;
  VkPhysicalDeviceProperties properties;
  std::vector<uint32_t> compute_families;
};

std::vector<uint32_t> compute_families(const Context& context, VkPhysicalDevice device) {
  uint32_t count = 0;
  context.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  context.vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  std::vector<uint32_t> found;
  for (uint32_t i = 0; i < count; ++i) {
    if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) found.push_back(i);
  }
  return found;
}

std::vector<Candidate> list_devices(const Context& context) {
  uint32_t count = 0;
  const VkResult result = context.vkEnumeratePhysicalDevices(context.instance, &count, nullptr);
  // The loader's answer when drivers are installed but none finds its hardware.
  if (result == VK_ERROR_INITIALIZATION_FAILED) fail_without_driver();
  check(result, "list its devices");
  if (count == 0) fail_without_driver();
  std::vector<VkPhysicalDevice> handles(count);
  check(context.vkEnumeratePhysicalDevices(context.instance, &count, handles.data()), "list its devices");
  std::vector<Candidate> candidates(count);
  for (uint32_t i = 0; i < count; ++i) {
    candidates[i] = {handles[i], {}, compute_families(context, handles[i])};
    context.vkGetPhysicalDeviceProperties(handles[i], &candidates[i].properties);
  }
  return candidates;
}

// Higher is better.
int preference(const Candidate& candidate) {
  switch (candidate.properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 1;
    default: return 2;
  }
}

Candidate choose(const std::vector<Candidate>& candidates, const char* select) {
  std::vector<DeviceCandidate> choices;
  for (const Candidate& candidate : candidates) {
    const bool usable = !candidate.compute_families.empty() && candidate.properties.apiVersion >= api_version;
    choices.push_back({candidate.properties.deviceName, preference(candidate),
                       usable ? "" : "lacks Vulkan 1.1 or a compute queue; update its driver"});
  }
  return candidates[choose_device(choices, "Vulkan", select)];
}

// Bundles come later, so this enables each feature that a bundle can ask for and the device has.
void create_device(Context& context, VkPhysicalDevice physical) {
  const Features features(context, physical);
  context.capabilities = features.capabilities;
  read_float_controls(context, physical);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = context.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = features.chain,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(features.extensions.size()),
                                .ppEnabledExtensionNames = features.extensions.data(),
                                .pEnabledFeatures = &features.core};
  VkDevice device = VK_NULL_HANDLE;
  check(context.vkCreateDevice(physical, &info, nullptr, &device), "create a device");
  context.device = device;
  context.load_device(device);
  context.vkGetDeviceQueue(device, context.queue_family, 0, &context.queue.handle);
}

}  // namespace

Context::~Context() {
  if (is_adopted()) return;
  if (device && vkDestroyDevice) vkDestroyDevice(device, nullptr);
  if (instance && vkDestroyInstance) vkDestroyInstance(instance, nullptr);
}

void Context::set_name(VkObjectType type, const void* handle, const std::string& name) const {
  const VkDebugUtilsObjectNameInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                           .objectType = type,
                                           .objectHandle = reinterpret_cast<uintptr_t>(handle),
                                           .pObjectName = name.c_str()};
  if (vkSetDebugUtilsObjectNameEXT) vkSetDebugUtilsObjectNameEXT(device, &info);
}

std::shared_ptr<Context> adopt_context(const TicVulkanDeviceDesc& desc) {
  auto context = std::make_shared<Context>();
  context->callers = desc;
  context->instance = desc.instance;
  context->device = desc.device;
  context->queue.handle = desc.queue;
  context->queue_family = desc.queue_family;
  context->load_instance(desc.get_instance_proc_addr ? desc.get_instance_proc_addr : open_loader(),
                         desc.instance, desc.debug_utils);
  context->vkGetPhysicalDeviceProperties(desc.physical_device, &context->properties);
  if (context->properties.apiVersion < api_version)
    fail(TIC_NO_DEVICE, "'", context->properties.deviceName, "' lacks Vulkan 1.1; update its driver");
  if (std::ranges::count(compute_families(*context, desc.physical_device), desc.queue_family) == 0)
    fail(TIC_INVALID_ARGUMENT, "queue family ", desc.queue_family, " cannot compute");
  read_properties(*context, desc.physical_device);
  if (desc.float_controls) read_float_controls(*context, desc.physical_device);
  context->load_device(desc.device);
  // What the physical device lacks cannot have been enabled, and subgroups need no enabling.
  context->capabilities = Features(*context, desc.physical_device).capabilities;
  std::erase_if(context->capabilities, [&](std::string_view capability) {
    return capability != "subgroups" && !(desc.features->*feature_for(capability));
  });
  return context;
}

size_t count_physical_devices() {
  Context context;
  create_instance(context);
  return list_devices(context).size();
}

std::shared_ptr<Context> create_context(const TicDeviceDesc& desc) {
  auto context = std::make_shared<Context>();
  create_instance(*context);
  const Candidate chosen = choose(list_devices(*context), desc.select);
  context->queue_family = chosen.compute_families.front();
  context->properties = chosen.properties;
  read_properties(*context, chosen.handle);
  if (desc.minimum_limits) lower_to_minimum(context->limits);
  create_device(*context, chosen.handle);
  return context;
}

}  // namespace tic::rt::vulkan

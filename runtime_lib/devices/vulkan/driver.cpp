#include "devices/vulkan/driver.h"

#include "error.h"
#include "system/system.h"

namespace tic::rt::vulkan {
namespace {

template <class Function>
void assign(Function& function, PFN_vkVoidFunction address, const char* name) {
  if (!address)
    fail(TIC_NO_DEVICE, "the Vulkan driver lacks ", name,
         "; tic needs Vulkan 1.1, and VK_EXT_debug_utils if it is told of that");
  function = reinterpret_cast<Function>(address);
}

}  // namespace

void Functions::load_instance(PFN_vkGetInstanceProcAddr find, VkInstance instance, bool has_debug_utils) {
#define TIC_LOAD(name) assign(name, find(instance, #name), #name);
  TIC_VULKAN_INSTANCE_FUNCTIONS(TIC_LOAD)
  if (!has_debug_utils) return;
  TIC_VULKAN_DEBUG_FUNCTIONS(TIC_LOAD)
#undef TIC_LOAD
}

void Functions::load_device(VkDevice device) {
#define TIC_LOAD(name) assign(name, vkGetDeviceProcAddr(device, #name), #name);
  TIC_VULKAN_DEVICE_FUNCTIONS(TIC_LOAD)
#undef TIC_LOAD
}

PFN_vkGetInstanceProcAddr open_loader() {
  auto [loader, error] =
      system::open_driver({"libvulkan.so.1", "vulkan-1.dll", "libvulkan.so", "libvulkan.1.dylib"});
  // An application may ship MoltenVK with no loader.
  if (!loader && system::name() == std::string_view("macos"))
    loader = system::open_driver({.on_macos = "libMoltenVK.dylib"}).handle;
  void* find = loader ? system::find_symbol(loader, "vkGetInstanceProcAddr") : nullptr;
  if (!find)
    fail(TIC_NO_DEVICE, "no Vulkan loader is installed (", error, "); on Debian, install libvulkan1");
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(find);
}

void check(VkResult result, const char* action) {
  if (result >= VK_SUCCESS) return;
  const std::string failure = concat("Vulkan could not ", action, ": ");
  switch (result) {
    case VK_ERROR_DEVICE_LOST: fail(TIC_DEVICE_LOST, failure, "the device was lost");
    case VK_ERROR_OUT_OF_HOST_MEMORY: fail(TIC_OUT_OF_MEMORY, failure, "out of host memory");
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: fail(TIC_OUT_OF_MEMORY, failure, "out of device memory");
    case VK_ERROR_TOO_MANY_OBJECTS: fail(TIC_OUT_OF_MEMORY, failure, "too many objects");
    case VK_ERROR_LAYER_NOT_PRESENT: fail(TIC_SYSTEM_ERROR, failure, "a requested layer is not installed");
    default: fail(TIC_SYSTEM_ERROR, failure, "VkResult ", static_cast<int>(result));
  }
}

}  // namespace tic::rt::vulkan

// A renderer that owns its device. Each frame records a particle kernel, then draws straight from its field.
// Usage: fountain PICTURE.ppm
#include <sparks.h>
#include <tic/vulkan.h>

#include <bit>
#include <cmath>

#include "point_renderer.h"

namespace {

namespace rt = tic::runtime;

constexpr uint64_t frame_count = 300, frames_in_flight = 3;
constexpr float dt = 1.0f / 60;

using ::require;

void require(const rt::Status& status) {
  if (status) return;
  std::fprintf(stderr, "error: %s\n", status.message().c_str());
  std::exit(EXIT_FAILURE);
}

template <class T>
T value_of(rt::Result<T> result) {
  require(result);
  return *std::move(result);
}

rt::Device adopt(const Gpu& gpu, const TicVulkanFeatures& features) {
  const TicVulkanDeviceDesc desc{.struct_size = sizeof desc,
                                 .instance = gpu.instance,
                                 .physical_device = gpu.physical_device,
                                 .device = gpu.device,
                                 .queue = gpu.queue,
                                 .queue_family = gpu.queue_family,
                                 .features = &features,
                                 .debug_utils = true,
                                 .float_controls = gpu.has_float_controls};
  TicDevice* device = nullptr;
  require(tic_vulkan_device_adopt(&desc, &device));
  return rt::Device(device);
}

}  // namespace

int main(int argc, char** argv) {
  const rt::Bundle bundle = value_of(sparks::load_bundle());
  TicVulkanFeatures needed{.struct_size = sizeof needed};
  require(tic_vulkan_features(bundle.get(), &needed));
  Gpu gpu({.shaderFloat64 = needed.shaderFloat64, .shaderInt64 = needed.shaderInt64});
  const PointRenderer renderer(
      gpu, {sizeof(sparks::Vertex), offsetof(sparks::Vertex, position), offsetof(sparks::Vertex, color)});

  auto effect = value_of(sparks::Instance::create(adopt(gpu, needed), bundle));
  require(effect.prepare());
  const TicFieldStorage* vertices = value_of(sparks::vertices.storage(effect));

  struct {
    VkCommandBuffer commands;
    VkFence finished;
  } slots[frames_in_flight];
  for (auto& [commands, finished] : slots) {
    commands = gpu.make_commands();
    finished = gpu.make(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  }

  for (uint64_t frame = 0; frame < frame_count; ++frame) {
    const auto [commands, finished] = slots[frame % frames_in_flight];
    if (frame >= frames_in_flight) {
      require(vkWaitForFences(gpu.device, 1, &finished, VK_TRUE, UINT64_MAX));
      require(vkResetFences(gpu.device, 1, &finished));
      require(tic_vulkan_retire(effect.get(), frame - frames_in_flight));
    }
    Gpu::begin(commands);

    require(tic_vulkan_begin(effect.get(), commands, frame));
    if (frame == 0) require(sparks::reset(effect));
    require(sparks::advance(effect, tic::vec2(0.2f * std::sin(static_cast<float>(frame) * dt), 0.75f), dt));
    require(tic_vulkan_end(effect.get()));

    renderer.draw(commands, std::bit_cast<VkBuffer>(vertices->buffer), vertices->offset,
                  sparks::vertices.count);
    gpu.submit(commands, finished);
  }
  require(vkDeviceWaitIdle(gpu.device));
  require(tic_vulkan_retire(effect.get(), frame_count));
  return renderer.save(argc > 1 ? argv[1] : "fountain.ppm") ? EXIT_SUCCESS : EXIT_FAILURE;
}

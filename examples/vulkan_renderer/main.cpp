// A renderer that owns its device. Each frame records a particle kernel, draws straight from its field,
// and records post-processing on its own images. The size changes twice, as a window's would.
// Usage: fountain PICTURE.ppm
#include <sparks.h>
#include <tic/vulkan.h>

#include <bit>
#include <cmath>
#include <memory>

#include "point_renderer.h"
#include "post_process.h"

namespace {

constexpr uint64_t frame_count = 300, frames_in_flight = 3;
constexpr float dt = 1.0f / 60;
constexpr VkExtent2D sizes[] = {{160, 90}, {251, 173}, {384, 384}};
constexpr uint64_t frames_at_each_size = frame_count / std::size(sizes);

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
  const rt::Bundle bundle = value_of(sparks::load_bundle()), post_bundle = value_of(post::load_bundle());
  TicVulkanFeatures needed{.struct_size = sizeof needed};
  for (const rt::Bundle* each : {&bundle, &post_bundle}) require(tic_vulkan_features(each->get(), &needed));
  Gpu gpu({.shaderFloat64 = needed.shaderFloat64, .shaderInt64 = needed.shaderInt64});
  PointRenderer renderer(
      gpu, PostProcess::light_format,
      {sizeof(sparks::Vertex), offsetof(sparks::Vertex, position), offsetof(sparks::Vertex, color)});

  const rt::Device device = adopt(gpu, needed);
  auto effect = value_of(sparks::Instance::create(device, bundle));
  auto camera = value_of(post::Instance::create(device, post_bundle));
  std::unique_ptr<PostProcess> images;
  require(effect.prepare());
  const auto place_of = [&](const auto& field) {
    const TicFieldStorage* storage = value_of(field.storage(effect));
    return PointRenderer::Place{std::bit_cast<VkBuffer>(storage->buffer), storage->offset};
  };
  const PointRenderer::Place vertices = place_of(sparks::vertices), draw = place_of(sparks::draw);

  struct {
    VkCommandBuffer commands;
    VkFence finished;
  } slots[frames_in_flight];
  for (auto& [commands, finished] : slots) {
    commands = gpu.make_commands();
    finished = gpu.make(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  }

  auto retire = [&](uint64_t frame) {
    for (TicInstance* instance : {effect.get(), camera.get()}) require(tic_vulkan_retire(instance, frame));
  };

  for (uint64_t frame = 0; frame < frame_count; ++frame) {
    const auto [commands, finished] = slots[frame % frames_in_flight];
    if (frame >= frames_in_flight) {
      require(vkWaitForFences(gpu.device, 1, &finished, VK_TRUE, UINT64_MAX));
      require(vkResetFences(gpu.device, 1, &finished));
      retire(frame - frames_in_flight);
    }
    Gpu::begin(commands);
    if (frame % frames_at_each_size == 0) {
      const VkExtent2D size = sizes[frame / frames_at_each_size];
      images = std::make_unique<PostProcess>(gpu, device, size, commands);
      renderer.set_target(images->scene(), size);
    }

    require(tic_vulkan_begin(effect.get(), commands, frame));
    if (frame == 0) require(sparks::reset(effect));
    require(sparks::advance(effect, tic::vec2(0.2f * std::sin(static_cast<float>(frame) * dt), 0.75f), dt));
    require(tic_vulkan_end(effect.get()));

    renderer.draw(commands, vertices, draw);

    require(tic_vulkan_begin(camera.get(), commands, frame));
    images->run(camera, dt);
    require(tic_vulkan_end(camera.get()));
    gpu.submit(commands, finished);
  }
  require(vkDeviceWaitIdle(gpu.device));
  retire(frame_count);
  images->compare_with_cpu(post_bundle, camera);
  return images->save(argc > 1 ? argv[1] : "fountain.ppm") ? EXIT_SUCCESS : EXIT_FAILURE;
}

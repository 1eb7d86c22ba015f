// The calls of <tic/graphics.h>.
#include "devices/graphics/backend.h"
#include "gpu/wrapping.h"

using namespace tic::rt;

namespace {

graphics::Layer& layer_of(const TicDevice* device) {
  return gpu::adopted<graphics::Backend>(device, "graphics layer's").layer();
}

}  // namespace

TicStatus tic_graphics_device_create(const TicGraphicsDesc* desc, TicDevice** device) {
  return guarded([&] {
    auto backend = std::make_shared<graphics::Backend>(read_desc(required(desc, "desc"), "TicGraphicsDesc"));
    TicDevice*& result = output(device, "device");
    result = new TicDevice{gpu::make_device(std::move(backend))};
  });
}

TicStatus tic_graphics_buffer_wrap(TicDevice* device, TicHandle handle, size_t size, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    layer_of(device);
    result = gpu::wrap_buffer(*device, required(handle, "handle"), size, [] {});
  });
}

TicStatus tic_graphics_texture_wrap(TicDevice* device, TicHandle handle, TicImageShape shape, uint32_t levels,
                                    uint32_t layers, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    required(layer_of(device).calls.copy_texture != nullptr, "TicGraphicsDesc::copy_texture");
    const TextureShape whole{shape, std::max(levels, 1u), std::max(layers, 1u)};
    gpu::check_shape(whole);
    result = gpu::wrap_image(*device, std::make_unique<gpu::Image>(required(handle, "handle"), whole));
  });
}

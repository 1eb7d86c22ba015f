#include "devices/opengl/backend.h"

#include "devices/opengl/buffer.h"
#include "devices/opengl/command_stream.h"
#include "devices/opengl/shaders.h"
#include "devices/opengl/wgl_context.h"

namespace tic::rt::opengl {
namespace {

size_t count_devices() {
  if (has_wgl) return 1;
  size_t count = 0;
  // EGL keeps an error for each thread, and the caller's is not ours to change.
  ContextThread().run([&] {
    Egl egl;
    egl.open();
    count = open_displays(egl).size();
  });
  return count;
}

std::shared_ptr<Device> create_device(const TicDeviceDesc& desc) {
  const bool is_es = desc.target && desc.target == std::string_view(es_api.target);
  return gpu::make_device(
      std::make_shared<Backend>(std::make_unique<Context>(is_es ? es_api : desktop_api, desc)));
}

}  // namespace

Backend::Backend(std::unique_ptr<Context> context) : context_(std::move(context)) {
  const Properties& properties = context_->properties();
  info = {.target = context_->api().target,
          .name = properties.name.c_str(),
          .driver = properties.driver.c_str(),
          .is_software = is_software(properties.name),
          .capabilities = properties.capabilities.data(),
          .capability_count = properties.capabilities.size(),
          .limits = &properties.limits};
  traits = {.is_adopted = context_->is_adopted(), .tracks_buffers = true};
  if (context_->api().is_es()) return;
  context_->run("start", [&] {
    traits.storage_images =
        std::min(context_->integer(GL_MAX_COMPUTE_IMAGE_UNIFORMS), context_->integer(GL_MAX_IMAGE_UNITS));
    traits.sampled_images = context_->integer(GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS);
    traits.written_bindings = context_->integer(GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES);
  });
}

std::unique_ptr<gpu::Buffer> Backend::allocate(size_t size, gpu::Residence residence) {
  return std::make_unique<BufferObject>(*context_, size, residence);
}

bool Backend::can_bind(const ImageBinding& binding, const TextureShape& shape, const gpu::Image* image) {
  return image ? own(*image).can_bind(binding) : Texture::can_make(*context_, shape);
}

std::unique_ptr<gpu::Image> Backend::make_image(const TextureShape& shape) {
  return std::make_unique<Texture>(*context_, shape);
}

void Backend::set_name(const gpu::Buffer& buffer, const std::string& name) {
  context_->set_name(GL_BUFFER, buffer.handle, name);
}

std::unique_ptr<gpu::Code> Backend::load(const Bundle&, const Target& target) {
  return std::make_unique<Shaders>(*context_, target);
}

std::unique_ptr<gpu::Stream> Backend::open_stream() { return std::make_unique<CommandStream>(*context_); }

constinit DeviceDriver driver{count_devices, create_device};

}  // namespace tic::rt::opengl

#include "opengl/opengl_device.h"

#include "handles.h"
#include "opengl/executor.h"

namespace tic::rt::opengl {
namespace {

class OpenGlProgram final : public Program {
 public:
  OpenGlProgram(std::shared_ptr<Context> context, const Bundle& bundle, const Target& target, Buffer& staging)
      : context_(std::move(context)),
        bundle_(bundle),
        target_(target),
        staging_(staging),
        shaders_(*context_, target) {}

  std::unique_ptr<Executor> instantiate() override {
    return create_executor(*context_, bundle_, target_, shaders_, staging_);
  }

 private:
  // Shared, because Device destroys its programs after its subclass is gone.
  std::shared_ptr<Context> context_;
  const Bundle& bundle_;
  const Target& target_;
  Buffer& staging_;
  Shaders shaders_;
};

class OpenGlDevice final : public Device {
 public:
  explicit OpenGlDevice(std::shared_ptr<Context> context)
      : context_(std::move(context)), staging_(*context_, Residence::host) {
    const Properties& properties = context_->properties();
    info_ = {.target = context_->api().target,
             .name = properties.name.c_str(),
             .driver = properties.driver.c_str(),
             .is_software = is_software(properties.name),
             .capabilities = properties.capabilities.data(),
             .capability_count = properties.capabilities.size(),
             .limits = &properties.limits};
  }

  std::shared_ptr<Memory> allocate(size_t size) override {
    return std::make_shared<DeviceMemory>(*context_, staging_, size);
  }

  bool is_adopted() const { return context_->is_adopted(); }

  // 0 if it is not a buffer.
  size_t size_of(GLuint name) {
    GLint64 size = 0;
    context_->run("look at a buffer", [&] {
      if (!context_->glIsBuffer(name)) return;
      context_->glBindBuffer(GL_COPY_READ_BUFFER, name);
      context_->glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
    });
    return size;
  }

  std::shared_ptr<Memory> wrap(GLuint name, size_t size) {
    return std::make_shared<DeviceMemory>(*context_, staging_, Buffer(*context_, name, size));
  }

  std::shared_ptr<Memory> wrap(const Texture& texture, size_t size) {
    context_->run("look at a texture", [&] { check_texture(*context_, texture); });
    return std::make_shared<DeviceMemory>(*context_, staging_, size, texture);
  }

 private:
  std::unique_ptr<Program> load(const Bundle& bundle, const Target& target) override {
    return std::make_unique<OpenGlProgram>(context_, bundle, target, staging_);
  }

  std::shared_ptr<Context> context_;
  Buffer staging_;
};

}  // namespace

size_t count_devices() {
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
  return std::make_shared<OpenGlDevice>(std::make_shared<Context>(is_es ? es_api : desktop_api, desc));
}

}  // namespace tic::rt::opengl

using namespace tic::rt;
using opengl::OpenGlDevice;

TicStatus tic_opengl_device_adopt(const TicOpenGlDeviceDesc* desc, TicDevice** device) {
  return guarded([&] {
    TicDevice*& result = output(device, "device");
    const auto find = required(read_desc(desc, "TicOpenGlDeviceDesc").get_proc_address, "get_proc_address");
    claim_driver("opengl");
    result = new TicDevice{std::make_shared<OpenGlDevice>(std::make_shared<opengl::Context>(find))};
  });
}

TicStatus tic_opengl_buffer_wrap(TicDevice* device, uint32_t name, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    const size_t size = adopted<OpenGlDevice>(device, "OpenGL").size_of(name);
    if (size == 0) fail(TIC_INVALID_ARGUMENT, name, " is not a buffer object with storage");
    result = wrap_buffer<OpenGlDevice>(device, "OpenGL", size, nullptr,
                                       [&](OpenGlDevice& own, size_t) { return own.wrap(name, size); });
  });
}

TicStatus tic_opengl_texture_wrap(TicDevice* device, uint32_t name, TicImageShape shape, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    result = wrap_buffer<OpenGlDevice>(device, "OpenGL", 0, &shape, [&](OpenGlDevice& own, size_t size) {
      return own.wrap(opengl::Texture{name, shape}, size);
    });
  });
}

// Buffer objects. OpenGL keeps one alive until the commands that use it have ended.
#pragma once

#include "device.h"
#include "opengl/context.h"
#include "opengl/texture.h"

namespace tic::rt::opengl {

enum class Residence : GLenum {
  device = GL_DYNAMIC_COPY,
  // Reads go through these, because a driver may move a buffer that is mapped out of the device's memory.
  host = GL_STREAM_READ,
};

// For use inside jobs. Each call comes after all commands before it.
class Buffer {
 public:
  Buffer(Context& context, Residence residence) : context_(&context), residence_(residence) {}

  // Refers to a buffer of the caller's.
  Buffer(Context& context, GLuint name, size_t size) : context_(&context), name_(name), size_(size) {}

  GLuint name() const { return name_; }
  size_t size() const { return size_; }

  // Makes the size at least `size`, in whole words and never zero. Growing leaves the contents undefined.
  void reserve(size_t size);
  void clear();
  void write(size_t offset, const void* data, size_t size);
  void copy_from(const Buffer& source, size_t source_offset, size_t offset, size_t size);
  // From the start of a host buffer. Waits for the commands that write it.
  void read(void* data, size_t size);

 private:
  static void destroy(const Functions& gl, GLuint name) { gl.glDeleteBuffers(1, &name); }

  Context* context_;
  Residence residence_ = Residence::device;
  Owned<GLuint, destroy> owned_;
  GLuint name_ = 0;
  size_t size_ = 0;
};

// Any thread may use it.
class DeviceMemory final : public Memory {
 public:
  // Zeroed. `staging` is a host buffer that the whole device shares.
  DeviceMemory(Context& context, Buffer& staging, size_t size, std::optional<Texture> texture = {});
  DeviceMemory(Context& context, Buffer& staging, Buffer callers)
      : context_(context), staging_(staging), buffer_(std::move(callers)) {}

  Buffer& buffer() { return buffer_; }
  uint64_t native_handle() const override { return buffer_.name(); }
  Extent extent(size_t offset, size_t size) const override {
    return texture_ ? Extent::of_image(texture_->name)
                    : Extent{Extent::Kind::buffer, buffer_.name(), offset, size};
  }
  // For use inside jobs. They do nothing unless the memory is a copy of a caller's texture.
  void copy_from_texture();
  void copy_to_texture();

  void read(size_t offset, void* data, size_t size) override;
  void write(size_t offset, const void* data, size_t size) override;

 private:
  Context& context_;
  Buffer& staging_;
  Buffer buffer_;
  std::optional<Texture> texture_;
};

}  // namespace tic::rt::opengl

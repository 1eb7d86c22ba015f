#include "devices/opengl/buffer.h"

#include "error.h"

namespace tic::rt::opengl {
namespace {

// Beyond any device. Some drivers put off allocating, so they would accept it at first.
constexpr uint64_t impossible_size = uint64_t{1} << 44;

}  // namespace

BufferObject::BufferObject(Context& gl, size_t size, gpu::Residence residence) : Buffer(0, size), gl_(gl) {
  if (size >= impossible_size) {
    fail(TIC_OUT_OF_MEMORY, "cannot allocate ", size, " bytes: no device has that much memory");
  }
  gl.check("run earlier commands");
  GLuint name = 0;
  gl.glGenBuffers(1, &name);
  owned_ = {gl, name};
  handle = name;
  gl.glBindBuffer(GL_COPY_WRITE_BUFFER, name);
  // Only host buffers are mapped, because a driver may move one that is out of the device's memory.
  gl.glBufferData(GL_COPY_WRITE_BUFFER, size, nullptr,
                  residence == gpu::Residence::host ? GL_STREAM_READ : GL_DYNAMIC_COPY);
  gl.check(concat("allocate ", size, " bytes"));
}

void BufferObject::read(size_t offset, void* data, size_t count) {
  gl_.glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  gl_.glBindBuffer(GL_COPY_READ_BUFFER, owned_);
  const void* bytes = gl_.glMapBufferRange(GL_COPY_READ_BUFFER, offset, count, GL_MAP_READ_BIT);
  if (bytes) std::memcpy(data, bytes, count);
  const bool is_intact = bytes && gl_.glUnmapBuffer(GL_COPY_READ_BUFFER);
  gl_.check_results("read from the device");
  if (!is_intact) fail(TIC_SYSTEM_ERROR, "OpenGL could not read from the device: the driver lost a mapping");
}

}  // namespace tic::rt::opengl

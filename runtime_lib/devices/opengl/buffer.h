// Buffer objects. OpenGL keeps one alive until the commands that use it have ended.
#pragma once

#include "devices/opengl/context.h"
#include "gpu/backend.h"

namespace tic::rt::opengl {

class BufferObject final : public gpu::Buffer {
 public:
  BufferObject(Context& gl, size_t size, gpu::Residence residence);

  // Waits for the commands that write it.
  void read(size_t offset, void* data, size_t count) override;

 private:
  static void destroy(const Functions& gl, GLuint name) { gl.glDeleteBuffers(1, &name); }

  Context& gl_;
  Owned<GLuint, destroy> owned_;
};

}  // namespace tic::rt::opengl

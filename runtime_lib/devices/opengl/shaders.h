// A task's GLSL as a program object.
#pragma once

#include "devices/opengl/context.h"
#include "gpu/backend.h"

namespace tic::rt::opengl {

struct Shader final : gpu::Pipeline {
  static void destroy(const Functions& gl, GLuint program) { gl.glDeleteProgram(program); }

  Owned<GLuint, destroy> program;
  GLint arguments = -1;  // the uniform's location, or -1 if the shader reads none of it
};

class Shaders final : public gpu::Code {
 public:
  Shaders(Context& context, const Target& target) : context_(context), target_(target) {}

  std::unique_ptr<gpu::Pipeline> compile(size_t task) override;

 private:
  Context& context_;
  const Target& target_;
};

}  // namespace tic::rt::opengl

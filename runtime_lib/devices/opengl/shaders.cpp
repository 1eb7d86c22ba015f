#include "devices/opengl/shaders.h"

#include <algorithm>

#include "error.h"

namespace tic::rt::opengl {
namespace {

void delete_stage(const Functions& gl, GLuint stage) { gl.glDeleteShader(stage); }

// Compiling and linking report in the same way.
struct BuildStep {
  const char* verb;
  GLenum status;
  PFNGLGETSHADERIVPROC get;
  PFNGLGETSHADERINFOLOGPROC get_log;
};

void check_step(Context& gl, const BuildStep& step, GLuint object, const Task& task) {
  const std::string action = concat(step.verb, " the shader for ", task.site.file, ":", task.site.line);
  GLint succeeded = GL_FALSE;
  step.get(object, step.status, &succeeded);
  gl.check(action);
  if (succeeded) return;
  GLint length = 0;
  step.get(object, GL_INFO_LOG_LENGTH, &length);
  std::string log(std::max(length, 1), '\0');
  length = 0;
  step.get_log(object, log.size(), &length, log.data());
  log.resize(length);
  log.erase(log.find_last_not_of('\n') + 1);
  fail(TIC_SYSTEM_ERROR, "'", gl.properties().name, "' could not ", action,
       "; try another driver or target. ", log.empty() ? "It gave no reason." : "Its log:\n", log);
}

std::unique_ptr<Shader> build(Context& gl, const Task& task) {
  const Owned<GLuint, delete_stage> stage(gl, gl.glCreateShader(GL_COMPUTE_SHADER));
  const char* text = task.code.data();
  const auto length = static_cast<GLint>(task.code.size());
  gl.glShaderSource(stage, 1, &text, &length);
  gl.glCompileShader(stage);
  check_step(gl, {"compile", GL_COMPILE_STATUS, gl.glGetShaderiv, gl.glGetShaderInfoLog}, stage, task);

  auto shader = std::make_unique<Shader>();
  shader->program = {gl, gl.glCreateProgram()};
  gl.glAttachShader(shader->program, stage);
  gl.glLinkProgram(shader->program);
  gl.glDetachShader(shader->program, stage);
  check_step(gl, {"link", GL_LINK_STATUS, gl.glGetProgramiv, gl.glGetProgramInfoLog}, shader->program, task);
  gl.set_name(GL_PROGRAM, shader->program, task.label);
  // Drivers differ over whether an unused uniform keeps its location.
  shader->arguments = gl.glGetUniformLocation(shader->program, "arguments");
  return shader;
}

}  // namespace

std::unique_ptr<gpu::Pipeline> Shaders::compile(size_t task) { return build(context_, target_.tasks[task]); }

}  // namespace tic::rt::opengl

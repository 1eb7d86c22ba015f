#include "devices/opengl/saved_state.h"

namespace tic::rt::opengl {
namespace {

struct BindingPoint {
  GLenum target, query;
};
constexpr BindingPoint points[] = {{GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
                                   {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
                                   {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING},
                                   {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING}};

}  // namespace

SavedState::SavedState(const Functions& gl) : gl_(gl), program_(gl.integer(GL_CURRENT_PROGRAM)) {
  for (size_t i = 0; i < buffers_.size(); ++i) buffers_[i] = gl.integer(points[i].query);
}

void SavedState::save_storage(GLuint index) {
  for (GLuint next = storage_.size(); next <= index; ++next) {
    Range& range = storage_.emplace_back();
    gl_.glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_BINDING, next, &range.name);
    gl_.glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, next, &range.start);
    gl_.glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, next, &range.size);
  }
}

// A program that awaited deletion ended when it was unbound, and the job may have deleted a buffer of tic's.
SavedState::~SavedState() {
  auto live = [&](GLuint buffer) { return gl_.glIsBuffer(buffer) ? buffer : 0; };
  for (GLuint index = 0; index < storage_.size(); ++index) {
    const auto [name, start, size] = storage_[index];
    if (size > 0 && live(name) != 0)
      gl_.glBindBufferRange(GL_SHADER_STORAGE_BUFFER, index, name, start, size);
    else
      gl_.glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index, live(name));
  }
  // After those, which also set the general binding.
  for (size_t i = 0; i < buffers_.size(); ++i) gl_.glBindBuffer(points[i].target, live(buffers_[i]));
  if (gl_.integer(GL_CURRENT_PROGRAM) != program_) gl_.glUseProgram(gl_.glIsProgram(program_) ? program_ : 0);
}

}  // namespace tic::rt::opengl

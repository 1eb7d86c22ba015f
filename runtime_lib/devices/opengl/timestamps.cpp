#include "devices/opengl/timestamps.h"

#include <algorithm>

namespace tic::rt::opengl {
namespace {

class TimerQueries final : public gpu::Timestamps {
 public:
  TimerQueries(Context& gl, size_t count, int bits)
      : gl_(gl),
        mask_(UINT64_MAX >> (64 - std::min(bits, 64))),
        has_query_buffers_(gl.string(GL_VERSION) >= "4.4" || gl.has_extension("GL_ARB_query_buffer_object")),
        names_(count) {
    gl.glGenQueries(names_.size(), names_.data());
  }
  ~TimerQueries() override {
    gl_.clean_up([this] { gl_.glDeleteQueries(names_.size(), names_.data()); });
  }

  void write(size_t slot) override { gl_.glQueryCounter(names_[slot], GL_TIMESTAMP); }

  double seconds_between(size_t first, size_t second) override {
    // The results would go into a buffer that the caller has bound for them.
    const GLuint callers = has_query_buffers_ ? gl_.integer(GL_QUERY_BUFFER_BINDING) : 0;
    if (callers != 0) gl_.glBindBuffer(GL_QUERY_BUFFER, 0);
    GLuint64 start = 0, end = 0;
    gl_.glGetQueryObjectui64v(names_[first], GL_QUERY_RESULT, &start);
    gl_.glGetQueryObjectui64v(names_[second], GL_QUERY_RESULT, &end);
    if (callers != 0) gl_.glBindBuffer(GL_QUERY_BUFFER, callers);
    return static_cast<double>((end - start) & mask_) * 1e-9;
  }

 private:
  Context& gl_;
  uint64_t mask_;  // the clock wraps at its width
  bool has_query_buffers_;
  std::vector<GLuint> names_;
};

}  // namespace

std::unique_ptr<gpu::Timestamps> make_timer_queries(Context& gl, size_t count) {
  GLint bits = 0;
  if (gl.glGetQueryiv) gl.glGetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
  return bits > 0 ? std::make_unique<TimerQueries>(gl, count, bits) : nullptr;
}

}  // namespace tic::rt::opengl

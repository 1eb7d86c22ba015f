// By a pair of timer queries.
#include <array>

#include "cli/data/bundle.h"
#include "devices/opengl/egl_context.h"
#include "hardware_check/timers/timer.h"

namespace tic::hardware_check {
namespace {

class OpenGlTimer : public Timer {
 public:
  explicit OpenGlTimer(const char* select) {
    egl.open();
    gl.load(egl.eglGetProcAddress, rt::opengl::desktop_api);
    context = create_egl_context(egl, gl, rt::opengl::desktop_api, select);
    egl.find<PFNGLGENQUERIESPROC>("glGenQueries")(queries.size(), queries.data());
    const TicOpenGlDeviceDesc desc{.struct_size = sizeof desc, .get_proc_address = egl.eglGetProcAddress};
    TicDevice* handle = nullptr;
    cli::require(tic_opengl_device_adopt(&desc, &handle));
    adopted = runtime::Device(handle);
  }

  const runtime::Device& device() const override { return adopted; }

  double time_ms(runtime::Instance& instance, const TicKernel* kernel) override {
    const auto stamp = egl.find<PFNGLQUERYCOUNTERPROC>("glQueryCounter");
    const auto read = egl.find<PFNGLGETQUERYOBJECTUI64VPROC>("glGetQueryObjectui64v");
    stamp(queries[0], GL_TIMESTAMP);
    cli::require(instance.launch(kernel));
    stamp(queries[1], GL_TIMESTAMP);
    gl.glFlush();
    cli::require(instance.wait());
    GLuint64 start_ns = 0, end_ns = 0;
    read(queries[0], GL_QUERY_RESULT, &start_ns);
    read(queries[1], GL_QUERY_RESULT, &end_ns);
    return static_cast<double>(end_ns - start_ns) / 1e6;
  }

 private:
  rt::opengl::Egl egl;
  rt::opengl::Functions gl;
  std::unique_ptr<rt::opengl::EglContext> context;
  std::array<GLuint, 2> queries{};
  runtime::Device adopted;
};

}  // namespace

std::unique_ptr<Timer> make_opengl_timer(const char* select) { return std::make_unique<OpenGlTimer>(select); }

}  // namespace tic::hardware_check

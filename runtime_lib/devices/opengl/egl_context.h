// Finds EGL's devices, and makes a context without a surface on one of them.
//
// No display is ever terminated. EGL gives a whole process one display for each device and does not count
// its users, so that would end the contexts of other devices and of the caller.
#pragma once

#include <memory>
#include <vector>

#include "devices/opengl/driver.h"

namespace tic::rt::opengl {

// One for each device whose driver starts. Fails with TIC_NO_DEVICE if there is none.
std::vector<EGLDisplay> open_displays(const Egl& egl);

// Made, used and destroyed on one thread.
class EglContext {
 public:
  EglContext(const Egl& egl, EGLDisplay display, EGLContext handle)
      : egl_(egl), display_(display), handle_(handle) {}
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;
  ~EglContext();

  bool make_current() const;

 private:
  const Egl& egl_;
  EGLDisplay display_;
  EGLContext handle_;
};

// The result is current. `select` is TicDeviceDesc::select.
std::unique_ptr<EglContext> create_egl_context(const Egl& egl, const Functions& gl, const Api& api,
                                               const char* select);

}  // namespace tic::rt::opengl

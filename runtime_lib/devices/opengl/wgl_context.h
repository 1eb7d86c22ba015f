// Windows' own way to a context of desktop OpenGL, on the GPU that the system picks.
#pragma once

#include <memory>

#include "devices/opengl/driver.h"

namespace tic::rt::opengl {

#ifdef _WIN32
inline constexpr bool has_wgl = true;
#else
inline constexpr bool has_wgl = false;
#endif

// Makes a context current on this thread, and loads its functions. The result owns it, and ends on this
// thread.
std::shared_ptr<void> create_wgl_context(Functions& gl, const char* select);
TicOpenGlFunction find_wgl_function(const char* name);

}  // namespace tic::rt::opengl

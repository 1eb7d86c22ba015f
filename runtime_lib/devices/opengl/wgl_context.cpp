#include "devices/opengl/wgl_context.h"

#ifdef _WIN32
#include <windows.h>

#include "devices/device_choice.h"
#include "error.h"
#include "system/system.h"

namespace tic::rt::opengl {
namespace {

// Of WGL_ARB_create_context, whose default profile is core.
constexpr int major_version = 0x2091, minor_version = 0x2092;
using CreateContext = HGLRC(WINAPI*)(HDC, HGLRC, const int*);

void* find_in(const char* library, const char* name) {
  void* handle = system::open_driver({.on_windows = library}).handle;
  return handle ? system::find_symbol(handle, name) : nullptr;
}

template <class Function>
Function require(const char* library, const char* name) {
  void* address = find_in(library, name);
  if (!address) fail(TIC_NO_DEVICE, "this system lacks ", name, " (", library, ")");
  return reinterpret_cast<Function>(address);
}
#define TIC_REQUIRE(library, name) require<decltype(&::name)>(library, #name)

// WGL needs a window, though it is never shown.
struct WglContext {
  WglContext() = default;
  WglContext(const WglContext&) = delete;
  ~WglContext() {
    replace(nullptr);
    if (window) DestroyWindow(window);
  }

  bool replace(HGLRC next) {
    const bool is_current = make_current(surface, next);
    if (context) destroy(context);
    context = next;
    return next && is_current;
  }

  decltype(&wglMakeCurrent) make_current = TIC_REQUIRE("opengl32.dll", wglMakeCurrent);
  decltype(&wglDeleteContext) destroy = TIC_REQUIRE("opengl32.dll", wglDeleteContext);
  HWND window =
      CreateWindowExW(0, L"STATIC", L"tic", WS_POPUP, 0, 0, 1, 1, nullptr, nullptr, nullptr, nullptr);
  HDC surface = window ? GetDC(window) : nullptr;
  HGLRC context = nullptr;
};

}  // namespace

// The library has the functions of OpenGL 1.1, and the driver the others.
TicOpenGlFunction find_wgl_function(const char* name) {
  void* own = find_in("opengl32.dll", name);
  return reinterpret_cast<TicOpenGlFunction>(
      own ? own : reinterpret_cast<void*>(TIC_REQUIRE("opengl32.dll", wglGetProcAddress)(name)));
}

std::shared_ptr<void> create_wgl_context(Functions& gl, const char* select) {
  auto wgl = std::make_shared<WglContext>();
  const PIXELFORMATDESCRIPTOR format{sizeof format, 1, PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL, PFD_TYPE_RGBA,
                                     24};
  const int number = TIC_REQUIRE("gdi32.dll", ChoosePixelFormat)(wgl->surface, &format);
  // Only a context of the old kind can give the function that makes a modern one.
  const bool has_old = TIC_REQUIRE("gdi32.dll", SetPixelFormat)(wgl->surface, number, &format) &&
                       wgl->replace(TIC_REQUIRE("opengl32.dll", wglCreateContext)(wgl->surface));
  const auto create =
      has_old ? reinterpret_cast<CreateContext>(find_wgl_function("wglCreateContextAttribsARB")) : nullptr;
  const int attributes[] = {major_version, desktop_api.major, minor_version, desktop_api.minor, 0};
  if (!create || !wgl->replace(create(wgl->surface, nullptr, attributes)))
    fail(TIC_NO_DEVICE, "Windows gives no OpenGL 4.3 context; install the GPU's driver, or use 'd3d11'");
  gl.load(find_wgl_function, desktop_api);
  const DeviceCandidate only[] = {{gl.string(GL_RENDERER), 1, ""}};
  choose_device(only, desktop_api.name, select);
  return wgl;
}

}  // namespace tic::rt::opengl
#endif

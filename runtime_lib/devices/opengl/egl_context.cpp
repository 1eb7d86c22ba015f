#include "devices/opengl/egl_context.h"

#include <mutex>

#include "devices/device_choice.h"
#include "devices/opengl/properties.h"
#include "error.h"

namespace tic::rt::opengl {
namespace {

// EGL_NO_DISPLAY asks about the library itself.
bool has_extension(const Egl& egl, EGLDisplay display, std::string_view name) {
  const char* list = egl.eglQueryString(display, EGL_EXTENSIONS);
  return list && concat(" ", list, " ").find(concat(" ", name, " ")) != std::string::npos;
}

std::vector<EGLDeviceEXT> list_devices(const Egl& egl) {
  auto has = [&](std::string_view name) { return has_extension(egl, EGL_NO_DISPLAY, name); };
  if (!has("EGL_EXT_platform_device")) return {};
  if (!has("EGL_EXT_device_enumeration") && !has("EGL_EXT_device_base")) return {};
  const auto query = egl.find<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  EGLint count = 0;
  if (!query || !query(0, nullptr, &count) || count <= 0) return {};
  std::vector<EGLDeviceEXT> devices(count);
  devices.resize(query(count, devices.data(), &count) ? count : 0);
  return devices;
}

// Null if the driver has no such context, or cannot make it current without a surface.
std::unique_ptr<EglContext> try_context(const Egl& egl, EGLDisplay display, EGLint config_bit,
                                        const EGLint* attributes, std::string& error) {
  const EGLint wanted[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, config_bit, EGL_NONE};
  EGLConfig config = EGL_NO_CONFIG_KHR;
  EGLint count = 0;
  // A device that cannot draw may have no configurations, and then needs none.
  if (!egl.eglChooseConfig(display, wanted, &config, 1, &count) || count == 0) config = EGL_NO_CONFIG_KHR;
  EGLContext handle = egl.eglCreateContext(display, config, EGL_NO_CONTEXT, attributes);
  auto context = handle ? std::make_unique<EglContext>(egl, display, handle) : nullptr;
  if (context && context->make_current()) return context;
  error = egl.take_error();
  return nullptr;
}

std::unique_ptr<EglContext> try_compute_context(const Egl& egl, EGLDisplay display, const Api& api,
                                                std::string& error) {
  const EGLint config_bit = api.is_es() ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT;
  // EGL 1.4 has one attribute for each API, and 1.5 keeps them.
  const EGLint on_reset = api.is_es() ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                                      : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_KHR;
  // A driver need not be able to report resets, so the second try ends the list before asking for that.
  for (const EGLint last : {on_reset, EGL_NONE}) {
    // The default profile is core.
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION, api.major, EGL_CONTEXT_MINOR_VERSION, api.minor, last,
        EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE};
    std::unique_ptr<EglContext> context = try_context(egl, display, config_bit, attributes, error);
    if (context) return context;
  }
  return nullptr;
}

// Enough to learn the name and version of a device that is too old.
std::unique_ptr<EglContext> try_any_context(const Egl& egl, EGLDisplay display, const Api& api) {
  const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, api.is_es() ? 2 : 1, EGL_NONE};
  std::string ignored;
  return try_context(egl, display, api.is_es() ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT, attributes, ignored);
}

// EGL does not say which devices are discrete. On a machine with two GPUs, NVIDIA's is.
int preference(const Functions& gl) {
  if (is_software(gl.string(GL_RENDERER))) return 1;
  return gl.string(GL_VENDOR).starts_with("NVIDIA") ? 3 : 2;
}

DeviceCandidate describe_unusable(const Egl& egl, const Functions& gl, EGLDisplay display, const Api& api,
                                  const std::string& error) {
  std::string fault = concat("gives no ", api.name, " ", api.major, ".", api.minor, " context (", error, ")");
  const char* vendor = egl.eglQueryString(display, EGL_VENDOR);
  std::string name = vendor ? vendor : "unknown";
  const std::unique_ptr<EglContext> older = try_any_context(egl, display, api);
  if (older) {
    name = gl.string(GL_RENDERER);
    fault += concat(", only '", gl.string(GL_VERSION), "'");
  }
  return {name, 0, fault + "; update its driver or use another target"};
}

}  // namespace

std::vector<EGLDisplay> open_displays(const Egl& egl) {
  // Some drivers do not survive being started from two threads at once.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const auto get_display = egl.find<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
  std::vector<EGLDisplay> displays;
  std::string cause = "EGL has no driver that works without a window system";
  auto start = [&](EGLDisplay display) {
    if (display && egl.eglInitialize(display, nullptr, nullptr)) return displays.push_back(display);
    cause = concat("EGL's drivers did not start: ", egl.take_error());
  };
  auto open = [&](EGLenum platform, void* native) {
    if (get_display) start(get_display(platform, native, nullptr));
  };
  // Failures are usual here: Mesa also lists the GPUs that belong to other drivers.
  for (EGLDeviceEXT device : list_devices(egl)) open(EGL_PLATFORM_DEVICE_EXT, device);
  if (displays.empty() && has_extension(egl, EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
    open(EGL_PLATFORM_SURFACELESS_MESA, nullptr);
  }
  // Android has no other.
  const auto get_default = egl.find<PFNEGLGETDISPLAYPROC>("eglGetDisplay");
  if (EGLDisplay display = displays.empty() && get_default ? get_default(EGL_DEFAULT_DISPLAY) : nullptr)
    start(display);
  if (displays.empty()) {
    fail(TIC_NO_DEVICE, "no OpenGL device was found (", cause,
         "); install a driver (on Debian, libegl-mesa0 and libgl1-mesa-dri have a software one)");
  }
  return displays;
}

EglContext::~EglContext() {
  const bool is_current = egl_.eglGetCurrentContext() == handle_;
  // First, because if the caller has terminated the display, the handle is ours only while it is current.
  egl_.eglDestroyContext(display_, handle_);
  if (is_current) egl_.eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

bool EglContext::make_current() const {
  return egl_.eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, handle_);
}

std::unique_ptr<EglContext> create_egl_context(const Egl& egl, const Functions& gl, const Api& api,
                                               const char* select) {
  const std::vector<EGLDisplay> displays = open_displays(egl);
  if (!egl.eglBindAPI(api.egl_api)) {
    fail(TIC_NO_DEVICE, "no EGL driver has ", api.name, "; install one that does, or use another target");
  }
  // Only a context can tell a device's name.
  std::vector<std::unique_ptr<EglContext>> contexts;
  std::vector<DeviceCandidate> candidates;
  for (EGLDisplay display : displays) {
    std::string error;
    contexts.push_back(try_compute_context(egl, display, api, error));
    candidates.push_back(contexts.back() ? DeviceCandidate{gl.string(GL_RENDERER), preference(gl)}
                                         : describe_unusable(egl, gl, display, api, error));
  }
  std::unique_ptr<EglContext> chosen = std::move(contexts[choose_device(candidates, api.name, select)]);
  contexts.clear();
  if (!chosen->make_current()) fail(TIC_SYSTEM_ERROR, "EGL could not use its context: ", egl.take_error());
  return chosen;
}

}  // namespace tic::rt::opengl

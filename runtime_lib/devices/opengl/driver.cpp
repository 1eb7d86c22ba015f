#include "devices/opengl/driver.h"

#include "error.h"
#include "system/system.h"

namespace tic::rt::opengl {
namespace {

[[gnu::noinline]] auto require(PFNEGLGETPROCADDRESSPROC find, const char* name) {
  const auto address = find(name);
  if (!address)
    fail(TIC_NO_DEVICE, "the driver lacks ", name, "; install one that has EGL 1.5 and OpenGL 4.3");
  return address;
}

}  // namespace

void Egl::open() {
  const auto [library, error] =
      system::open_driver({"libEGL.so.1", "libEGL.dll", "libEGL.so", "libEGL.dylib"});
  void* find = library ? system::find_symbol(library, "eglGetProcAddress") : nullptr;
  if (!find) fail(TIC_NO_DEVICE, "no EGL library is installed (", error, "); on Debian, install libegl1");
  eglGetProcAddress = reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(find);
#define TIC_LOAD(name, type) name = reinterpret_cast<PFN##type##PROC>(require(eglGetProcAddress, #name));
  TIC_EGL_FUNCTIONS(TIC_LOAD)
#undef TIC_LOAD
}

std::string Egl::take_error() const {
  const EGLint error = eglGetError();
  switch (error) {
    case EGL_NOT_INITIALIZED: return "EGL_NOT_INITIALIZED";
    case EGL_BAD_ACCESS: return "EGL_BAD_ACCESS";
    case EGL_BAD_ALLOC: return "EGL_BAD_ALLOC";
    case EGL_BAD_ATTRIBUTE: return "EGL_BAD_ATTRIBUTE";
    case EGL_BAD_CONFIG: return "EGL_BAD_CONFIG";
    case EGL_BAD_DISPLAY: return "EGL_BAD_DISPLAY";
    case EGL_BAD_MATCH: return "EGL_BAD_MATCH";
    case EGL_BAD_PARAMETER: return "EGL_BAD_PARAMETER";
    default: return concat("EGL error ", error);
  }
}

void Functions::load(PFNEGLGETPROCADDRESSPROC find, const Api& api) {
#define TIC_LOAD(name, type) name = reinterpret_cast<PFN##type##PROC>(require(find, #name));
  TIC_GL_FUNCTIONS(TIC_LOAD)
  if (api.is_es()) return;
  TIC_DESKTOP_GL_FUNCTIONS(TIC_LOAD)
#undef TIC_LOAD
}

GLint64 Functions::integer(GLenum name) const {
  GLint64 value = 0;
  glGetInteger64v(name, &value);
  return value;
}

std::string Functions::string(GLenum name) const {
  const GLubyte* text = glGetString(name);
  return text ? reinterpret_cast<const char*>(text) : "unknown";
}

bool Functions::has_extension(std::string_view name) const {
  const GLint64 count = integer(GL_NUM_EXTENSIONS);
  for (GLint64 i = 0; i < count; ++i) {
    const GLubyte* extension = glGetStringi(GL_EXTENSIONS, i);
    if (extension && reinterpret_cast<const char*>(extension) == name) return true;
  }
  return false;
}

}  // namespace tic::rt::opengl

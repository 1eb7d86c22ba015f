#include "devices/opengl/context.h"

#include "devices/opengl/wgl_context.h"
#include "error.h"
#include "log.h"

namespace tic::rt::opengl {
namespace {

// A driver may hold one flag for each kind of error, and a lost context may never run out of them.
constexpr int max_error_flags = 8;

const Api& current_api(PFNEGLGETPROCADDRESSPROC find) {
  const auto get_string = reinterpret_cast<PFNGLGETSTRINGPROC>(find("glGetString"));
  const GLubyte* text = get_string ? get_string(GL_VERSION) : nullptr;
  if (!text) fail(TIC_INVALID_ARGUMENT, "no OpenGL context is current on this thread");
  const std::string_view version = reinterpret_cast<const char*>(text);
  const Api& api = version.starts_with("OpenGL ES") ? es_api : desktop_api;
  if (version < concat(api.is_es() ? "OpenGL ES " : "", api.major, ".", api.minor) ||
      version.starts_with("OpenGL ES-"))
    fail(TIC_NO_DEVICE, "the context has '", version, "', but tic needs ", api.name, " ", api.major, ".",
         api.minor);
  return api;
}

}  // namespace

Context::Context(PFNEGLGETPROCADDRESSPROC find) : api_(current_api(find)) {
  load(find, api_);
  run("start", [&] {
    properties_ = read_properties(*this, api_, false);
    find_reset_status(find);
    token_ = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  });
}

Context::Context(const Api& api, const TicDeviceDesc& desc) : api_(api), thread_(std::in_place) {
  try {
    run("start", [&] {
      find_reset_status(create_context(desc.select));
      properties_ = read_properties(*this, api, desc.minimum_limits);
    });
  } catch (...) {
    close();
    throw;
  }
}

PFNEGLGETPROCADDRESSPROC Context::create_context(const char* select) {
  if constexpr (has_wgl) {
    if (!api_.is_es()) {
      wgl_context_ = create_wgl_context(*this, select);
      return find_wgl_function;
    }
  }
  egl_.open();
  load(egl_.eglGetProcAddress, api_);
  egl_context_ = create_egl_context(egl_, *this, api_, select);
  return egl_.eglGetProcAddress;
}

Context::~Context() { close(); }

void Context::close() noexcept {
  clean_up([this] {
    if (token_) glDeleteSync(token_);
    egl_context_.reset();
    wgl_context_.reset();
    if (egl_.eglReleaseThread) egl_.eglReleaseThread();
  });
}

void Context::find_reset_status(PFNEGLGETPROCADDRESSPROC find) {
  auto look = [&](std::string_view extension, const char* name) {
    if (reset_status_ || !has_extension(extension)) return;
    reset_status_ = reinterpret_cast<PFNGLGETGRAPHICSRESETSTATUSPROC>(find(name));
  };
  look("GL_KHR_robustness", api_.is_es() ? "glGetGraphicsResetStatusKHR" : "glGetGraphicsResetStatus");
  look("GL_ARB_robustness", "glGetGraphicsResetStatusARB");
  look("GL_EXT_robustness", "glGetGraphicsResetStatusEXT");
}

void Context::run(std::string_view action, Job job) {
  auto checked = [&] {
    if (!is_lost_) job();
    check(action);
  };
  thread_ ? thread_->run(checked) : run_adopted(checked);
}

bool Context::is_current() const { return glGetString(GL_VERSION) && (!token_ || glIsSync(token_)); }

void Context::run_adopted(Job job) {
  if (saved_) return job();
  if (!is_lost_ && !is_current()) {
    // A lost context answers nothing else.
    is_lost_ = reset_status_ && reset_status_() != GL_NO_ERROR;
    if (!is_lost_) fail(TIC_INVALID_ARGUMENT, "the adopted OpenGL context is not current on this thread");
  }
  // Otherwise they would be taken for the job's.
  for (int i = 0; i < max_error_flags && !is_lost_; ++i) {
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR) break;
    is_lost_ = error == GL_CONTEXT_LOST;
    log_or_show(TIC_LOG_WARNING, concat("OpenGL error ", error, " was pending before a call to tic").c_str());
  }
  SavedState state(*this);
  const std::unique_ptr<Context, void (*)(Context*)> forget(this,
                                                            [](Context* self) { self->saved_ = nullptr; });
  saved_ = &state;
  job();
}

void Context::bind_storage(GLuint index, GLuint buffer, size_t offset, size_t size) {
  if (saved_) saved_->save_storage(index);
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, index, buffer, offset, size);
}

void Context::set_name(GLenum kind, GLuint object, std::string_view name) {
  name = name.substr(0, max_label_length);
  if (glObjectLabel) glObjectLabel(kind, object, name.size(), name.data());
}

void Context::clean_up(Job job) noexcept {
  if (thread_) return thread_->run(job);
  if (is_current()) job();
}

void Context::check(std::string_view action) {
  GLenum first = GL_NO_ERROR;
  for (int i = 0; i < max_error_flags; ++i) {
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR) break;
    is_lost_ |= error == GL_CONTEXT_LOST;
    // Running out of memory causes other errors, and the flags come in any order.
    if (first == GL_NO_ERROR || error == GL_OUT_OF_MEMORY) first = error;
  }
  if (first == GL_NO_ERROR && !is_lost_) return;
  const std::string failure = concat(api_.name, " could not ", action, ": ");
  if (is_lost_) fail(TIC_DEVICE_LOST, failure, "the device was lost");
  switch (first) {
    case GL_OUT_OF_MEMORY: fail(TIC_OUT_OF_MEMORY, failure, "out of device memory");
    case GL_INVALID_ENUM: fail(TIC_SYSTEM_ERROR, failure, "GL_INVALID_ENUM");
    case GL_INVALID_VALUE: fail(TIC_SYSTEM_ERROR, failure, "GL_INVALID_VALUE");
    case GL_INVALID_OPERATION: fail(TIC_SYSTEM_ERROR, failure, "GL_INVALID_OPERATION");
    default: fail(TIC_SYSTEM_ERROR, failure, "error ", first);
  }
}

void Context::check_results(std::string_view action) {
  is_lost_ |= reset_status_ && reset_status_() != GL_NO_ERROR;
  check(action);
}

bool Context::reached(GLsync fence, uint64_t nanoseconds) {
  const GLenum state = glClientWaitSync(fence, 0, nanoseconds);
  if (state == GL_ALREADY_SIGNALED || state == GL_CONDITION_SATISFIED) return true;
  if (state == GL_TIMEOUT_EXPIRED) return false;
  check_results("wait for the device");
  fail(TIC_SYSTEM_ERROR, api_.name, " could not wait for the device, and gave no reason");
}

}  // namespace tic::rt::opengl

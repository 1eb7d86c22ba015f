// An OpenGL context, and what is known about it. Everything else in this folder makes its calls inside a job
// of a Context, and cares neither who made the context nor which thread runs the job.
//
// A job assumes no state. It changes only the program and the buffers bound for copies, storage and indirect
// dispatch.
#pragma once

#include <optional>
#include <utility>

#include "devices/opengl/context_thread.h"
#include "devices/opengl/egl_context.h"
#include "devices/opengl/properties.h"
#include "devices/opengl/saved_state.h"

namespace tic::rt::opengl {

// Every driver takes labels of this length.
constexpr size_t max_label_length = 255;

class Context : public Functions {
 public:
  Context(const Api& api, const TicDeviceDesc& desc);
  // Adopts the current context. Jobs then run on the caller's thread, and its state is restored after each.
  explicit Context(PFNEGLGETPROCADDRESSPROC find);
  ~Context();

  const Api& api() const { return api_; }
  bool is_adopted() const { return !thread_; }
  const Properties& properties() const { return properties_; }

  // Runs `job` with the context current, and then checks for errors. Any thread may call these two.
  // `action` completes "OpenGL could not ...".
  void run(std::string_view action, Job job);
  // For destructors: runs `job` even if the context is lost, and reports nothing. If an adopted context is
  // not current, its objects stay until it ends.
  void clean_up(Job job) noexcept;

  // The rest is for jobs.

  // Fails with the matching status if a call since the last check did.
  void check(std::string_view action);
  // Also asks whether the device was reset, which no error need reveal and which spoils all results.
  void check_results(std::string_view action);
  void bind_storage(GLuint index, GLuint buffer, size_t offset, size_t size);
  // For debuggers. `kind` is GL_BUFFER or GL_PROGRAM.
  void set_name(GLenum kind, GLuint object, std::string_view name);
  bool reached(GLsync fence, uint64_t nanoseconds);

 private:
  // Gives what finds its functions.
  PFNEGLGETPROCADDRESSPROC create_context(const char* select);
  void find_reset_status(PFNEGLGETPROCADDRESSPROC find);
  void run_adopted(Job job);
  bool is_current() const;
  void close() noexcept;

  const Api& api_;
  Egl egl_;
  std::unique_ptr<EglContext> egl_context_;
  std::shared_ptr<void> wgl_context_;
  Properties properties_;
  PFNGLGETGRAPHICSRESETSTATUSPROC reset_status_ = nullptr;  // null if the driver has none
  bool is_lost_ = false;
  GLsync token_ = nullptr;  // tells an adopted context from others, in which its names mean other objects
  SavedState* saved_ = nullptr;  // during a job in an adopted context
  std::optional<ContextThread> thread_;
};

// Owns one object of a context, and may be destroyed on any thread.
template <class Handle, void (*Delete)(const Functions&, Handle)>
class Owned {
 public:
  Owned() = default;
  Owned(Context& context, Handle handle) : context_(&context), handle_(handle) {}
  Owned(Owned&& other) noexcept : context_(other.context_), handle_(std::exchange(other.handle_, {})) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_) context_->clean_up([this] { Delete(*context_, handle_); });
  }

  operator Handle() const { return handle_; }

 private:
  Context* context_ = nullptr;
  Handle handle_{};
};

}  // namespace tic::rt::opengl

// Linux, Android and macOS.
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <thread>

#include "bytes.h"
#include "error.h"
#include "system/cpu_quota.h"
#include "system/system.h"

namespace tic::rt::system {
namespace {

[[noreturn]] void fail_to_load(std::error_code error) {
  fail(TIC_SYSTEM_ERROR, "cannot load the bundle's CPU code: ", error.message());
}

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return last_error();
    if (written > 0) bytes.remove_prefix(written);
  }
  return {};
}

#if defined(__APPLE__)
constexpr const char* system_name = "macos";
constexpr auto own_driver_name = &DriverNames::on_macos;
#elif defined(__ANDROID__)
constexpr const char* system_name = "android";
constexpr auto own_driver_name = &DriverNames::on_android;
#else
#define TIC_HAS_MEMORY_FILES
constexpr const char* system_name = "linux";
constexpr auto own_driver_name = &DriverNames::on_linux;
#endif

#ifdef TIC_HAS_MEMORY_FILES
// A path to an open file that dlopen has not cached.
std::string fresh_path(int descriptor) {
  // By number, because a debugger would take /proc/self to mean itself.
  std::error_code error;
  const std::filesystem::path process = std::filesystem::read_symlink("/proc/self", error);
  if (error) fail(TIC_SYSTEM_ERROR, "loading CPU code needs /proc: ", error.message());
  // Another library may still be loaded under this descriptor's number, though its file was closed.
  for (std::string folder = concat("/proc/", process.native(), "/fd/");; folder += "./") {
    std::string path = concat(folder, descriptor);
    void* cached = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (!cached) return path;
    dlclose(cached);
  }
}
#endif

uint32_t generation = 1;
const AfterFork count_generation([] { ++generation; });

}  // namespace

const char* name() { return system_name; }

DriverLibrary open_driver(const DriverNames& names) {
  if (!(names.*own_driver_name)) return {nullptr, concat(system_name, " has no such driver")};
  void* handle = dlopen(names.*own_driver_name, RTLD_NOW | RTLD_LOCAL);
  return {handle, handle ? "" : dlerror()};
}

void* find_symbol(void* library, const char* name) { return dlsym(library, name); }

#ifdef TIC_HAS_MEMORY_FILES
struct Library::File {
  File() : descriptor(memfd_create("tic-kernels", MFD_CLOEXEC)) {
    if (descriptor < 0) fail_to_load(last_error());
  }
  ~File() { close(descriptor); }

  std::string path() const { return fresh_path(descriptor); }

  int descriptor;
};
#else
// An application that may not run code from a file of its own must embed the bundle.
struct Library::File {
  File() : name(std::filesystem::temp_directory_path() / "tic-XXXXXX"), descriptor(mkstemp(name.data())) {
    if (descriptor < 0) fail_to_load(last_error());
  }
  ~File() {
    close(descriptor);
    unlink(name.c_str());
  }

  std::string path() const { return name; }

  std::string name;
  int descriptor;
};
#endif

Library::Library(std::string_view image) {
  auto file = std::make_unique<File>();
  if (const std::error_code error = write_all(file->descriptor, image)) fail_to_load(error);
  handle_ = dlopen(file->path().c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle_) fail(TIC_BAD_BUNDLE, "cannot load the bundle's CPU code: ", dlerror());
  file_ = file.release();
}

Library::~Library() {
  dlclose(handle_);
  delete file_;
}

Pages::Pages(size_t size) {
  constexpr size_t huge_page = size_t{2} << 20;
  const bool large = size >= huge_page;
  // The slack for aligning is never touched, so it takes only address space.
  mapping_size_ = large ? size + huge_page : std::max<size_t>(size, 1);
  mapping_ = mmap(nullptr, mapping_size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping_ == MAP_FAILED) {
    fail(TIC_OUT_OF_MEMORY, "cannot allocate ", size, " bytes: ", std::generic_category().message(errno));
  }
  data_ = static_cast<std::byte*>(mapping_);
  if (large) {
    const auto address = reinterpret_cast<uintptr_t>(mapping_);
    data_ += round_up(address, huge_page) - address;
#ifdef MADV_HUGEPAGE
    madvise(data_, size, MADV_HUGEPAGE);  // only advice, so a refusal is no failure
#endif
  }
}

Pages::~Pages() { munmap(mapping_, mapping_size_); }

std::FILE* create_file(const std::filesystem::path& path) { return std::fopen(path.c_str(), "wbxe"); }

bool flush_to_disk(std::FILE* file) {
  // EINVAL means that the file system has nothing to flush with.
  return std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
}

std::error_code rename_on_disk(const std::filesystem::path& from, const std::filesystem::path& to) {
  const std::filesystem::path folder = to.parent_path() / ".";
  if (std::rename(from.c_str(), to.c_str()) != 0) return last_error();
  // The file is in place by now, so a folder that cannot be read or flushed is no failure.
  if (const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC); descriptor >= 0) {
    fsync(descriptor);
    close(descriptor);
  }
  return {};
}

uint32_t usable_cores() {
  uint32_t allowed = std::thread::hardware_concurrency();
#ifndef __APPLE__
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) allowed = CPU_COUNT(&cores);
#endif
  return std::max(std::min(allowed, cpu_quota()), 1u);
}

// The thread blocks asynchronous signals, which are meant for the host's own threads.
int start_thread(Thread& thread, size_t stack_size) {
  auto run = [](void* erased) -> void* {
    const auto* self = static_cast<const Thread*>(erased);
    self->function(self->argument);
    return nullptr;
  };
  sigset_t blocked, previous;
  sigfillset(&blocked);
  for (int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGPROF}) sigdelset(&blocked, signal);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);
  pthread_sigmask(SIG_BLOCK, &blocked, &previous);
  pthread_t handle{};
  const int error = pthread_create(&handle, &attributes, run, &thread);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  pthread_attr_destroy(&attributes);
  thread.handle = std::bit_cast<uintptr_t>(handle);
#ifndef __APPLE__
  if (error == 0) pthread_setname_np(handle, "tic worker");
#endif
  return error;
}

void join_thread(const Thread& thread) { pthread_join(std::bit_cast<pthread_t>(thread.handle), nullptr); }

uint32_t process_generation() { return generation; }

AfterFork::AfterFork(void (*reset)()) { pthread_atfork(nullptr, nullptr, reset); }

}  // namespace tic::rt::system

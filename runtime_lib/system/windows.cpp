#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <process.h>
#include <windows.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "error.h"
#include "system/system.h"

namespace tic::rt::system {
namespace {

std::string last_error() { return concat("Windows error ", GetLastError()); }

}  // namespace

const char* name() { return "windows"; }

DriverLibrary open_driver(const DriverNames& names) {
  const char* windows_name = names.on_windows;
  HMODULE handle = LoadLibraryExA(windows_name, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  return {handle, handle ? "" : concat(windows_name, ": ", last_error())};
}

void* find_symbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

// Windows loads code only from a file with a name.
struct Library::File {
  File() {
    if (GetTempFileNameW(std::filesystem::temp_directory_path().c_str(), L"tic", 0, path) == 0)
      fail(TIC_SYSTEM_ERROR, "cannot make a temporary file for the bundle's CPU code: ", last_error());
  }
  ~File() { DeleteFileW(path); }

  wchar_t path[MAX_PATH];
};

Library::Library(std::string_view image) {
  auto file = std::make_unique<File>();
  if (!(std::ofstream(std::filesystem::path(file->path), std::ios::binary) << image).flush())
    fail(TIC_SYSTEM_ERROR, "cannot write the bundle's CPU code to the temporary folder");
  handle_ = LoadLibraryW(file->path);
  if (!handle_) fail(TIC_BAD_BUNDLE, "cannot load the bundle's CPU code: ", last_error());
  file_ = file.release();
}

Library::~Library() {
  FreeLibrary(static_cast<HMODULE>(handle_));
  delete file_;
}

Pages::Pages(size_t size) : mapping_size_(std::max<size_t>(size, 1)) {
  mapping_ = VirtualAlloc(nullptr, mapping_size_, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (!mapping_) fail(TIC_OUT_OF_MEMORY, "cannot allocate ", size, " bytes: ", last_error());
  data_ = static_cast<std::byte*>(mapping_);
}

Pages::~Pages() { VirtualFree(mapping_, 0, MEM_RELEASE); }

// Older C libraries have no "x". The caller's name is new anyway.
std::FILE* create_file(const std::filesystem::path& path) { return _wfopen(path.c_str(), L"wb"); }

bool flush_to_disk(std::FILE* file) { return std::fflush(file) == 0 && _commit(_fileno(file)) == 0; }

std::error_code rename_on_disk(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) return {};
  return {static_cast<int>(GetLastError()), std::system_category()};
}

uint32_t usable_cores() {
  DWORD_PTR own = 0, all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
  return std::max(std::popcount(own), 1);
}

int start_thread(Thread& thread, size_t stack_size) {
  auto run = [](void* erased) -> unsigned {
    const auto* self = static_cast<const Thread*>(erased);
    self->function(self->argument);
    return 0;
  };
  thread.handle =
      _beginthreadex(nullptr, stack_size, run, &thread, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  return thread.handle != 0 ? 0 : errno;
}

void join_thread(const Thread& thread) {
  WaitForSingleObject(reinterpret_cast<HANDLE>(thread.handle), INFINITE);
  CloseHandle(reinterpret_cast<HANDLE>(thread.handle));
}

uint32_t process_generation() { return 1; }

AfterFork::AfterFork(void (*)()) {}

}  // namespace tic::rt::system

// What differs between operating systems. posix.cpp and windows.cpp each define all of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace tic::rt::system {

// As the manifest spells it.
const char* name();

struct DriverLibrary {
  void* handle;       // null if it could not be opened
  std::string error;  // then the reason
};

// Null for a system that has no such driver.
struct DriverNames {
  const char *on_linux = nullptr, *on_windows = nullptr, *on_android = nullptr, *on_macos = nullptr;
};

// Never closed: drivers leave threads and exit handlers behind that do not survive unloading.
DriverLibrary open_driver(const DriverNames& names);
// Null if there is none.
void* find_symbol(void* library, const char* name);

// A shared library loaded from bytes in memory. Loading it by its path in the bundle could run other code
// than was hashed, and would give a rebuilt bundle the old code, because libraries are cached by path.
class Library {
 public:
  explicit Library(std::string_view image);
  Library(const Library&) = delete;
  ~Library();

  void* handle() const { return handle_; }

 private:
  struct File;

  File* file_;  // stays, so that debuggers and profilers can read the symbols
  void* handle_;
};

// Zeroed memory that costs nothing until it is touched.
class Pages {
 public:
  explicit Pages(size_t size);
  Pages(const Pages&) = delete;
  ~Pages();

  std::byte* data() const { return data_; }

 private:
  void* mapping_;
  size_t mapping_size_;
  std::byte* data_;
};

// Opens a file that does not exist yet, for writing. Null, with errno set, if it cannot.
std::FILE* create_file(const std::filesystem::path& path);
// Returns once the disk has the file's contents. False, with errno set, if it cannot.
bool flush_to_disk(std::FILE* file);
// Renames a file within its folder, over any other, and returns once the disk has the change.
std::error_code rename_on_disk(const std::filesystem::path& from, const std::filesystem::path& to);

// The cores in this thread's affinity mask, or as many as a container's CPU limit pays for.
uint32_t usable_cores();

struct Thread {
  void (*function)(void*);
  void* argument;
  uintptr_t handle;
};

// Gives 0 or an errno. `thread` stays where it is until it has been joined.
int start_thread(Thread& thread, size_t stack_size);
void join_thread(const Thread& thread);

// Differs between a process and the children that it forks, and is never 0.
uint32_t process_generation();

// Has `reset` called in each forked child, where the threads that held the parent's locks are gone.
struct AfterFork {
  explicit AfterFork(void (*reset)());
};

}  // namespace tic::rt::system

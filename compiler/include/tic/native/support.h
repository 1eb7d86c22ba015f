// Failures and memory, without standard containers, whose instantiation would dominate a small build.
#pragma once

#include <stdio.h>
#include <tic/math/scalars.h>

namespace tic::native {

// Called for a failed check, an index out of bounds and a full pool. If it returns, the kernel goes on.
inline void (*on_failure)(const char* message) = [](const char* message) {
  fflush(stdout);
  fprintf(stderr, "%s\n", message);
  __builtin_abort();
};

// Called with each line of `print`.
inline void (*on_print)(const char* line) = [](const char* line) { puts(line); };

}  // namespace tic::native

namespace tic::detail::serial {

// For a fault that the program cannot go on from.
[[noreturn]] inline void stop(const char* message) {
  native::on_failure(message);
  __builtin_abort();
}

inline bool all_zero(const char* bytes, size_t size) {
  return size == 0 || (bytes[0] == 0 && __builtin_memcmp(bytes, bytes + 1, size - 1) == 0);
}

// Bytes that grow at the end.
struct Buffer {
  char* bytes = nullptr;
  size_t size = 0, room = 0;

  constexpr Buffer() = default;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { __builtin_free(bytes); }

  void append(const void* more, size_t count) {
    if (size + count >= room) {
      room = 2 * (size + count) + 64;
      void* larger = __builtin_realloc(bytes, room);
      if (larger == nullptr) stop("out of memory");
      bytes = static_cast<char*>(larger);
    }
    __builtin_memcpy(bytes + size, more, count);
    size += count;
    bytes[size] = 0;
  }
  void append(const char* text) { append(text, __builtin_strlen(text)); }
  const char* text() const { return size == 0 ? "" : bytes; }
};

// Such as "count = 5, cubic = 1".
inline Buffer given_settings;

[[noreturn]] inline void stop_with_settings(const char* fault) {
  Buffer message;
  message.append(fault);
  message.append(given_settings.size == 0 ? "" : ", with the settings ");
  message.append(given_settings.text());
  stop(message.text());
}

inline char* zeroed(size_t count, size_t size) {
  // calloc may give null for no bytes.
  void* memory = __builtin_calloc(count == 0 ? 1 : count, size);
  if (memory == nullptr) stop_with_settings("out of memory");
  return static_cast<char*>(memory);
}

// For an extent or a capacity.
inline int checked_size(i64 size) {
  if (size < 0) stop_with_settings("an extent or a capacity is negative");
  if (size > __INT_MAX__) stop_with_settings("an extent or a capacity is more than 2147483647");
  return int(size);
}

}  // namespace tic::detail::serial

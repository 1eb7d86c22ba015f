// What the algorithms ask of the compiler, and what native mode gives in its place.
#pragma once

#include <tic/groups.h>

namespace tic::detail {

#ifdef TIC_NATIVE
template <class T, bool IsExact, class... Extent>
void make_temporary(Handle& storage, Extent... extent) {
  size_t count = 1;
  for (int each : std::initializer_list<int>{extent...}) {
    storage.extent[storage.rank++] = each;
    if (__builtin_mul_overflow(count, size_t(each), &count)) serial::stop("a Temporary is too large");
  }
  storage.data = serial::zeroed(count, sizeof(T));
}
template <class T>
void set_to_zero(T&) {}
inline const void* identity_of(const Handle& storage) {
  return storage.level != nullptr ? reinterpret_cast<const char*>(storage.level) + storage.offset_in_cell
                                  : storage.data;
}
inline int list_axes_of(const Handle& storage) {
  return storage.level != nullptr && storage.level->kind == serial::Kind::dynamic;
}
inline void prefetch(const Handle&, int) {}
inline bool on_cpu() { return true; }
inline bool in_group() { return false; }
#else
// Unless IsExact, the extents may be larger. The elements start with any contents.
template <class T, bool IsExact, class... Extent>
TIC_BUILTIN("algorithms")
void make_temporary(Handle& storage, Extent... extent);
template <class T>
TIC_BUILTIN("algorithms")
void set_to_zero(T& element);
TIC_BUILTIN("algorithms") int identity_of(const Handle& storage);
TIC_BUILTIN("algorithms") int list_axes_of(const Handle& storage);
// For the CPU only. The elements must be of words, and the index may be any.
TIC_BUILTIN("algorithms") void prefetch(const Handle& storage, int index);
TIC_BUILTIN("algorithms") bool on_cpu();
// Whether a range loop here would be spread over a group.
TIC_BUILTIN("algorithms") bool in_group();
#endif

// What every GPU allows.
inline constexpr int portable_group_size = 128;

// For a count that is not negative.
constexpr int parts_of(int count, int length) { return int((u32(count) + u32(length - 1)) / u32(length)); }

struct Run {
  int first, end;
};

// It changes no run that lies within the capacity, but lets the compiler drop the checks of a loop over it.
constexpr Run run_within(int capacity, int first, int length) {
  return {max(first, 0), min(first + length, capacity)};
}

}  // namespace tic::detail

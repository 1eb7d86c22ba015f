// Groups: iterations that share memory and work together. See docs/groups.md.
//
//   for (int row : groups(range(n))) {
//     float tile[256];
//     for (int j : range(256)) tile[j] = a[row, j];
//     out[row] = tile[0] + tile[255];
//   }
#pragma once

#include <tic/lang.h>

namespace tic {
namespace detail {

template <class Plain, bool Sized>
struct TIC_BUILTIN("groups") GroupCursor : Plain {
  int group_size;
};

template <class Plain, bool Sized>
struct Groups {
  GroupCursor<Plain, Sized> first;

  GroupCursor<Plain, Sized> begin() const { return first; }
  CursorEnd end() const { return {}; }
};

template <class Range>
concept IndexRange =
    requires(const Range& indices) { requires __is_same(decltype(indices.end()), CursorEnd); };

#ifdef TIC_NATIVE
template <class Plain, bool Sized>
bool operator!=(GroupCursor<Plain, Sized>& cursor, CursorEnd end) {
  if (serial::instance.loop.cursor == nullptr) serial::instance.has_groups = true;
  return static_cast<Plain&>(cursor) != end;
}
#endif

}  // namespace detail

template <detail::IndexRange Range>
auto groups(const Range& indices) {
  return detail::Groups<decltype(indices.begin()), false>{{indices.begin(), 0}};
}

// `size` is how many invocations a GPU gives each group. No result depends on it.
template <detail::IndexRange Range>
auto groups(const Range& indices, int size) {
  return detail::Groups<decltype(indices.begin()), true>{{indices.begin(), size}};
}

}  // namespace tic

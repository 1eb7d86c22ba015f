// Fields that are local variables.
#pragma once

#include <tic/algorithms/builtins.h>

namespace tic {
namespace detail {

template <class Extent>
int temporary_extent(Extent given) {
  auto extent = +as_number(given);
  bool is_bad = false;
  if constexpr (is_signed<decltype(extent)>) is_bad = extent < 0;
  if constexpr (!__is_same(decltype(extent), int)) is_bad = is_bad || extent > highest_int;
  if (is_bad) fail("an extent of a Temporary is {}, and must be from 0 to 2147483647", extent);
  if constexpr (__is_same(decltype(extent), int))
    return max(extent, 0);
  else
    return is_bad ? 0 : int(extent);
}

// The memory of an algorithm. It starts with any contents, and may be larger than was asked.
template <class T, int Rank, bool IsExact = false>
class TIC_BUILTIN("temporary") Scratch : public Field<T, Rank> {
 public:
  template <class... Extent>
  explicit Scratch(Extent... extent) : Field<T, Rank>(Unshaped()) {
    make_temporary<T, IsExact>(this->handle, extent...);
  }
#ifdef TIC_NATIVE
  ~Scratch() { __builtin_free(this->handle.data); }
#endif
};

}  // namespace detail

template <class T, int Rank = 0>
class TIC_BUILTIN("temporary") Temporary : public detail::Scratch<T, Rank, true> {
 public:
  template <detail::Integer... Extent>
  Temporary(Extent... extent) : detail::Scratch<T, Rank, true>(detail::temporary_extent(extent)...) {
    static_assert(sizeof...(Extent) == Rank,
                  "a Temporary takes one extent per axis, as in Temporary<float, 2> name{64, 64}");
    if constexpr (Rank == 0)
      detail::set_to_zero((*this)[]);
    else
      for (auto index : *this) detail::set_to_zero((*this)[index]);
  }

  template <class Component, int N>
    requires(N == Rank)
  Temporary(vec<Component, N> extents) : Temporary(extents, detail::Axes<N>()) {}

 private:
  template <class Vector, int... Axis>
  Temporary(Vector extents, detail::AxisList<int, Axis...>) : Temporary(extents[Axis]...) {}
};

}  // namespace tic

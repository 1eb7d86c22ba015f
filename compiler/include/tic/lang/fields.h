// Storage that kernels index: fields, which an instance owns, and arrays, which the caller lends.
#pragma once

#include <tic/lang/ranges.h>

namespace tic {
namespace detail {

template <class, int... Axis>
struct AxisList {};
#ifdef __clang__
template <int Rank>
using Axes = __make_integer_seq<AxisList, int, Rank>;
#else
template <int Rank>
using Axes = AxisList<int, __integer_pack(Rank)...>;
#endif

// The index space of a field, an array or a layout node.
template <int Rank>
class Indexed {
  static_assert(Rank >= 0 && Rank <= max_rank, "the rank must be from 0 to 8");

 public:
  TIC_INDEXES int shape(int axis) const
    requires(Rank > 0)
  {
    IndexBox<Rank> box = bounds(Axes<Rank>());
    return box.high[axis] - box.low[axis];
  }
  auto shape() const
    requires(Rank > 0)
  {
    return *cursor_at_extents(Axes<Rank>());
  }
  // The first index on an axis: 0 unless `place_at` moved it.
  TIC_INDEXES int origin(int axis) const
    requires(Rank > 0)
  {
    return bounds(Axes<Rank>()).low[axis];
  }

  CellCursor<Rank == 0 ? 1 : Rank> begin() const {
    static_assert(Rank > 0, "a field of one value has no indices to loop over; write 'name[]'");
    if constexpr (Rank > 0) return {bounds(Axes<Rank>()).begin(), handle};
  }
  CursorEnd end() const { return {}; }

 protected:
  template <class T, class... Index>
  T& at(Index... index) const {
    static_assert(sizeof...(Index) == Rank,
                  "the number of indices must equal the rank, as in 'name[i, j]' for rank 2");
    static_assert((Integer<Index> && ...), "an index must be an integer; convert it with int() or ivec2()");
    return element<T>(handle, int(index)...);
  }
  template <class T, class Component, int N>
  T& at(vec<Component, N> index) const {
    return at_components<T>(index, Axes<N>());
  }

  template <class... Index>
  char& list_at(Index... index) const {
    static_assert(sizeof...(Index) + 1 == Rank, "a list takes one index fewer than its field's rank");
    static_assert((Integer<Index> && ...), "an index must be an integer; convert it with int() or ivec2()");
    return list(handle, int(index)...);
  }
  template <class Component, int N>
  char& list_at(vec<Component, N> index) const {
    return [&]<int... Axis>(AxisList<int, Axis...>) -> char& { return list_at(index[Axis]...); }(Axes<N>());
  }

  Handle handle;
#ifdef TIC_NATIVE
  friend struct serial::Layouts;
#endif

 private:
  template <class T, class Vector, int... Axis>
  T& at_components(const Vector& index, AxisList<int, Axis...>) const {
    return at<T>(index[Axis]...);
  }
  template <int... Axis>
  IndexBox<Rank> bounds(AxisList<int, Axis...>) const {
    return {{detail::origin<Axis>(handle)...}, {(detail::origin<Axis>(handle) + extent<Axis>(handle))...}};
  }
  template <int... Axis>
  Cursor<Rank> cursor_at_extents(AxisList<int, Axis...>) const {
    return {{extent<Axis>(handle)...}, {}, {}};
  }
};

#ifdef TIC_NATIVE
template <class T, int Rank, class = Axes<Rank>>
struct IndexedOf;
template <class T, int Rank, int... Axis>
struct IndexedOf<T, Rank, AxisList<int, Axis...>> : Indexed<Rank> {
  // For a debugger, which cannot call a template.
  [[gnu::used]] const T& peek(decltype(Axis)... index) const { return element<T>(this->handle, index...); }
};
#else
template <class, int Rank>
using IndexedOf = Indexed<Rank>;
#endif

// For a Field whose storage a derived class provides.
struct Unshaped {};

}  // namespace detail

template <class T, int Rank = 0>
class TIC_BUILTIN("field") Field : public detail::IndexedOf<T, Rank> {
  static_assert(sizeof(T) > 0);  // instantiates T even if no kernel uses the field

 public:
  // One value, or a field that a layout tree places.
  constexpr Field() = default;

  template <detail::Integer... Extent>
  constexpr Field(Extent... extent) : declared_rank(sizeof...(Extent)), declared_extents{i64(extent)...} {
    static_assert(sizeof...(Extent) == Rank,
                  "a field takes one extent per axis, as in Field<float, 2> name{64, 64}");
  }

  Field(const Field&) = delete ("a field cannot be copied; take it by reference");
  Field& operator=(const Field&) = delete (
      "a field cannot be assigned as a whole; write 'name[] = value', use 'fill', or copy it in a loop");

  template <class... Index>
  T& operator[](Index... index) {
    return this->template at<T>(index...);
  }
  template <class... Index>
  const T& operator[](Index... index) const {
    return this->template at<T>(index...);
  }

  void fill(T value) {
    if constexpr (Rank == 0)
      (*this)[] = value;
    else
      for (auto index : *this) (*this)[index] = value;
  }

  // For a field in a `dynamic` node. Gives the value's place in the list, or -1 if the list is full.
  // If nothing looks at that result, a full list fails the launch.
  int append(T value) { return append_to(value); }
  int append(int i, T value) { return append_to(value, i); }
  int append(int i, int j, T value) { return append_to(value, i, j); }
  int append(int i, int j, int k, T value) { return append_to(value, i, j, k); }
  template <class Component, int N>
  int append(vec<Component, N> index, T value) {
    return [&]<int... Axis>(detail::AxisList<int, Axis...>) {
      return append_to(value, index[Axis]...);
    }(detail::Axes<N>());
  }
  template <class... Index>
  int length(Index... index) const {
    return detail::list_length(this->list_at(index...));
  }
  template <class... Index>
  void clear(Index... index) {
    detail::clear_list(this->list_at(index...));
  }

 protected:
  explicit Field(detail::Unshaped) : declared_rank(-1) {}

 private:
  template <class... Index>
  int append_to(const T& value, Index... index) {
    char& list = this->list_at(index...);
    int slot = detail::extend_list(list);
    if (slot >= 0) (*this)[index..., slot] = value;
    return detail::check_room(list, slot);
  }

  // Read by the compiler from the declaration's constant value.
  int declared_rank = 0;
  i64 declared_extents[detail::max_rank] = {};
#ifdef TIC_NATIVE
  bool is_allocated =
      declared_rank == Rank && detail::serial::allocate(this->handle, sizeof(T), Rank, declared_extents);
#endif
};

template <class T, int Rank = 1>
class TIC_BUILTIN("array") Array : public detail::IndexedOf<T, Rank> {
  static_assert(Rank >= 1, "an array has at least one axis");
  static_assert(sizeof(T) > 0);  // instantiates T even if the kernel never indexes the array

 public:
  Array() = delete ("an Array is a view of a caller's buffer: take it as a kernel parameter");

  template <class Writable>
    requires(__is_same(const Writable, T) && !__is_same(Writable, T))
  Array(const Array<Writable, Rank>& other) : detail::IndexedOf<T, Rank>{other} {}

#ifdef TIC_NATIVE
  // A view of packed, row-major host memory.
  template <detail::Integer... Extent>
  Array(T* data, Extent... extent) {
    static_assert(sizeof...(Extent) == Rank, "an array takes one extent per axis");
    this->handle = {Rank, {}, {int(extent)...}, const_cast<char*>(reinterpret_cast<const char*>(data))};
  }
#endif

  template <class... Index>
  T& operator[](Index... index) const {
    return this->template at<T>(index...);
  }

  void fill(T value) const {
    for (auto index : *this) (*this)[index] = value;
  }
};

}  // namespace tic

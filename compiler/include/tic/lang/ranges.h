// Index ranges. A range-based `for` whose iterator is a Cursor is parallel.
#pragma once

#include <tic/lang/intrinsics.h>

// C++ needs it for `for (int d : {-1, 0, 1})`. A machine without standard headers can do all else.
#if __has_include(<initializer_list>)
#include <initializer_list>
#endif

namespace tic {
namespace detail {

struct CursorEnd {};

// A parallel loop reads `low` and `high` and sets `at`; a serial one steps in row-major order.
// A reversed one yields its axes last first.
template <int Rank, bool Reversed = false>
struct TIC_BUILTIN("cursor") Cursor {
  int at[Rank], low[Rank], high[Rank];

  constexpr auto operator*() const {
    if constexpr (Rank == 1) {
      return at[0];
    } else {
      vec<int, Rank> index;
      for (int axis = 0; axis < Rank; ++axis) index[axis] = at[Reversed ? Rank - 1 - axis : axis];
      return index;
    }
  }

  constexpr void operator++() {
    bool carry = true;
    for (int axis = Rank - 1; axis >= 0; --axis) {
      int next = at[axis] + int(carry);
      carry = axis > 0 && next == high[axis];
      at[axis] = carry ? low[axis] : next;
    }
  }

  constexpr bool operator!=(CursorEnd) const {
    bool inside = true;
    for (int axis = 0; axis < Rank; ++axis) inside = inside && at[axis] < high[axis];
    return inside;
  }

#ifdef TIC_NATIVE
  constexpr ~Cursor() {
    if (!__builtin_is_constant_evaluated()) serial::end_loop(this);
  }
#endif
};

// A loop with this cursor skips the storage's inactive cells.
template <int Rank>
struct TIC_BUILTIN("cells") CellCursor : Cursor<Rank> {
  Handle storage;
};

template <int Rank>
struct IndexBox {
  int low[Rank], high[Rank];

  constexpr Cursor<Rank> begin() const {
    Cursor<Rank> cursor{};
    for (int axis = 0; axis < Rank; ++axis) {
      cursor.at[axis] = cursor.low[axis] = low[axis];
      cursor.high[axis] = high[axis];
    }
    return cursor;
  }
  constexpr CursorEnd end() const { return {}; }
};

constexpr int highest_int = 0x7fffffff, lowest_int = -highest_int - 1;

// A scoped enum does not convert by itself.
template <class T>
constexpr auto as_number(T value) {
  if constexpr (__is_enum(T))
    return static_cast<__underlying_type(T)>(value);
  else
    return value;
}

// An integer that may not fit an int, or what converts to one.
template <class T>
concept WideBound = requires(T bound) {
  requires __is_integral(decltype(+bound));
  requires !__is_same(decltype(+bound), int);
};

// A bound that an int cannot hold leaves the loop empty. Unless it was empty anyway, the launch fails.
template <bool IsEnd, class Bound>
constexpr int loop_bound(Bound bound) {
  if constexpr (WideBound<Bound>) {
    auto value = +bound;
    bool is_above = value > highest_int, is_below = false;
    if constexpr (is_signed<decltype(value)>) is_below = value < lowest_int;
    if (IsEnd ? is_above : is_below)
      fail("the loop's bound {} does not fit an int; use ndrange with several axes for more iterations",
           value);
    if (is_above || is_below) return IsEnd ? lowest_int : highest_int;
  }
  return int(bound);
}

}  // namespace detail

constexpr detail::IndexBox<1> range(int count) { return {{0}, {count}}; }
constexpr detail::IndexBox<1> range(int low, int high) { return {{low}, {high}}; }

template <detail::WideBound Count>
constexpr detail::IndexBox<1> range(Count count) {
  return {{0}, {detail::loop_bound<true>(count)}};
}
template <class Low, class High>
  requires(detail::WideBound<Low> || detail::WideBound<High>) && (!__is_floating_point(Low)) &&
          (!__is_floating_point(High))
constexpr detail::IndexBox<1> range(Low low, High high) {
  return {{detail::loop_bound<false>(low)}, {detail::loop_bound<true>(high)}};
}

template <class... Bound>
  requires(__is_floating_point(Bound) || ...)
detail::IndexBox<1> range(Bound...) =
    delete ("the bounds of a range must be integers; convert them with int()");

template <detail::Integer... Extent>
constexpr detail::IndexBox<sizeof...(Extent)> ndrange(Extent... extent) {
  static_assert(sizeof...(Extent) >= 1 && sizeof...(Extent) <= detail::max_rank,
                "a loop has from 1 to 8 axes");
  return {{}, {detail::loop_bound<true>(detail::as_number(extent))...}};
}

template <int Rank>
constexpr detail::IndexBox<Rank> ndrange(vec<int, Rank> low, vec<int, Rank> high) {
  static_assert(Rank <= detail::max_rank, "a loop has from 1 to 8 axes");
  detail::IndexBox<Rank> box{};
  for (int axis = 0; axis < Rank; ++axis) {
    box.low[axis] = low[axis];
    box.high[axis] = high[axis];
  }
  return box;
}

template <int Rank>
constexpr detail::IndexBox<Rank> ndrange(vec<int, Rank> extents) {
  return ndrange(vec<int, Rank>(0), extents);
}

}  // namespace tic

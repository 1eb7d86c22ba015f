// The fields, arrays and local arrays that algorithms take, and how many of their items.
#pragma once

#include <tic/algorithms/builtins.h>

namespace tic::detail {

template <class T>
struct Unqualified {
  using Type = T;
};
template <class T>
struct Unqualified<const T> : Unqualified<T> {};
template <class T>
struct Unqualified<T&> : Unqualified<T> {};

template <class Items>
concept Sequence = requires(Items& items) {
  requires __is_same(decltype(items.shape()), int);
  items[0];
};

template <class Items>
concept OfOtherRank = !Sequence<Items> && requires(Items& items) { items.shape(0); };

// A fixed array or a std::array.
template <class Items>
concept LocalArray =
    !requires(Items& items) { items.shape(0); } && requires(Items& items) { items[0]; } &&
    (!requires(Items& items) { *items; } || requires(Items& items) { []<class T, auto N>(T(&)[N]) {}(items); });

template <class Items>
Items& any_of_type();
template <class Items>
using ItemOf = typename Unqualified<decltype(any_of_type<Items>()[0])>::Type;

template <class Items>
concept Writable = requires(Items& items, ItemOf<Items> item) { items[0] = item; };

template <LocalArray Items>
inline constexpr int local_length = sizeof(Items) / sizeof(ItemOf<Items>);

template <class Items>
int size_of(const Items& items) {
  if constexpr (LocalArray<Items>)
    return local_length<Items>;
  else
    return list_axes_of(items.begin().storage) != 0 ? list_length(list(items.begin().storage))
                                                    : items.shape(0);
}

// A bad index is reported by this name.
template <class Items>
TIC_INDEXES auto& local_array(Items& items, int position) {
  return items[position];
}

template <class Items>
TIC_INDEXES auto& item_at(Items& items, int position) {
  if constexpr (LocalArray<Items>)
    return local_array(items, position);
  else
    return items[items.origin(0) + position];
}

// A count past the size fails as the index of its last item does, and then counts as none.
template <class Items, class Count>
TIC_INDEXES int checked_count(Items& items, Count given) {
  auto count = +as_number(given);
  if (count <= 0) return 0;
  int last = count > highest_int ? highest_int : int(count) - 1;
  if (last < size_of(items)) return last + 1;
  [[maybe_unused]] auto& missing = item_at(items, last);
  return 0;
}

}  // namespace tic::detail

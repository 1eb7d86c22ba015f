// A stable sort by an integer or a float key.
#pragma once

#include <tic/algorithms/sort_on_cpu.h>
#include <tic/algorithms/sort_on_gpu.h>

namespace tic {
namespace detail {

// `make(i)` gives each entry, once, and `finish(i, entry)` gets them in order. The host must know `capacity`,
// and how many of the low bytes may differ.
template <class Entry, int KeyBytes, class Make, class Bits, class Finish>
void sort_entries(int capacity, int count, Make make, Bits bits_of, Finish finish,
                  int used_bytes = KeyBytes) {
  if (on_cpu())
    sort_on_cpu<Entry>(capacity, count, make, bits_of, finish);
  else
    sort_on_gpu<Entry, KeyBytes>(capacity, count, make, bits_of, finish, used_bytes);
}

template <class Bits, class Load>
struct Keyed {
  Bits bits;
  Load load;
};

// Each item finds its place by counting those that come first.
template <class Items, class KeyOf>
void sort_local(Items& items, int count, KeyOf key_of) {
  using T = ItemOf<Items>;
  T unsorted[local_length<Items>];
  decltype(ordered_bits(key_of(items[0]))) keys[local_length<Items>];
  auto note = [&](int i) { keys[i] = ordered_bits(key_of(unsorted[i] = items[i])); };
  auto place = [&](int i) {
    int rank = 0;
    for (int other = 0; other < count; ++other)
      rank += other < i ? !(keys[i] < keys[other]) : keys[other] < keys[i];
    items[rank] = unsorted[i];
  };
  if (in_group()) {
    for (int i : range(count)) note(i);
    [[tic::racy]] for (int i : range(count))
      place(i);
  } else {
    for (int i = 0; i < count; ++i) note(i);
    for (int i = 0; i < count; ++i) place(i);
  }
}

struct OwnKey {
  template <class T>
  T operator()(const T& item) const {
    return item;
  }
};

template <class Items, class KeyOf>
void sort_by_key(Items& items, int count, KeyOf key_of) {
  using T = ItemOf<Items>;
  using Key = typename Unqualified<decltype(key_of(items[0]))>::Type;
  using Bits = decltype(ordered_bits(Key()));
  constexpr int max_carried_bytes = 16;
  auto bits_of = [](const auto& entry) { return entry.bits; };
  if constexpr (LocalArray<Items>) {
    sort_local(items, count, key_of);
  } else if constexpr (__is_same(KeyOf, OwnKey)) {
    sort_entries<T, sizeof(T)>(
        items.shape(0), count, [&](int i) { return item_at(items, i); },
        [](T item) { return ordered_bits(item); }, [&](int i, T item) { item_at(items, i) = item; });
  } else if constexpr (sizeof(T) <= max_carried_bytes) {
    using Entry = Keyed<Bits, T>;
    sort_entries<Entry, sizeof(Key)>(
        items.shape(0), count,
        [&](int i) { return Entry{ordered_bits(key_of(item_at(items, i))), item_at(items, i)}; }, bits_of,
        [&](int i, const Entry& entry) { item_at(items, i) = entry.load; });
  } else {
    using Entry = Keyed<Bits, int>;
    Scratch<T, 1> unsorted{items.shape(0)};
    auto make = [&](int i) {
      unsorted[i] = item_at(items, i);
      return Entry{ordered_bits(key_of(item_at(items, i))), i};
    };
    sort_entries<Entry, sizeof(Key)>(items.shape(0), count, make, bits_of,
                                     [&](int i, Entry entry) { item_at(items, i) = unsorted[entry.load]; });
  }
}

// A mistake gets one message, and none from the code within.
template <class Items, class KeyOf>
void sort_counted(Items& items, int count, KeyOf key_of) {
  if constexpr (!Writable<Items>)
    static_assert(sizeof(KeyOf) == 0, "'sort' moves the items, so they cannot be const");
  else if constexpr (!requires { key_of(items[0]); })
    static_assert(sizeof(KeyOf) == 0,
                  "'sort' takes a function that gives the key of one item, and not a comparison of two");
  else if constexpr (!SortKey<typename Unqualified<decltype(key_of(items[0]))>::Type>)
    static_assert(sizeof(KeyOf) == 0,
                  "a key must be an integer, an enum or a float; give 'sort' a function that computes one");
  else
    sort_by_key(items, count, key_of);
}

}  // namespace detail

// Puts the first `count` items in ascending order of `key(item)`. Equal ones keep their order.
template <detail::Container Items, detail::Integer Count, class KeyOf = detail::OwnKey>
void sort(Items&& items, Count count, KeyOf key = {}) {
  detail::sort_counted(items, detail::checked_count(items, count), key);
}

template <detail::Container Items, class KeyOf = detail::OwnKey>
  requires(!detail::Integer<KeyOf>)
void sort(Items&& items, KeyOf key = {}) {
  detail::sort_counted(items, detail::size_of(items), key);
}

#ifdef __TIC__
template <detail::Container Items, class Count, class... KeyOf>
void sort(Items&&, const Field<Count>&, KeyOf...) = delete ("read the count from its field, as in 'count[]'");
template <detail::OfOtherRank Items, class... Rest>
void sort(Items&&, const Rest&...) = delete ("'sort' takes a field or an array of one axis");
#endif

}  // namespace tic

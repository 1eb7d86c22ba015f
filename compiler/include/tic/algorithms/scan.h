// Prefix sums, and the compaction that is built on them.
#pragma once

#include <tic/algorithms/containers.h>
#include <tic/algorithms/temporary.h>

namespace tic {
namespace detail {

// In what follows, `read(i)` gives an item and may be called twice. `write(i, before, item)` then gets the
// sum of those before it.

template <class T>
class RunningSum {
 public:
  // Floats that start from 0 lose fewer digits.
  explicit RunningSum(T start) : start(start), sum(is_integer<T> ? start : T()) {}

  void take(int i, T item, auto write) {
    write(i, is_integer<T> ? sum : T(start + sum), item);
    sum = T(sum + item);
  }
  T taken() const { return is_integer<T> ? T(sum - start) : sum; }

 private:
  T start, sum;
};

// Gives the sum of the items.
template <class T, class Read, class Write>
T scan_in_order(int first, int end, T start, Read read, Write write) {
  RunningSum<T> running(start);
  for (int i = first; i < end; ++i) running.take(i, read(i), write);
  return running.taken();
}

// Each invocation adds up a run of items, and the runs' sums are scanned by doubling.
template <class T, int Length, class Read, class Write>
T scan_over_group(int count, Read read, Write write) {
  constexpr int runs = Length < portable_group_size ? Length : portable_group_size;
  constexpr int run_length = parts_of(Length, runs);
  T sums[2][runs];
  [[tic::racy]] for (int run : range(runs)) {
    T sum{};
    for (int i = run * run_length; i < min((run + 1) * run_length, count); ++i) sum = T(sum + read(i));
    sums[0][run] = sum;
  }
  int latest = 0;
  for (int step = 1; step < runs; step *= 2, latest ^= 1) [[tic::racy]]
    for (int run : range(runs))
      sums[~latest & 1][run] =
          run < step ? sums[latest & 1][run] : T(sums[latest & 1][run - step] + sums[latest & 1][run]);
  [[tic::racy]] for (int run : range(runs))
    scan_in_order(run * run_length, min((run + 1) * run_length, count),
                  run == 0 ? T() : sums[latest & 1][run - 1], read, write);
  return sums[latest & 1][runs - 1];
}

// The two forms add in different orders.
template <class T>
bool scans_as_on_cpu() {
#ifdef __TIC_EXACT__
  if constexpr (!is_integer<T>) return false;
#endif
  return on_cpu();
}

template <bool IsInclusive, class Items>
auto scan_local(Items& items, int count) {
  using T = ItemOf<Items>;
  auto read = [&](int i) { return items[i]; };
  auto write = [&](int i, T before, T item) { items[i] = IsInclusive ? T(before + item) : before; };
  if (in_group())
    if (!scans_as_on_cpu<T>()) return scan_over_group<T, local_length<Items>>(count, read, write);
  return scan_in_order(0, count, T(), read, write);
}

// An odd number of items for each invocation keeps their runs in different banks of shared memory.
template <class T>
inline constexpr int scan_tile = portable_group_size * (sizeof(T) <= 4    ? 15
                                                        : sizeof(T) <= 8  ? 7
                                                        : sizeof(T) <= 16 ? 3
                                                                          : 1);

// One group's exclusive scan of any number of items, a tile at a time.
template <class T, int Tile, class Place>
T scan_by_tiles(int count, Place place) {
  T total{};
  for (int first = 0; first < count; first += Tile) {
    T tile[Tile];
    for (int j : range(Tile)) tile[j] = j < count - first ? place(first + j) : T();
    T sum = scan_local<false>(tile, Tile);
    for (int j : range(Tile))
      if (j < count - first) place(first + j) = T(total + tile[j]);
    total = T(total + sum);
  }
  return total;
}

// No group waits for another: the tiles are added up, their sums scanned, and then the tiles.
template <class T, class Read, class Write>
T scan_on_gpu(int capacity, int count, Read read, Write write) {
  constexpr int length = scan_tile<T>;
  int tiles = parts_of(capacity, length);
  Scratch<T, 1> tile_sums{tiles};
  Scratch<T, 0> total;
  [[tic::racy]] for (int t : groups(range(tiles), portable_group_size)) {
    int first = t * length;
    if (first >= count) continue;
    T sum{};
    for (int j : range(min(count - first, length))) sum += read(first + j);
    tile_sums[t] = sum;
  }
  [[tic::racy]] for ([[maybe_unused]] int only : groups(range(1), portable_group_size))
    total[] = scan_by_tiles<T, length>(parts_of(count, length), [&](int t) -> T& { return tile_sums[t]; });
  [[tic::racy]] for (int t : groups(range(tiles), portable_group_size)) {
    int first = t * length;
    if (first >= count) continue;
    T tile[length];
    for (int j : range(length)) tile[j] = j < count - first ? read(first + j) : T();
    scan_local<false>(tile, length);
    for (int j : range(length))
      if (j < count - first) write(first + j, T(tile_sums[t] + tile[j]), read(first + j));
  }
  return total[];
}

// Scans a run, and gives the sum of the one that lies `Ahead` of it.
template <int Ahead, class T, class Read, class Write>
T scan_and_look_ahead(int capacity, Run run, RunningSum<T> running, Read read, Write write) {
  constexpr int unrolled = 4;
  T sum{};
  // The second bound only spares the checks.
  for (int i = run.first, end = min(run.end, max(capacity, 0) - (Ahead + unrolled - 1)); i < end;
       i += unrolled) {
    T items[unrolled];
    for (int j = 0; j < unrolled; ++j) {
      items[j] = read(i + j);
      sum = T(sum + read(i + j + Ahead));
    }
    for (int j = 0; j < unrolled; ++j) running.take(i + j, items[j], write);
  }
  return sum;
}

// The items go by in waves that stay in the cache between being added up and being scanned. A thread scans a
// part of one wave while it adds up a part of the next, so that it works while the memory delivers.
template <class T, class Read, class Write>
T scan_on_cpu(int capacity, int count, Read read, Write write) {
  // A power of two would put both parts in the same sets of the cache.
  constexpr int length = 8200, wave = sizeof(T) <= 8 ? 64 : 32;
  int parts = parts_of(count, length);
  Scratch<T, 1> part_sums{parts_of(capacity, length)};
  auto run_of = [&](int part) {
    bool exists = part >= 0 && part < parts;
    return run_within(capacity, exists ? part * length : 0, exists ? min(count - part * length, length) : 0);
  };
  T total{};
  for (int first = 0; first < parts + wave; first += wave) {
    [[tic::racy]] for (int k : groups(range(min(parts, wave)))) {
      int part = first + k;
      Run scanned = run_of(part - wave), added = run_of(part);
      T start = scanned.first < scanned.end ? part_sums[part - wave] : T(), sum{};
      if (first > 0 && added.end - added.first == length) {
        sum = scan_and_look_ahead<wave * length>(capacity, scanned, RunningSum<T>(start), read, write);
      } else {
        scan_in_order(scanned.first, scanned.end, start, read, write);
        for (int i : range(added.first, added.end)) sum += read(i);
      }
      if (part < parts) part_sums[part] = sum;
    }
    total = T(total + scan_in_order(
                          first, min(first + wave, parts), total, [&](int part) { return part_sums[part]; },
                          [&](int part, T before, T) { part_sums[part] = before; }));
  }
  return total;
}

// The host must know `capacity`, which `count` does not pass.
template <class T, class Read, class Write>
T scan(int capacity, int count, Read read, Write write) {
  if (scans_as_on_cpu<T>()) return scan_on_cpu<T>(capacity, count, read, write);
  return scan_on_gpu<T>(capacity, count, read, write);
}

template <bool IsInclusive, class Items>
auto scan_in_place(Items& items, int count) {
  using T = ItemOf<Items>;
  static_assert(
      requires(T a) {
        a += a;
        a + a;
      } && !__is_same(T, bool), "a scan adds numbers or vectors; to count, use integers");
  T total{};
  if constexpr (!Writable<Items>)
    static_assert(sizeof(T) == 0, "a scan replaces the items, so they cannot be const");
  else if constexpr (LocalArray<Items>)
    total = scan_local<IsInclusive>(items, count);
  else
    total = scan<T>(
        items.shape(0), count, [&](int i) { return item_at(items, i); },
        [&](int i, T before, T item) { item_at(items, i) = IsInclusive ? T(before + item) : before; });
  // Floats that are added in another order might differ from the last item.
  if constexpr (IsInclusive && !is_integer<T>)
    if (count > 0) total = item_at(items, count - 1);
  return total;
}

template <class From, class To, class Keep>
int compact_counted(From& from, int count, To& to, Keep keep) {
  int capacity = from.shape(0);
  Scratch<u8, 1> is_kept{capacity};
  for (int i : range(count)) is_kept[i] = keep(item_at(from, i)) ? 1 : 0;
  auto copy_kept = [&](auto source) {
    return scan<int>(
        capacity, count, [&](int i) { return int(is_kept[i]); },
        [&](int i, int before, int flag) {
          if (flag != 0) item_at(to, before) = source(i);
        });
  };
  if (identity_of(from.begin().storage) != identity_of(to.begin().storage))
    return copy_kept([&](int i) { return item_at(from, i); });
  Scratch<ItemOf<From>, 1> unmoved{capacity};
  for (int i : range(count)) unmoved[i] = item_at(from, i);
  return copy_kept([&](int i) { return unmoved[i]; });
}

template <class Items>
concept Container = Sequence<Items> || LocalArray<typename Unqualified<Items>::Type>;

}  // namespace detail

// Each replaces the first `count` items by sums, and gives the sum of them all.
template <detail::Container Items, detail::Integer Count>
auto exclusive_scan(Items&& items, Count count) {
  return detail::scan_in_place<false>(items, detail::checked_count(items, count));
}
template <detail::Container Items>
auto exclusive_scan(Items&& items) {
  return detail::scan_in_place<false>(items, detail::size_of(items));
}
template <detail::Container Items, detail::Integer Count>
auto inclusive_scan(Items&& items, Count count) {
  return detail::scan_in_place<true>(items, detail::checked_count(items, count));
}
template <detail::Container Items>
auto inclusive_scan(Items&& items) {
  return detail::scan_in_place<true>(items, detail::size_of(items));
}

#ifdef __TIC__
template <detail::OfOtherRank Items, class... Count>
void exclusive_scan(Items&&, const Count&...) = delete ("a scan takes a field or an array of one axis");
template <detail::OfOtherRank Items, class... Count>
void inclusive_scan(Items&&, const Count&...) = delete ("a scan takes a field or an array of one axis");
#endif

// Copies the items that `keep` accepts to the start of `to`, in order, and gives their number.
template <detail::Sequence From, detail::Integer Count, detail::Sequence To, class Keep>
int compact(const From& from, Count count, To&& to, Keep keep) {
  return detail::compact_counted(from, detail::checked_count(from, count), to, keep);
}
template <detail::Sequence From, detail::Sequence To, class Keep>
int compact(const From& from, To&& to, Keep keep) {
  return detail::compact_counted(from, detail::size_of(from), to, keep);
}

}  // namespace tic

// A radix sort by bytes, from the lowest. Each takes three dispatches, in which no group waits for another.
#pragma once

#include <tic/algorithms/keys.h>
#include <tic/algorithms/scan.h>

namespace tic::detail {

// What fills the 16 KiB of shared memory that every device has.
inline constexpr int sort_tile = 14 * portable_group_size;
// One invocation adds up the counts of so many as quickly as a group does.
inline constexpr int max_tiles_in_order = 32;

// Gives each entry of a tile the next place of its digit. The invocations of a round mark their digits in a
// mask, whose lower bits then count the entries that come first.
template <class Digit>
void rank_tile(int count, Digit digit_at, ivec2 (&places)[256], int (&order)[sort_tile]) {
  constexpr int lanes = portable_group_size, words = lanes / 32;
  u32 masks[256][words];
  int digits[lanes];
  for (int round = 0; round < count; round += lanes) {
    for (int lane : range(lanes)) {
      if (round + lane >= count) continue;
      digits[lane] = digit_at(round + lane);
      masks[digits[lane] & 255][lane / 32] |= 1u << lane % 32;
    }
    for (int lane : range(lanes)) {
      if (round + lane >= count) continue;
      int digit = digits[lane] & 255, rank = places[digit].y;
      for (int word = 0; word < words; ++word)
        rank += popcount(masks[digit][word] & (word < lane / 32   ? ~0u
                                               : word > lane / 32 ? 0u
                                                                  : (1u << lane % 32) - 1));
      order[rank] = round + lane;
    }
    for (int lane : range(lanes)) {
      if (round + lane >= count) continue;
      masks[digits[lane] & 255][lane / 32] ^= 1u << lane % 32;
      ++places[digits[lane] & 255].y;
    }
  }
}

template <class Entry, class Digit>
void sort_by_digit(int capacity, int count, Field<Entry, 1>& from, Field<Entry, 1>& to, Digit digit_of) {
  int tiles = parts_of(capacity, sort_tile), used = parts_of(count, sort_tile);
  Scratch<int, 2> digit_counts{256, tiles};
  Scratch<int, 1> digit_totals{256};
  [[tic::racy]] for (int t : groups(range(tiles), portable_group_size)) {
    if (t >= used) continue;
    int bins[256];
    for (int j : range(min(count - t * sort_tile, sort_tile))) ++bins[digit_of(from[t * sort_tile + j])];
    for (int digit : range(256)) digit_counts[digit, t] = bins[digit];
  }
  if (tiles <= max_tiles_in_order) {
    for (int digit : range(256))
      digit_totals[digit] = scan_in_order(
          0, used, 0, [&](int t) { return digit_counts[digit, t]; },
          [&](int t, int before, int) { digit_counts[digit, t] = before; });
  } else {
    [[tic::racy]] for (int digit : groups(range(256), portable_group_size))
      digit_totals[digit] = scan_by_tiles<int, 5 * portable_group_size>(
          used, [&](int t) -> int& { return digit_counts[digit, t]; });
  }
  [[tic::racy]] for (int t : groups(range(tiles), portable_group_size)) {
    if (t >= used) continue;
    int first = t * sort_tile, length = min(count - first, sort_tile);
    // Where each digit starts in the result, and in the sorted tile.
    ivec2 places[256];
    for (int digit : range(256))
      places[digit] = {
          digit_totals[digit],
          (t + 1 < used ? digit_counts[digit, t + 1] : digit_totals[digit]) - digit_counts[digit, t]};
    scan_local<false>(places, 256);
    for (int digit : range(256)) places[digit].x += digit_counts[digit, t] - places[digit].y;
    int order[sort_tile];
    rank_tile(length, [&](int j) { return digit_of(from[first + j]); }, places, order);
    // In sorted order, so that neighbours write to neighbouring places.
    for (int j : range(length)) {
      Entry entry = from[first + order[j]];
      to[places[digit_of(entry)].x + j] = entry;
    }
  }
}

template <class Entry, int KeyBytes, class Make, class Bits, class Finish>
void sort_on_gpu(int capacity, int count, Make make, Bits bits_of, Finish finish, int used_bytes) {
  Scratch<Entry, 1> entries{capacity}, moved_entries{capacity};
  // A count from the device would take a dispatch of its own.
  for (int i : range(capacity))
    if (i < count) entries[i] = make(i);
  for (int byte = 0; byte < used_bytes; byte += 2) {
    sort_by_digit(capacity, count, entries, moved_entries,
                  [&](const Entry& entry) { return byte_of(bits_of(entry), byte); });
    if constexpr (KeyBytes > 1)
      sort_by_digit(capacity, count, moved_entries, entries,
                    [&](const Entry& entry) { return byte_of(bits_of(entry), byte + 1); });
  }
  [[tic::racy]] for (int i : range(capacity))
    if (i < count) finish(i, KeyBytes > 1 ? entries[i] : moved_entries[i]);
}

}  // namespace tic::detail

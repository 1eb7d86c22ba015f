// One pass through memory splits the entries into buckets by their highest bits. Each bucket is then sorted
// in the cache, from its lowest bits.
#pragma once

#include <tic/algorithms/keys.h>
#include <tic/algorithms/scan.h>

namespace tic::detail {

inline constexpr int max_bucket_bits = 10, max_buckets = 1 << max_bucket_bits, max_sort_parts = 32;

template <class Number>
int bit_width_of(Number number) {
  return 8 * int(sizeof(Number)) - countl_zero(number);
}

// The rows of the scratch memory, and a position in one.
struct Stretch {
  int row, first;
};

template <class Entry, class Number>
void sort_by_insertion(Field<Entry, 2>& entries, Stretch at, int count, Number number_of) {
  for (int i = at.first + 1; i < at.first + count; ++i) {
    Entry entry = entries[at.row, i];
    int place = i;
    for (; place > at.first && number_of(entry) < number_of(entries[at.row, place - 1]); --place)
      entries[at.row, place] = entries[at.row, place - 1];
    entries[at.row, place] = entry;
  }
}

// A processor may hold back a load until it knows the addresses of all earlier stores. So this loads a few
// entries before it hands over any, and `take(entries, count)` should order its own work likewise.
template <class Entry, class Take>
void for_each_batch(Field<Entry, 2>& entries, Stretch from, int count, Take take) {
  constexpr int length = 4;
  Run run = run_within(entries.shape(1), from.first, count);
  int i = run.first, row = from.row & 1;
  for (; i < run.end && i < max(run.end, length) - (length - 1) && run.end >= length; i += length) {
    Entry batch[] = {entries[row, i], entries[row, i + 1], entries[row, i + 2], entries[row, i + 3]};
    take(batch);
  }
  for (i = max(i, 0); i < run.end; ++i) {
    Entry batch[] = {entries[row, i]};
    take(batch);
  }
}

template <class Entry, int Digits, class Digit>
void count_digits(Field<Entry, 2>& entries, Stretch from, int count, int (&counts)[Digits], Digit digit_of) {
  for_each_batch(entries, from, count, [&](const auto& batch) {
    for (const Entry& entry : batch) ++counts[digit_of(entry) & (Digits - 1)];
  });
}

// Moves each entry to the next place of its digit.
template <class Entry, int Digits, class Digit>
void distribute(Field<Entry, 2>& entries, Stretch from, int count, int row, int (&places)[Digits],
                Digit digit_of) {
  for_each_batch(entries, from, count, [&]<int Length>(const Entry(&batch)[Length]) {
    int taken[Length];
    for (int k = 0; k < Length; ++k) taken[k] = places[digit_of(batch[k]) & (Digits - 1)]++;
    for (int k = 0; k < Length; ++k) entries[row & 1, taken[k]] = batch[k];
  });
}

// Sorts by the lowest `bits`, to and fro between two stretches. Gives the one that has the result.
template <class Entry, class Number>
Stretch sort_bucket(Field<Entry, 2>& entries, Stretch from, Stretch to, int count, int bits,
                    Number number_of) {
  constexpr int max_inserted = 32, max_digit_bits = 11;
  if (count <= max_inserted) {
    sort_by_insertion(entries, from, count, number_of);
    return from;
  }
  int passes = parts_of(bits, min(bit_width_of(count), max_digit_bits)),
      width = parts_of(bits, max(passes, 1));
  int places[1 << max_digit_bits], digits = min(1 << width, 1 << max_digit_bits);
  for (int pass = 0; pass < passes; ++pass) {
    auto digit_of = [&](const Entry& entry) { return int(number_of(entry) >> pass * width) & (digits - 1); };
    for (int digit : range(digits)) places[digit] = 0;
    count_digits(entries, from, count, places, digit_of);
    scan_in_order(
        0, digits, to.first, [&](int digit) { return places[digit]; },
        [&](int digit, int before, int) { places[digit] = before; });
    distribute(entries, from, count, to.row, places, digit_of);
    Stretch emptied = from;
    from = to;
    to = emptied;
  }
  return from;
}

template <class Entry, class Make, class Bits, class Finish>
void sort_on_cpu(int capacity, int count, Make make, Bits bits_of, Finish finish) {
  constexpr int bucket_size_bits = 12, min_part_length = 1 << 14;
  using Number = decltype(as_one_number(bits_of(Entry())));
  Scratch<Entry, 2> entries{2, capacity};
  Number lowest = ~Number(), highest = 0;
  for (int i : range(count)) {
    Entry entry = make(i);
    entries[0, i] = entry;
    atomic_min(lowest, as_one_number(bits_of(entry)));
    atomic_max(highest, as_one_number(bits_of(entry)));
  }
  Number base = min(lowest, highest);
  int bits = bit_width_of(Number(highest - base));
  int bucket_bits = clamp(min(bit_width_of(count) - bucket_size_bits, bits), 0, max_bucket_bits);
  int buckets = 1 << bucket_bits, low_bits = bits - bucket_bits;
  auto number_of = [&](const Entry& entry) { return Number(as_one_number(bits_of(entry)) - base); };
  auto bucket_of = [&](const Entry& entry) {
    return int(number_of(entry) >> min(low_bits, 8 * int(sizeof(Number)) - 1)) & (buckets - 1);
  };

  int parts = clamp(count / min_part_length, 1, max_sort_parts), part_length = parts_of(count, parts);
  Scratch<int, 2> part_places{max_sort_parts, max_buckets};
  Scratch<int, 1> bucket_starts{max_buckets + 1};
  [[tic::racy]] for (int part : groups(range(parts))) {
    int bins[max_buckets], first = part * part_length;
    count_digits(entries, {0, first}, min(count - first, part_length), bins, bucket_of);
    for (int bucket : range(buckets)) part_places[part, bucket] = bins[bucket];
  }
  for (int bucket = 0, place = 0; bucket < buckets; ++bucket) {
    bucket_starts[bucket] = place;
    for (int part = 0; part < parts; ++part) {
      int own = part_places[part, bucket];
      part_places[part, bucket] = place;
      place += own;
    }
  }
  bucket_starts[buckets] = count;
  [[tic::racy]] for (int part : groups(range(parts))) {
    int places[max_buckets], first = part * part_length;
    for (int bucket : range(buckets)) places[bucket] = part_places[part, bucket];
    distribute(entries, {0, first}, min(count - first, part_length), 1, places, bucket_of);
  }

  // The buckets of one task use the same spare room, which then stays in the cache.
  int in_task = max(buckets / 64, 1);
  [[tic::racy]] for (int task : groups(range(buckets / in_task))) {
    Stretch spare{0, bucket_starts[task * in_task]};
    for (int bucket = task * in_task; bucket < (task + 1) * in_task; ++bucket) {
      int first = bucket_starts[bucket], length = bucket_starts[bucket + 1] - first;
      Stretch sorted = sort_bucket(entries, {1, first}, spare, length, low_bits, number_of);
      for (int i : range(length)) finish(first + i, entries[sorted.row, sorted.first + i]);
    }
  }
}

}  // namespace tic::detail

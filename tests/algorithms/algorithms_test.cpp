// Sorts, scans and compaction of seeded inputs against the standard library's. `--rng-seed N` gives others.
#include <sequences.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "support.h"

namespace {

// Around each length at which an algorithm changes its way: a group, a tile, a bucket, a part, and a tile of
// tiles.
std::vector<int> lengths() {
  std::vector<int> all{0, 1, 2, 32, 33, 128, 129, 896, 897, 1792, 1793, 1920, 1921, 4095, 4096};
  // The double is an interpreter.
  if (tested_target() != "cuda")
    all.insert(all.end(), {8200, 8201, 32767, 32768, 57344, 57345, 270001, 524801, 1150001});
  if (tested_target() == "cpu") all.push_back(4200001);
  return all;
}

sequences::Instance make_instance() {
  static const auto bundle = unwrap(sequences::load_bundle(TIC_SEQUENCES_BUNDLE));
  return unwrap(sequences::Instance::create(tested_device(), bundle));
}

// Any bits, a few values, a narrow band with outliers, or a descending run.
std::vector<uint64_t> numbers_for(int length, int kind) {
  std::mt19937_64 random(Catch::rngSeed() + length + kind);
  std::vector<uint64_t> numbers(length);
  for (int i = 0; i < length; ++i) {
    uint64_t bits = random();
    const uint64_t of_each_kind[] = {bits, bits % 3 * 0x4001000040010001, i % 1000 == 7 ? bits : bits % 5000,
                                     uint64_t(length - i)};
    numbers[i] = of_each_kind[kind % 4];
  }
  return numbers;
}

// `run` gets items, of which it must leave those after the count alone.
template <class Item>
void for_each_input(auto make_item, auto run) {
  int kind = static_cast<int>(Catch::rngSeed() % 4);
  for (int count : lengths()) {
    for (int turn = 0; turn < (tested_target() == "cpu" && count < 1000000 ? 4 : 1); ++turn) {
      CAPTURE(count, ++kind);
      std::vector<Item> items;
      for (uint64_t number : numbers_for(count + 3 * (count % 2), kind))
        items.push_back(make_item(number, static_cast<int>(items.size())));
      run(items, count);
    }
  }
}

template <class Item>
void expect_sorted(auto sort, auto make_item, auto is_less, auto is_same) {
  sequences::Instance instance = make_instance();
  for_each_input<Item>(make_item, [&](std::vector<Item> items, int count) {
    std::vector<Item> wanted = items;
    std::stable_sort(wanted.begin(), wanted.begin() + count, is_less);
    expect_ok(sort(instance, items, count));
    expect_ok(instance.wait());
    REQUIRE(std::ranges::equal(items, wanted, is_same));
  });
}

uint32_t as_word(uint64_t number, int) { return static_cast<uint32_t>(number); }

}  // namespace

TEST_CASE("numbers sort by themselves") {
  expect_sorted<uint32_t>(sequences::sort_words, as_word, std::less(), std::equal_to());
  expect_sorted<int64_t>(
      sequences::sort_longs, [](uint64_t number, int) { return static_cast<int64_t>(number); }, std::less(),
      std::equal_to());
}

TEST_CASE("items with equal keys keep their order") {
  using sequences::Tagged;
  expect_sorted<Tagged>(
      sequences::sort_tagged,
      [](uint64_t number, int i) { return Tagged{static_cast<int16_t>(number), static_cast<uint8_t>(i), i}; },
      [](Tagged a, Tagged b) { return a.key < b.key; },
      [](Tagged a, Tagged b) { return a.key == b.key && a.flag == b.flag && a.tag == b.tag; });
}

TEST_CASE("large items sort by a double, with equal zeros and with NaNs last") {
  using sequences::Bulky;
  expect_sorted<Bulky>(
      sequences::sort_bulky,
      [](uint64_t number, int i) {
        return Bulky{(i % 2 == 0 ? 1 : -1) * std::bit_cast<double>(number), {i, 1, 2, -i}};
      },
      [](const Bulky& a, const Bulky& b) { return !std::isnan(a.key) && !(a.key >= b.key); },
      [](const Bulky& a, const Bulky& b) {
        return std::bit_cast<uint64_t>(a.key) == std::bit_cast<uint64_t>(b.key) &&
               std::ranges::equal(a.tags, b.tags);
      });
}

TEST_CASE("scans and compaction match serial ones") {
  sequences::Instance instance = make_instance();
  for_each_input<uint32_t>(as_word, [&](const std::vector<uint32_t>& given, int count) {
    std::vector<uint32_t> items = given, wanted = given;
    std::exclusive_scan(given.begin(), given.begin() + count, wanted.begin(), 0U);
    REQUIRE(unwrap(sequences::scan_words(instance, items, count).result()) ==
            std::reduce(given.begin(), given.begin() + count));
    REQUIRE(std::ranges::equal(items, wanted));

    items = wanted = given;
    auto end = std::copy_if(given.begin(), given.begin() + count, wanted.begin(),
                            [](uint32_t item) { return item % 2 == 1; });
    REQUIRE(unwrap(sequences::keep_odd(instance, items, count).result()) == end - wanted.begin());
    REQUIRE(std::ranges::equal(items, wanted));
  });
  // Small whole numbers add up exactly in any order.
  auto as_vector = [](uint64_t number, int) { return tic::vec2(number % 3, 1); };
  for_each_input<tic::vec2>(as_vector, [&](std::vector<tic::vec2> items, int count) {
    std::vector<tic::vec2> wanted = items;
    std::partial_sum(wanted.begin(), wanted.begin() + count, wanted.begin());
    tic::vec2 total = unwrap(sequences::scan_vectors(instance, items, count).result());
    REQUIRE((items == wanted && total == (count > 0 ? wanted[count - 1] : tic::vec2())));
  });
}

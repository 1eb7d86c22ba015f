// Prints checksums.json: each workload's checksum after ten steps, by the standard library's algorithms.
//
//   c++ -std=c++20 -O2 checksums.cpp -o /tmp/checksums && /tmp/checksums > checksums.json
#include <algorithm>
#include <iostream>
#include <numeric>
#include <utility>
#include <vector>

namespace {

using Items = std::vector<unsigned>;

unsigned scramble(unsigned x) {
  x = (x ^ (x >> 16)) * 0x7feb352dU;
  x = (x ^ (x >> 15)) * 0x846ca68bU;
  return x ^ (x >> 16);
}

unsigned sum_of_marks(const Items& items, unsigned index = 0) {
  unsigned sum = 0;
  for (const unsigned item : items) sum += scramble(scramble(index++) + item);
  return sum;
}

void print_checksums(unsigned n) {
  Items input(n), order(n);
  std::iota(order.begin(), order.end(), 0U);
  for (const unsigned i : order) input[i] = scramble(scramble(i) % n);

  Items keys = input;
  std::ranges::sort(keys);
  std::ranges::sort(order, {}, [&](unsigned i) { return std::pair(input[i], i); });
  for (int step = 0; step < 10; ++step) std::exclusive_scan(input.begin(), input.end(), input.begin(), 0U);
  std::cout << "  \"" << n << R"(": {"sort_keys": )" << sum_of_marks(keys) << R"(, "sort_pairs": )"
            << sum_of_marks(keys) + sum_of_marks(order, n) << R"(, "scan": )" << sum_of_marks(input) << "}";
}

}  // namespace

int main() {
  const char* separator = "{\n";
  // The first size is for tests.
  for (const unsigned n : {5120U, 1U << 20, 1U << 24}) {
    std::cout << separator;
    print_checksums(n);
    separator = ",\n";
  }
  std::cout << "\n}\n";
}

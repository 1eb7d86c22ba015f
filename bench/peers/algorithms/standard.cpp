// Prints the milliseconds of std::stable_sort on a file of key-value pairs, and of a copy of so many ints by all
// threads. It then writes the sorted pairs to the file. Usage: standard PAIRS COUNT ROUNDS
#include <omp.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "files.h"

struct Pair {
  uint32_t key, value;
};

int main(int, char** arguments) {
  const std::vector<Pair> given = read_items<Pair>(arguments[1]);
  const size_t count = std::stoul(arguments[2]);
  const int rounds = std::stoi(arguments[3]);
  std::vector<Pair> pairs;
  print_least_time(rounds, [&] { pairs = given; },
                   [&] { std::stable_sort(pairs.begin(), pairs.end(), [](Pair a, Pair b) { return a.key < b.key; }); });
  std::vector<int> from(count, 3), to(count, 1);
  print_least_time(3 * rounds, [] {}, [&] {
#pragma omp parallel
    {
      size_t first = count * omp_get_thread_num() / omp_get_num_threads();
      size_t end = count * (omp_get_thread_num() + 1) / omp_get_num_threads();
      std::memcpy(&to[first], &from[first], sizeof(int) * (end - first));
    }
  });
  write_items(arguments[1], pairs);
  return to == from ? 0 : 1;
}

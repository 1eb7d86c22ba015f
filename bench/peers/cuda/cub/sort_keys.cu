// With a DoubleBuffer, CUB may overwrite its input, as tic does.
#include <cub/device/device_radix_sort.cuh>

#include "items.cuh"

static cub::DoubleBuffer<unsigned> keys;
static Scratch scratch;

__global__ void refill(unsigned* keys) {
  const int i = thread_index();
  keys[i] = key_at(i);
}

static void sort() { require(cub::DeviceRadixSort::SortKeys(scratch.data, scratch.bytes, keys, n)); }

void init() {
  keys = {zeros<unsigned>(n), zeros<unsigned>(n)};
  scratch.allocate_for(sort);
}

void step() {
  launch<n>(refill, keys.Current());
  sort();
}

double checksum() { return sum_of_marks(keys.Current()); }

// CUB takes keys and values in two arrays, where tic takes one of structs. With DoubleBuffers it may
// overwrite its input, as tic does.
#include <cub/device/device_radix_sort.cuh>

#include "items.cuh"

static cub::DoubleBuffer<unsigned> keys, values;
static Scratch scratch;

__global__ void refill(unsigned* keys, unsigned* values) {
  const int i = thread_index();
  keys[i] = key_at(i);
  values[i] = i;
}

static void sort() { require(cub::DeviceRadixSort::SortPairs(scratch.data, scratch.bytes, keys, values, n)); }

void init() {
  keys = {zeros<unsigned>(n), zeros<unsigned>(n)};
  values = {zeros<unsigned>(n), zeros<unsigned>(n)};
  scratch.allocate_for(sort);
}

void step() {
  launch<n>(refill, keys.Current(), values.Current());
  sort();
}

double checksum() { return sum_of_marks(keys.Current()) + sum_of_marks(values.Current(), n); }

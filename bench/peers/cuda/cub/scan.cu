// In place. The values are unsigned so that their sums may wrap, as those of tic's ints do.
#include <cub/device/device_scan.cuh>

#include "items.cuh"

static unsigned* values;
static Scratch scratch;

__global__ void fill(unsigned* values) {
  const int i = thread_index();
  values[i] = key_at(i);
}

void step() { require(cub::DeviceScan::ExclusiveSum(scratch.data, scratch.bytes, values, n)); }

void init() {
  values = zeros<unsigned>(n);
  launch<n>(fill, values);
  scratch.allocate_for(step);
}

double checksum() { return sum_of_marks(values); }

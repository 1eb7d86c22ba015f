#include "harness.cuh"

constexpr int n = 1 << 24, summing_threads = 1024 * block_size;
static float *x, *y, *energy;

__global__ void fill(float* x, float* y) {
  const int i = thread_index();
  x[i] = noise(2 * i) - 0.5f;
  y[i] = noise(2 * i + 1) - 0.5f;
}

__global__ void update(const float* x, float* y) {
  const int i = thread_index();
  y[i] = 0.5f * y[i] + x[i];
}

__global__ void add_products(const float* x, const float* y, float* total) {
  float sum = 0;
  for (int i = thread_index(); i < n; i += summing_threads) sum += x[i] * y[i];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  if (thread_index() % 32 == 0) atomicAdd(total, sum);
}

void init() {
  x = zeros<float>(n);
  y = zeros<float>(n);
  energy = zeros<float>(1);
  launch<n>(fill, x, y);
}

void step() {
  require(cudaMemsetAsync(energy, 0, sizeof(float)));
  launch<n>(update, x, y);
  launch<summing_threads>(add_products, x, y, energy);
}

// The step's own sum is the workload's checksum, so this vouches for the timed reduction too.
double checksum() {
  return sum_on_host(energy, 1, [](float value) { return value; });
}

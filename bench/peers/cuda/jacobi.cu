#include "harness.cuh"

constexpr int n = 1024;
static float *pressure, *scratch, *source;

__global__ void fill(float* source) { source[thread_index()] = noise(thread_index()) - 0.5f; }

__global__ void relax(const float* __restrict__ source, const float* __restrict__ from, float* to) {
  const int p = thread_index(), i = p / n, j = p % n;
  to[p] = 0.25f * (from[max(i - 1, 0) * n + j] + from[min(i + 1, n - 1) * n + j] +
                   from[i * n + max(j - 1, 0)] + from[i * n + min(j + 1, n - 1)] - source[p]);
}

void init() {
  for (float** field : {&pressure, &scratch, &source}) *field = zeros<float>(n * n);
  launch<n * n>(fill, source);
}

void step() {
  for (int sweep = 0; sweep < 10; ++sweep) {
    launch<n * n>(relax, source, pressure, scratch);
    launch<n * n>(relax, source, scratch, pressure);
  }
}

double checksum() {
  return sum_on_host(pressure, n * n, [](float value) { return fabsf(value); });
}

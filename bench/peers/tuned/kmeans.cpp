// Points are searched a vector at a time from a transposed copy, and summed into each thread's own table.
#include "lanes.h"

constexpr int n = 120000, dims = 8, clusters = 32;
static __m256* points = allocate<__m256>(n);
static floats* transposed = allocate<floats>(n / lanes * dims);
static int* label = allocate<int>(n);
static __m256 centres[clusters];

void init() {
  for (int i = 0; i < n; ++i) {
    int blob = int(48 * noise(dims * n + i));
    for (int d = 0; d < dims; ++d) {
      points[i][d] = noise(~(blob * dims + d)) + 0.4f * noise(i * dims + d) - 0.7f;
      transposed[i / lanes * dims + d][i % lanes] = points[i][d];
    }
  }
  std::copy_n(points, clusters, centres);
}

INLINE ints nearest_to(const floats* __restrict p, const float* __restrict centre) {
  floats least = splat(1e30f);
  ints nearest = {};
  for (int c = 0; c < clusters; ++c) {
    floats distance = {};
    UNROLL for (int k = 0; k < dims; ++k) {
      floats d = p[k] - centre[c * dims + k];
      distance += d * d;
    }
    nearest = distance < least ? splat(c) : nearest;
    least = vmin(distance, least);
  }
  return nearest;
}

void step() {
  __m256 sums[clusters] = {};
  int members[clusters] = {};
#pragma omp parallel
  {
    __m256 my_sums[clusters] = {};
    int my_members[clusters] = {};
#pragma omp for nowait
    for (int i = 0; i < n; i += lanes) {
      store(label + i, nearest_to(transposed + i / lanes * dims, (const float*)centres));
      for (int j = i; j < i + lanes; ++j) {
        int c = label[j];
        my_sums[c] += points[j], ++my_members[c];
      }
    }
#pragma omp critical
    for (int c = 0; c < clusters; ++c) sums[c] += my_sums[c], members[c] += my_members[c];
  }
  for (int c = 0; c < clusters; ++c)
    if (members[c] > 0) centres[c] = sums[c] / float(members[c]);
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i) {
    __m256 d = points[i] - centres[label[i]];
    for (int k = 0; k < dims; ++k) sum += double(d[k] * d[k]) * (1 + label[i] % 7);
  }
  return sum;
}

// Samples in lanes. A chunk is centred into the cache, and bands of the triangle are summed in registers.
#include "lanes.h"

constexpr int n = 256000, dims = 12, chunk = 20;
using Group = floats[dims];
static floats* states = allocate<floats>(n / lanes * dims);
static float mean[dims], covariance[dims][dims];

void init() {
  for (int s = 0; s < n; ++s)
    for (int d = 0; d < dims; ++d)
      states[s / lanes * dims + d][s % lanes] =
          0.1f * d + noise(s * dims + d) + (d % 3 - 0.5f) * noise(~(4 * s + d % 4));
}

template <int first, int end>
INLINE void add_rows(const Group* __restrict centred, Group* __restrict sums) {
  Group sum[end - first] = {};
#pragma GCC unroll 1
  for (int g = 0; g < chunk; ++g)
    UNROLL for (int r = first; r < end; ++r)
      UNROLL for (int c = 0; c < end; ++c)
        if (c <= r) sum[r - first][c] += centred[g][r] * centred[g][c];
  UNROLL for (int r = first; r < end; ++r)
    UNROLL for (int c = 0; c < end; ++c)
      if (c <= r) sums[r][c] += sum[r - first][c];
}

void step() {
  std::memset(mean, 0, sizeof mean);
  std::memset(covariance, 0, sizeof covariance);
#pragma omp parallel
  {
    Share part = share(n / lanes, chunk);
    const Group* groups = (const Group*)states;
    Group sum = {}, sums[dims] = {}, centred[chunk];
    for (int g = part.begin; g < part.end; ++g)
      UNROLL for (int d = 0; d < dims; ++d) sum[d] += groups[g][d];
#pragma omp critical
    UNROLL for (int d = 0; d < dims; ++d) mean[d] += total(sum[d]) / n;
#pragma omp barrier
    for (int g = part.begin; g < part.end; g += chunk) {
      for (int k = 0; k < chunk; ++k)
        UNROLL for (int d = 0; d < dims; ++d) centred[k][d] = groups[g + k][d] - mean[d];
      add_rows<0, 6>(centred, sums), add_rows<6, 8>(centred, sums);
      add_rows<8, 10>(centred, sums), add_rows<10, 12>(centred, sums);
    }
#pragma omp critical
    for (int r = 0; r < dims; ++r)
      for (int c = 0; c <= r; ++c) covariance[c][r] = covariance[r][c] += total(sums[r][c]) / (n - 1);
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < dims * dims; ++i) sum += double(covariance[i / dims][i % dims]) * (1 + i % 7);
  for (int d = 0; d < dims; ++d) sum += double(mean[d]) * (1 + d % 7) / 16;
  return sum;
}

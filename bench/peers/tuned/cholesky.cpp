// One system in each lane, lower triangles only, fully unrolled, with reciprocal pivots.
#include "lanes.h"

constexpr int n = 96000, size = 6;
struct Batch { floats lower[size * (size + 1) / 2], load[size]; };
static Batch* batches = allocate<Batch>(n / lanes);
static floats* impulse = allocate<floats>(n / lanes * size);
static int frame;

constexpr int at(int r, int c) { return r * (r + 1) / 2 + c; }

void init() {
  for (int i = 0; i < n; ++i) {
    auto jacobian = [i](int r, int c) { return noise((i * size + r) * size + c) - 0.5f; };
    for (int r = 0; r < size; ++r) {
      for (int c = 0; c <= r; ++c)
        for (int k = 0; k < size; ++k)
          batches[i / lanes].lower[at(r, c)][i % lanes] += jacobian(r, k) * jacobian(c, k);
      batches[i / lanes].load[r][i % lanes] = noise(size * (size * n + i) + r) - 0.5f;
    }
  }
}

INLINE void solve(const Batch& __restrict batch, floats* __restrict result, float damping) {
  floats a[size][size], x[size];
  UNROLL for (int c = 0; c < size; ++c)
    UNROLL for (int r = 0; r < size; ++r) {
      if (r < c) continue;
      floats v = batch.lower[at(r, c)];
      UNROLL for (int k = 0; k < size; ++k)
        if (k < c) v -= a[r][k] * a[c][k];
      a[r][c] = r == c ? vrsqrt(v + damping) : v * a[c][c];
    }
  UNROLL for (int r = 0; r < size; ++r) {
    x[r] = batch.load[r] + damping * result[r];
    UNROLL for (int k = 0; k < size; ++k)
      if (k < r) x[r] -= a[r][k] * x[k];
    x[r] *= a[r][r];
  }
  UNROLL for (int r = size - 1; r >= 0; --r) {
    UNROLL for (int k = 0; k < size; ++k)
      if (k > r) x[r] -= a[k][r] * x[k];
    result[r] = x[r] *= a[r][r];
  }
}

void step() {
  float damping = 0.1f + 0.01f * (++frame % 4);
#pragma omp parallel for firstprivate(damping)
  for (int b = 0; b < n / lanes; ++b) solve(batches[b], impulse + b * size, damping);
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i)
    for (int r = 0; r < size; ++r) sum += impulse[i / lanes * size + r][i % lanes] * (noise(~(i * size + r)) - 0.5f);
  return sum;
}

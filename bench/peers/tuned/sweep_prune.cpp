// An array for each bound, with sentinels at the end. A box tests 64 later ones at a time into one mask.
#include "lanes.h"

constexpr int n = 50000, capacity = 8, padded = n + 128;
static float *low_x = allocate(padded), *low_y = allocate(padded), *low_z = allocate(padded), *climb = allocate(n);
static float *high_x = allocate(padded), *high_y = allocate(padded), *high_z = allocate(padded);
static int *pair_count = allocate<int>(n), *partners = allocate<int>(n * capacity);

static float span(int key, int size) { return int(size * 1024 * noise(key)) / 1024.0f; }

void init() {
  for (int i = 0; i < n; ++i) {
    low_x[i] = i / 64.0f, low_y[i] = span(6 * i, 16), low_z[i] = span(6 * i + 1, 64);
    high_x[i] = low_x[i] + 0.5f + span(6 * i + 2, 4);
    high_y[i] = low_y[i] + 0.5f + span(6 * i + 3, 2);
    high_z[i] = low_z[i] + 0.5f + span(6 * i + 4, 2);
    climb[i] = (int(128 * noise(6 * i + 5)) - 64) / 1024.0f;
  }
  std::fill(low_x + n, low_x + padded, 1e9f);
}

INLINE uint64_t overlaps(int i, int j) {
  floats gap = vmax(vmax(low_y[i] - load(high_y + j), load(low_y + j) - high_y[i]),
                    vmax(low_z[i] - load(high_z + j), load(low_z + j) - high_z[i]));
#ifdef __AVX512F__
  return _mm512_mask_cmp_ps_mask(_mm512_cmp_ps_mask(load(low_x + j), splat(high_x[i]), _CMP_LE_OQ), gap, floats{},
                                 _CMP_LE_OQ);
#else
  return _mm256_movemask_ps(__m256((gap <= 0) & (load(low_x + j) <= high_x[i])));
#endif
}

void step() {
#pragma omp parallel
  {
#pragma omp for schedule(static)
    for (int i = 0; i < n; i += lanes) {
      floats y = load(low_y + i), v = load(climb + i), speed = vmax(v, -v);
      v = y < 0 ? speed : y > 16 ? -speed : v;
      store(climb + i, v), store(low_y + i, y + v), store(high_y + i, load(high_y + i) + v);
    }
#pragma omp for schedule(static)
    for (int i = 0; i < n; ++i) {
      int count = 0;
      for (int j = (i + 1) & -lanes; low_x[j] <= high_x[i]; j += 64) {
        uint64_t hits = 0;
        UNROLL for (int k = 0; k < 64; k += lanes) hits |= overlaps(i, j + k) << k;
        hits &= ~0ull << std::max(i + 1 - j, 0);
        for (; hits && count < capacity; hits &= hits - 1)
          partners[i * capacity + count++] = j + __builtin_ctzll(hits);
      }
      pair_count[i] = count;
    }
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < pair_count[i]; ++k)
      sum += (partners[i * capacity + k] - i) * (noise(~(i * capacity + k)) - 0.5f);
  return sum;
}

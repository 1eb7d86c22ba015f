// Walkers move by the vector. Each thread has a map of four corners per cell, so a splat is one 128-bit add.
#include "lanes.h"

constexpr int n = 400000, side = 192, cells = side * side, batch = 64;
constexpr float wall = side - 2;
static float *position[2] = {allocate(n), allocate(n)}, *velocity[2] = {allocate(n), allocate(n)};
static float *weight = allocate(n), *density = allocate(cells);
static __m128* corners = allocate<__m128>(size_t(cells) * omp_get_max_threads());

void init() {
  for (int i = 0; i < n; ++i) {
    for (int axis = 0; axis < 2; ++axis) {
      auto spot = [=](int key, int size) { return std::floor(size * 1024.0f * noise(2 * key + axis)) / 1024; };
      position[axis][i] = spot(3 * i, 128) + spot(3 * i + 1, 64) * 0.75f + 1;
      velocity[axis][i] = spot(3 * i + 2, 1) - 0.5f;
    }
    weight[i] = 0.5f + noise(6 * n + i);
  }
}

INLINE floats move(int axis, int i) {
  floats v = load(velocity[axis] + i), p = load(position[axis] + i) + v;
  ints outside = (p < 1) | (p > wall);
  store(position[axis] + i, p);
  if (any(outside)) store(velocity[axis] + i, outside ? -v : v);
  return p;
}

void step() {
#pragma omp parallel
  {
    __m128* mine = corners + omp_get_thread_num() * cells;
    std::fill_n(mine, cells, __m128{});
#pragma omp for schedule(static)
    for (int base = 0; base < n; base += batch) {
      alignas(64) int cell[batch];
      alignas(64) float part[4][batch];
      for (int k = 0; k < batch; k += lanes) {
        floats x = move(0, base + k), y = move(1, base + k), w = load(weight + base + k);
        floats fx = x - vfloor(x), below = w * (y - vfloor(y)), above = w - below;
        store(cell + k, to_int(vfloor(y) * float(side) + vfloor(x)));
        store(part[0] + k, above - above * fx), store(part[1] + k, above * fx);
        store(part[2] + k, below - below * fx), store(part[3] + k, below * fx);
      }
      for (int k = 0; k < batch; k += 4) {
        __m128 q[4];
        UNROLL for (int c = 0; c < 4; ++c) q[c] = _mm_load_ps(part[c] + k);
        _MM_TRANSPOSE4_PS(q[0], q[1], q[2], q[3]);
        UNROLL for (int c = 0; c < 4; ++c) mine[cell[k + c]] += q[c];
      }
    }
    int threads = omp_get_num_threads();
#pragma omp for schedule(static)
    for (int y = 0; y < side; ++y) {
      float* __restrict out = density + y * side;
      for (int x = 0; x < side; ++x) out[x] *= 0.5f;
      // The last row and column of a map, and the slack before the first, stay zero.
      for (int t = 0; t < threads; ++t) {
        const float *here = (const float*)(corners + t * cells + y * side), *above = here - 4 * side;
        for (int x = 0; x < side; ++x) out[x] += here[4 * x] + here[4 * x - 3] + above[4 * x + 2] + above[4 * x - 1];
      }
    }
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < cells; ++i) sum += density[i] * (noise(~i) - 0.5f);
  return sum;
}

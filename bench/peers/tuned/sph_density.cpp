// Planes of x, y and z. A cell copies its nine runs of neighbours once, and its particles sweep them in vectors.
#include "lanes.h"

constexpr int n = 40000, side = 22, cells = side * side * side;
static float *position = allocate(3 * n), *velocity = allocate(3 * n), *sorted = allocate(3 * n);
static float* density = allocate(n);
static int *cell_of = allocate<int>(n), *slot = allocate<int>(n), *owner = allocate<int>(n);
static int* start = allocate<int>(cells + 1);

void init() {
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < 3; ++k) {
      position[k * n + i] = side * noise(3 * i + k);
      velocity[k * n + i] = 0.125f * (noise(3 * (n + i) + k) - 0.5f);
    }
}

static void move(int i) {
  ints cell = {};
  UNROLL for (int k = 2; k >= 0; --k) {
    floats v = load(velocity + k * n + i), p = load(position + k * n + i) + v;
    store(velocity + k * n + i, (p < 0) | (p > side) ? -v : v);
    p = p < 0 ? -p : p > side ? 2 * side - p : p;
    store(position + k * n + i, p);
    cell = cell * side + vmin(to_int(p), splat(side - 1));
  }
  store(cell_of + i, cell);
}

static void sum_cell(int cx, int cy, int cz, const float* __restrict sorted, float* __restrict near) {
  constexpr int room = n + 80;
  int cell = (cz * side + cy) * side + cx, count = 0;
  if (start[cell] == start[cell + 1]) return;
  for (int z = std::max(cz - 1, 0); z <= std::min(cz + 1, side - 1); ++z)
    for (int y = std::max(cy - 1, 0); y <= std::min(cy + 1, side - 1); ++y) {
      const int* row = start + (z * side + y) * side;
      int first = row[std::max(cx - 1, 0)], size = row[std::min(cx + 2, side)] - first, j = 0;
      do {
        UNROLL for (int k = 0; k < 3; ++k)
          UNROLL for (int l = 0; l < 16; l += lanes)
            store(near + k * room + count + j + l, load(sorted + k * n + first + j + l));
      } while ((j += 16) < size);
      count += size;
    }
  store(near + count, splat(1000.0f));
  for (int i = start[cell]; i < start[cell + 1]; ++i) {
    floats sum = {};
    for (int j = 0; j < count; j += lanes) {
      vec3s d = {load(near + j) - sorted[i], load(near + room + j) - sorted[n + i],
                 load(near + 2 * room + j) - sorted[2 * n + i]};
      floats w = vmax(1 - dot(d, d), floats{});
      sum += w * w * w;
    }
    density[owner[i]] = 1.5666815f * total(sum);
  }
}

void step() {
#pragma omp parallel
  {
    alignas(64) static thread_local float near[3 * (n + 80)];
#pragma omp for
    for (int i = 0; i < n; i += lanes) move(i);
#pragma omp single
    {
      std::fill_n(start, cells + 1, 0);
      for (int i = 0; i < n; ++i) slot[i] = start[cell_of[i] + 1]++;
      for (int c = 0; c < cells; ++c) start[c + 1] += start[c];
    }
#pragma omp for
    for (int i = 0; i < n; ++i) {
      int to = start[cell_of[i]] + slot[i];
      for (int k = 0; k < 3; ++k) sorted[k * n + to] = position[k * n + i];
      owner[to] = i;
    }
#pragma omp for
    for (int row = 0; row < side * side; ++row)
      for (int x = 0; x < side; ++x) sum_cell(x, row % side, row / side, sorted, near);
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += density[i] * (noise(~i) - 0.5f);
  return sum;
}

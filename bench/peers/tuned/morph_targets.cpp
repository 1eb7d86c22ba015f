// The active targets are listed once. Coordinates are one flat array, summed in blocks that stay in registers.
#include "lanes.h"

constexpr int n = 128000, targets = 40, scalars = 3 * n, block = 8 * lanes;
constexpr float unit = 1e-5f;
static float *rest = allocate(scalars), *position = allocate(scalars);
static int16_t* offsets = allocate<int16_t>(targets * scalars);
static int frame;

void init() {
  for (int i = 0; i < scalars; ++i) rest[i] = noise(i) - 0.5f;
  for (int i = 0; i < targets * scalars; ++i) offsets[i] = int16_t(32768 * (noise(scalars + i) - 0.5f));
}

void step() {
  struct { const int16_t* offsets; float weight; } active[targets];
  int count = 0;
  ++frame;
  for (int t = 0; t < targets; ++t)
    if (float weight = std::sin(0.1f * frame + 2.4f * t); weight > 0)
      active[count++] = {offsets + t * scalars, unit * weight};
#pragma omp parallel for firstprivate(count)
  for (int i = 0; i < scalars; i += block) {
    floats sum[block / lanes];
    UNROLL for (int k = 0; k < block / lanes; ++k) sum[k] = load(rest + i + k * lanes);
    for (int t = 0; t < count; ++t)
      UNROLL for (int k = 0; k < block / lanes; ++k)
        sum[k] += active[t].weight * to_float(widen(active[t].offsets + i + k * lanes));
    UNROLL for (int k = 0; k < block / lanes; ++k) store(position + i + k * lanes, sum[k]);
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += dot(vec3{position[3 * i], position[3 * i + 1], position[3 * i + 2]}, jitter(~i));
  return sum;
}

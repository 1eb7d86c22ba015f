// The depth has a margin that repeats its edge, so taps need no clamps. The turned spirals are a table.
#include "lanes.h"

constexpr int height = 360, width = 640, taps = 12, margin = 32, pitch = width + 2 * margin;
constexpr float reach = 80, bias = 0.02f, falloff = 0.5f;
static float* depth = allocate((height + 2 * margin) * pitch) + margin * pitch + margin;
static float* shade = allocate(height * width);
static floats offset_x[4][taps], offset_y[4][taps];

void init() {
  for (int i = -margin; i < height + margin; ++i)
    for (int j = -margin; j < width + margin; ++j) {
      int y = std::clamp(i, 0, height - 1), x = std::clamp(j, 0, width - 1);
      depth[i * pitch + j] = 3 + 0.01f * y + 2 * noise(y / 24 * width + x / 24) + 0.05f * noise(y * width + x);
    }
  for (int y = 0; y < 4; ++y)
    for (int k = 0; k < taps; ++k)
      for (int x = 0; x < lanes; ++x) {
        double angle = double(0.39f * (4 * y + x % 4)) + double(2.4f * k), radius = reach * (k + 1.0) / taps;
        offset_x[y][k][x] = radius * std::cos(angle), offset_y[y][k][x] = radius * std::sin(angle);
      }
}

void step() {
#pragma omp parallel for schedule(static) firstprivate(depth, shade)
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; x += lanes) {
      const float* here = depth + y * pitch + x;
      floats centre = load(here), scale = 1 / centre, occlusion = {};
      UNROLL for (int k = 0; k < taps; ++k) {
        ints row = dot_pairs(to_int(offset_y[y % 4][k] * scale), splat(pitch));
        floats gap = centre - floats(gather(here, row + to_int(offset_x[y % 4][k] * scale) + lane_index));
        occlusion += vmin(vmax(8 * gap - 8 * bias, floats{}), splat(1.0f)) * vmax(1 - falloff * gap, floats{});
      }
      store(shade + y * width + x, 0.8f * load(shade + y * width + x) + 0.2f / taps * occlusion);
    }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < height * width; ++i) sum += shade[i] * (noise(~i) - 0.47f);
  return sum;
}

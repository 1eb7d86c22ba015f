// One plane for each pipe, and a high wall in the margin. The water's update follows the flows one row behind.
#include "lanes.h"

constexpr int n = 1024, pitch = n + 16;
constexpr float dt = 0.1f, gravity = 2, friction = 0.98f, rain = 0.001f;
static float* plane() { return allocate((n + 2) * pitch) + pitch; }
static float *ground = plane(), *water = plane(), *left = plane(), *right = plane(), *up = plane(), *down = plane();
using Plane = float* __restrict;

void init() {
  std::fill_n(ground - pitch, (n + 2) * pitch, 1e6f);
  for (int y = 0; y < n; ++y)
    for (int x = 0; x < n; ++x) {
      ground[y * pitch + x] = 0.05f * (std::abs(x % 64 - 32) + std::abs(y % 48 - 24)) + 0.3f * noise(y * n + x);
      water[y * pitch + x] = 0.4f * noise((n + y) * n + x);
    }
}

static void flow_row(Plane ground, Plane water, Plane left, Plane right, Plane up, Plane down, int y) {
  for (int i = y * pitch; i < y * pitch + n; i += lanes) {
    floats depth = load(water + i), here = load(ground + i) + depth;
    auto push = [&](const float* flow, int j) {
      return vmax(friction * load(flow + i) + dt * gravity * (here - load(ground + j) - load(water + j)), floats{});
    };
    floats l = push(left, i - 1), r = push(right, i + 1), u = push(up, i - pitch), d = push(down, i + pitch);
    floats scale = vmin(depth / vmax(dt * (l + r + u + d), splat(1e-20f)), splat(1.0f));
    store(left + i, scale * l), store(right + i, scale * r), store(up + i, scale * u), store(down + i, scale * d);
  }
}

static void fill_row(Plane water, Plane left, Plane right, Plane up, Plane down, int y) {
  for (int i = y * pitch; i < y * pitch + n; i += lanes) {
    floats in = load(right + i - 1) + load(left + i + 1) + load(down + i - pitch) + load(up + i + pitch);
    floats out = load(left + i) + load(right + i) + load(up + i) + load(down + i);
    store(water + i, load(water + i) + dt * (in - out) + rain);
  }
}

void step() {
#pragma omp parallel
  {
    Share rows = share(n, 2);
    for (int y = rows.begin; y < rows.end; ++y) {
      flow_row(ground, water, left, right, up, down, y);
      if (y - 1 > rows.begin) fill_row(water, left, right, up, down, y - 1);
    }
#pragma omp barrier
    if (rows.begin < rows.end)
      for (int y : {rows.begin, rows.end - 1}) fill_row(water, left, right, up, down, y);
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n * n; ++i) sum += water[i / n * pitch + i % n] * (noise(~i) - 0.5f);
  return sum;
}

// Bands are cleared in cache and reject triangles by the vector. Edge functions step down columns of vectors.
#include "lanes.h"

constexpr int height = 512, width = 1024, pitch = width + 16, band = 8, n = 6000;
struct Point { int x, y; };
struct Triangle { Point a, b, c; vec3 nearness; };
static Triangle* triangles = allocate<Triangle>(n);
static int *top = allocate<int>(n), *bottom = allocate<int>(n);
static float* depth = allocate(height * pitch);
static int frame;

INLINE int edge(Point a, Point b, Point p) { return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x); }
#ifdef __AVX512F__
INLINE unsigned bits(ints mask) { return _mm512_movepi32_mask(__m512i(mask)); }
#else
INLINE unsigned bits(ints mask) { return _mm256_movemask_ps(__m256(mask)); }
#endif

void init() {
  for (int i = 0; i < n; ++i) {
    int x = int(width * noise(8 * i)) - 32, y = int(height * noise(8 * i + 1)) - 32, z = 8 * n + 3 * i;
    auto point = [=](int k) { return Point{x + int(64 * noise(8 * i + k)), y + int(64 * noise(8 * i + k + 1))}; };
    triangles[i] = {point(2), point(4), point(6), {noise(z), noise(z + 1), noise(z + 2)}};
  }
}

INLINE void draw(const Triangle& t, Point pan, int first, int last, float* __restrict out) {
  auto [a, b, c, nearness] = t;
  int left = std::max(std::min({a.x, b.x, c.x}) + pan.x, 0) & -lanes;
  int right = std::min(std::max({a.x, b.x, c.x}) + pan.x, width - 1);
  vec3 slope = nearness * (1.0f / edge(a, b, c));
  Point p = {left - pan.x, first - pan.y};
  Three<int> across = {b.y - c.y, c.y - a.y, a.y - b.y}, down = {c.x - b.x, a.x - c.x, b.x - a.x};
  Three<ints> start = {edge(b, c, p) + lane_index * across.x, edge(c, a, p) + lane_index * across.y,
                       edge(a, b, p) + lane_index * across.z};
  for (int x = left; x <= right; x += lanes) {
    auto [u, v, w] = start;
    for (int y = first; y <= last; ++y, u += down.x, v += down.y, w += down.z) {
      floats z = to_float(u) * slope.x + to_float(v) * slope.y + to_float(w) * slope.z;
      floats inside = floats(ints(z) & ~((u | v | w) >> 31));
      store(out + y * pitch + x, vmax(load(out + y * pitch + x), inside));
    }
    start.x += lanes * across.x, start.y += lanes * across.y, start.z += lanes * across.z;
  }
}

void step() {
  ++frame;
  Point pan = {frame % 16, frame % 7};
#pragma omp parallel firstprivate(pan)
  {
#pragma omp for schedule(static)
    for (int i = 0; i < n; ++i) {
      auto [a, b, c, nearness] = triangles[i];
      top[i] = edge(a, b, c) > 0 ? std::min({a.y, b.y, c.y}) + pan.y : height;
      bottom[i] = std::max({a.y, b.y, c.y}) + pan.y;
    }
#pragma omp for schedule(static)
    for (int y = 0; y < height; y += band) {
      std::fill_n(depth + y * pitch, band * pitch, 0.0f);
      for (int base = 0; base < n; base += lanes)
        for (unsigned m = bits((load(top + base) < y + band) & (load(bottom + base) >= y)); m; m &= m - 1) {
          int i = base + __builtin_ctz(m);
          draw(triangles[i], pan, std::max(top[i], y), std::min(bottom[i], y + band - 1), depth);
        }
    }
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < height * width; ++i) sum += depth[i / width * pitch + i % width] * (noise(~i) - 0.5f);
  return sum;
}

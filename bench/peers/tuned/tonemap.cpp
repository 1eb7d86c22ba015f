// Colour planes, polynomial logarithms and powers, and whole pixels packed in registers.
#include "lanes.h"

constexpr int h = 720, w = 1280, n = h * w;
static float* radiance[3] = {allocate(n), allocate(n), allocate(n)};
static int* screen = allocate<int>(n);
static float exposure = 1;

void init() {
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < 3; ++k)
      radiance[k][i] = (noise(3 * i + k) + 0.05f) * std::exp2((i % w + i / w) / 250.0f - 3);
}

INLINE ints encode(floats c) {
  floats curve = c * (2.51f * c + 0.03f) / (c * (2.43f * c + 0.59f) + 0.14f);
  curve = vmin(vmax(curve, splat(1e-20f)), splat(1.0f));
  return to_int(255 * vexp2(vlog2(curve) * (1 / 2.2f)) + 0.5f);
}

void step() {
  const float *r = radiance[0], *g = radiance[1], *b = radiance[2];
  float log_sum = 0;
#pragma omp parallel for reduction(+ : log_sum)
  for (int y = 0; y < h; ++y) {
    floats sum = {};
    for (int i = y * w; i < y * w + w; i += lanes)
      sum += vlog2(0.2126f * load(r + i) + 0.7152f * load(g + i) + 0.0722f * load(b + i) + 1e-4f);
    log_sum += total(sum);
  }
  float scale = exposure += 0.2f * (0.18f / std::exp2(log_sum / n) - exposure);
  int* out = screen;
#pragma omp parallel for firstprivate(r, g, b, scale, out)
  for (int i = 0; i < n; i += lanes)
    store(out + i, encode(scale * load(r + i)) | encode(scale * load(g + i)) << 8 | encode(scale * load(b + i)) << 16 |
                       int(0xff000000));
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i) {
    const uint8_t* p = (const uint8_t*)(screen + i);
    sum += dot(vec3{float(p[0]), float(p[1]), float(p[2])}, jitter(i) + vec3{0.05f, 0.05f, 0.05f}) + 0.01f * p[3];
  }
  return sum;
}

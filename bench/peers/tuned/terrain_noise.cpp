// Pixels in lanes, one octave of a row at a time. The four corners share their hash's products.
#include "lanes.h"

constexpr int n = 512, octaves = 6;
static float *height = allocate(n * n), scroll_x, scroll_y;

void init() { scroll_x = -3, scroll_y = -2; }

// 32768 times the slope.
INLINE floats slope(uints hash, floats x, floats y) {
  hash = ((hash ^ (hash >> 15)) * 0x2c1b3c6du) ^ 0x80008000u;
  return to_float(ints(hash << 16) >> 16) * x + to_float(ints(hash) >> 16) * y;
}

INLINE floats gradient_noise(floats x, floats y) {
  floats cx = vfloor(x), cy = vfloor(y);
  x -= cx, y -= cy;
  uints left = uints(to_int(cx)) * 0x8da6b343u, right = left + 0x8da6b343u;
  uints low = uints(to_int(cy)) * 0xd8163841u, high = low + 0xd8163841u;
  auto fade = [](floats f) { return f * f * f * (f * (6 * f - 15) + 10); };
  auto mix = [](floats a, floats b, floats t) { return a + (b - a) * t; };
  floats t = fade(x);
  return mix(mix(slope(left ^ low, x, y), slope(right ^ low, x - 1, y), t),
             mix(slope(left ^ high, x, y - 1), slope(right ^ high, x - 1, y - 1), t), fade(y)) * (1 / 32768.0f);
}

void step() {
  scroll_x += 0.03125f, scroll_y += 0.015625f;
#pragma omp parallel for
  for (int y = 0; y < n; ++y) {
    floats amplitude[n / lanes], sum[n / lanes] = {};
    std::fill_n(amplitude, n / lanes, splat(1.0f));
    float px = scroll_x, py = scroll_y + y / 96.0f, dx = 1 / 96.0f, dy = 0;
    for (int octave = 0; octave < octaves; ++octave) {
      for (int i = 0; i < n / lanes; ++i) {
        floats x = to_float(lane_index + i * lanes);
        floats ridge = 1 - floats(ints(gradient_noise(px + dx * x, py + dy * x)) & 0x7fffffff);
        floats scaled = amplitude[i] * ridge;
        sum[i] += scaled * ridge;
        amplitude[i] = 0.55f * scaled;
      }
      auto turn = [](float& a, float& b) {
        float old = a;
        a = 1.6f * a + 1.2f * b, b = 1.6f * b - 1.2f * old;
      };
      turn(px, py), turn(dx, dy);
    }
    std::memcpy(height + y * n, sum, sizeof sum);
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n * n; ++i) sum += (height[i] - 1) * (noise(~i) - 0.5f);
  return sum;
}

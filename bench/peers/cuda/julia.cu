#include "harness.cuh"

constexpr int width = 2048, height = 1024, max_steps = 200;
static float* pixels;

__global__ void escape(float* pixels) {
  const int p = thread_index();
  float2 z = float2{float(p % width) / height - 1, float(p / width) / height - 0.5f} * 2;
  int steps = 0;
  for (; dot(z, z) < 400 && steps < max_steps; ++steps)
    z = {z.x * z.x - z.y * z.y - 0.8f, 2 * z.x * z.y + 0.156f};
  pixels[p] = 1 - float(steps) / max_steps;
}

void init() { pixels = zeros<float>(width * height); }

void step() { launch<width * height>(escape, pixels); }

double checksum() {
  return sum_on_host(pixels, width * height, [](float value) { return value; });
}

#include "harness.cuh"

constexpr int width = 640, height = 360;
static float3* image;

__device__ float repeat(float x) { return x - 2 * floorf(x * 0.5f) - 1; }

__device__ float scene(float3 p) {
  const float ground = p.y + 1 + 0.1f * sinf(3 * p.x) * cosf(3 * p.z);
  return fminf(ground, length({repeat(p.x), p.y, repeat(p.z)}) - 0.5f);
}

__device__ float3 shade(float3 origin, float3 direction) {
  const float3 sky = {0.6f, 0.7f, 0.9f};
  float t = 0;
  for (int i = 0; i < 96 && t < 30; ++i) {
    const float3 p = origin + direction * t;
    const float d = scene(p);
    if (d < 1e-3f) {
      constexpr float e = 1e-2f;
      const float3 normal = normalize(
          {scene({p.x + e, p.y, p.z}) - d, scene({p.x, p.y + e, p.z}) - d, scene({p.x, p.y, p.z + e}) - d});
      const float light = fmaxf(dot(normal, float3{0.48f, 0.8f, -0.36f}), 0.05f);
      return mix(sky, float3{0.9f, 0.6f, 0.4f} * light, expf(-0.08f * t));
    }
    t += d * 0.8f;
  }
  return sky;
}

__global__ void render(float3* image) {
  const int p = thread_index(), row = p / width, col = p % width;
  const float3 direction = {float(col - width / 2) / height, float(height / 2 - row) / height - 0.3f, 1};
  image[p] = shade({0.1f, 1.2f, -4}, normalize(direction));
}

void init() { image = zeros<float3>(width * height); }

void step() { launch<width * height>(render, image); }

double checksum() {
  return sum_on_host(image, width * height, [](float3 colour) { return colour.x + colour.y + colour.z; });
}

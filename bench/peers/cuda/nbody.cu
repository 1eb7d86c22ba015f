#include "harness.cuh"

constexpr int bodies = 8192;
constexpr float dt = 1e-3f, softening = 1e-2f;
static float3 *position, *velocity;

__global__ void fill(float3* position) {
  const int i = thread_index();
  position[i] = {noise(3 * i), noise(3 * i + 1), noise(3 * i + 2)};
}

__global__ void attract(const float3* __restrict__ position, float3* velocity) {
  const int i = thread_index();
  const float3 here = position[i];
  float3 pull{};
  for (int j = 0; j < bodies; ++j) {
    const float3 d = position[j] - here;
    const float r = rsqrtf(dot(d, d) + softening);
    pull = pull + d * (r * r * r);
  }
  velocity[i] = velocity[i] + pull * (dt / bodies);
}

__global__ void move(float3* position, const float3* velocity) {
  const int i = thread_index();
  position[i] = position[i] + velocity[i] * dt;
}

void init() {
  position = zeros<float3>(bodies);
  velocity = zeros<float3>(bodies);
  launch<bodies>(fill, position);
}

void step() {
  launch<bodies>(attract, position, velocity);
  launch<bodies>(move, position, velocity);
}

double checksum() {
  return sum_on_host(velocity, bodies, [](float3 v) { return length(v); });
}

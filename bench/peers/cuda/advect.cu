#include "harness.cuh"

constexpr int n = 1024;
static float2* flow;
static float3 *dye, *next_dye;

__global__ void fill(float2* flow, float3* dye) {
  const int p = thread_index(), i = p / n, j = p % n;
  flow[p] = float2{sinf(j * 0.02f), cosf(i * 0.03f)} * 3;
  dye[p] = {noise(3 * p), noise(3 * p + 1), noise(3 * p + 2)};
}

template <class T>
__device__ T bilinear(const T* field, float2 at) {
  const float x = fminf(fmaxf(at.x, 0), n - 1.001f), y = fminf(fmaxf(at.y, 0), n - 1.001f);
  const int i = int(x), j = int(y);
  const T* cell = field + i * n + j;
  return mix(mix(cell[0], cell[1], y - j), mix(cell[n], cell[n + 1], y - j), x - i);
}

__global__ void transport(const float2* __restrict__ flow, const float3* __restrict__ from, float3* to) {
  const int p = thread_index();
  const float2 here = {float(p / n), float(p % n)};
  to[p] = bilinear(from, here - bilinear(flow, here - flow[p] * 0.5f));
}

void init() {
  flow = zeros<float2>(n * n);
  dye = zeros<float3>(n * n);
  next_dye = zeros<float3>(n * n);
  launch<n * n>(fill, flow, dye);
}

void step() {
  launch<n * n>(transport, flow, dye, next_dye);
  launch<n * n>(transport, flow, next_dye, dye);
}

double checksum() {
  return sum_on_host(dye, n * n, [](float3 colour) { return dot(colour, colour); });
}

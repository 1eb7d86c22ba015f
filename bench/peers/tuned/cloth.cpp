// Planes of x, y and z with a margin. Positions alternate between two buffers, so a substep is one pass.
#include "lanes.h"

constexpr int n = 320, substeps = 4, pitch = n + 16, plane = (n + 2) * pitch + 16;
constexpr float spacing = 0.01f, dt = 0.001f, stiffness = 8000, drag = 0.995f, ball_radius = 0.8f;
static float *position[2] = {allocate(3 * plane), allocate(3 * plane)}, *velocity = allocate(3 * plane);

INLINE vec3s load3(const float* p) { return {load(p), load(p + plane), load(p + 2 * plane)}; }
INLINE void store3(float* p, vec3s v) { store(p, v.x), store(p + plane, v.y), store(p + 2 * plane, v.z); }

void init() {
  for (float* each : position) {
    std::fill_n(each, 3 * plane, 100.0f);
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j) {
        vec3 p = (vec3{float(i - n / 2), 0, float(j - n / 2)} + jitter(i * n + j) * 0.6f) * spacing;
        each[i * pitch + j] = p.x, each[plane + i * pitch + j] = p.y, each[2 * plane + i * pitch + j] = p.z;
      }
  }
}

template <bool border>
INLINE void advance(const float* __restrict in, float* __restrict out, float* __restrict speed, int i, int j) {
  int at = i * pitch + j;
  vec3s p = load3(in + at), pull = {};
  UNROLL for (int k = 0; k < 9; ++k) {
    int di = k / 3 - 1, dj = k % 3 - 1;
    if (k == 4 || (border && i + di == n)) continue;
    vec3s d = load3(in + at + di * pitch + dj) - p;
    floats strain = 1 - spacing * (di && dj ? 1.41421356f : 1) * vrsqrt(dot(d, d));
    if (border && dj) strain = uints(lane_index + (j + dj)) < n ? strain : floats{};
    pull = pull + d * strain;
  }
  vec3s d = {p.x - 0.1f, p.y + 0.75f, p.z - 0.2f};
  vec3s force = pull * stiffness + d * vmax(500 * ball_radius * vrsqrt(dot(d, d)) - 500, floats{});
  force.y -= 9.8f;
  vec3s v = (load3(speed + at) + force * dt) * drag;
  store3(speed + at, v);
  store3(out + at, p + v * dt);
}

void step() {
#pragma omp parallel
  for (int s = 0; s < substeps; ++s) {
    float *in = position[s % 2], *out = position[1 - s % 2], *speed = velocity;
#pragma omp for
    for (int i = 1; i < n; ++i)
      for (int j = 0; j < n; j += lanes)
        if (i == n - 1 || j == 0 || j == n - lanes) advance<true>(in, out, speed, i, j);
        else advance<false>(in, out, speed, i, j);
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n * n; ++i) {
    const float* v = velocity + i / n * pitch + i % n;
    sum += dot(vec3{v[0], v[plane], v[2 * plane]}, jitter(~i));
  }
  return sum;
}

// One vertex in each lane. Phases are in half turns, so sine and cosine share a cheap reduction and a sign.
#include "lanes.h"

constexpr int n = 160000, wave_count = 16;
constexpr float pi = 3.14159265f;
struct Wave { float x, z, speed; vec3 move, tilt; };
struct Vertex { vec3s position, normal; };
static Wave waves[wave_count];
static float *rest_x = allocate(n), *rest_z = allocate(n), seconds;
static Vertex* mesh = allocate<Vertex>(n / lanes);

#ifdef __AVX512F__
INLINE ints nearest(floats v) { return ints(_mm512_cvtps_epi32(v)); }
#else
INLINE ints nearest(floats v) { return ints(_mm256_cvtps_epi32(v)); }
#endif

void init() {
  for (int i = 0; i < n; ++i)
    rest_x[i] = 0.1f * (i % 400 - 200 + jitter(i).x), rest_z[i] = 0.1f * (i / 400 - 200 + jitter(i).y);
  for (int k = 0; k < wave_count; ++k) {
    float number = 0.2f + 0.15f * k, x = std::cos(0.7f * k), z = std::sin(0.7f * k);
    waves[k] = {number * x / pi, number * z / pi, std::sqrt(9.8f * number) / pi,
                vec3{0.8f * x, 1, 0.8f * z} * (0.05f / number), vec3{x, 0.8f, z} * 0.05f};
  }
}

void step() {
  seconds += 0.016f;
  float shift[wave_count];
  for (int k = 0; k < wave_count; ++k) shift[k] = -waves[k].speed * seconds;
#pragma omp parallel for schedule(static) firstprivate(shift)
  for (int i = 0; i < n; i += lanes) {
    floats x = load(rest_x + i), z = load(rest_z + i);
    vec3s p = {x, floats{}, z}, normal = {floats{}, splat(1.0f), floats{}};
    for (int k = 0; k < wave_count; ++k) {
      const Wave& w = waves[k];
      floats phase = w.x * x + (w.z * z + shift[k]);
      ints whole = nearest(phase), sign = whole << 31;
      floats f = phase - to_float(whole), q = f * f;
      floats s = f * (3.14159264f + q * (-5.16771008f + q * (2.55007739f + q * (-0.59829041f + q * 0.07765591f))));
      floats c = 0.99999995f + q * (-4.93479286f + q * (4.05841191f + q * (-1.33188017f + q * 0.21969679f)));
      s = floats(ints(s) ^ sign), c = floats(ints(c) ^ sign);
      p = p + vec3s{w.move.x * c, w.move.y * s, w.move.z * c};
      normal = normal - vec3s{w.tilt.x * c, w.tilt.y * s, w.tilt.z * c};
    }
    mesh[i / lanes] = {p, normal * vrsqrt(dot(normal, normal))};
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i) {
    vec3s v = mesh[i / lanes].position + mesh[i / lanes].normal * 2.0f;
    sum += dot(vec3{v.x[i % lanes] - rest_x[i], v.y[i % lanes], v.z[i % lanes] - rest_z[i]}, jitter(~i));
  }
  return sum;
}

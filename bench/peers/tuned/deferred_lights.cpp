// One pixel in each lane, material terms outside the loop over lights, and one division for each light.
#include "lanes.h"

constexpr int height = 360, width = 640, light_count = 8, row = width / lanes;
constexpr float inverse_pi = 0.31830989f;
struct Surface { vec3s normal, albedo; floats depth, roughness, metallic; };
static Surface* surfaces = allocate<Surface>(height * row);
static vec3s* radiance = allocate<vec3s>(height * row);
static struct { vec3 position, colour; } lights[light_count];

void init() {
  for (int i = 0; i < height * width; ++i) {
    Surface& s = surfaces[i / lanes];
    int l = i % lanes;
    vec3 normal = normalize(jitter(3 * i) + vec3{0, 0, -1}), albedo = jitter(3 * i + 1), r = jitter(3 * i + 2);
    s.normal.x[l] = normal.x, s.normal.y[l] = normal.y, s.normal.z[l] = normal.z;
    s.albedo.x[l] = albedo.x + 0.5f, s.albedo.y[l] = albedo.y + 0.5f, s.albedo.z[l] = albedo.z + 0.5f;
    s.depth[l] = 8 + r.x, s.roughness[l] = 0.65f + 0.6f * r.y, s.metallic[l] = 0.5f + r.z;
  }
  for (int k = 0; k < light_count; ++k)
    lights[k] = {jitter(-2 * k - 1) * 8.0f, (jitter(-2 * k - 2) + vec3{0.6f, 0.6f, 0.6f}) * 20.0f};
}

INLINE vec3s shade(const Surface& s, int y, int x) {
  vec3s p = vec3s{to_float(lane_index + (x - width / 2)) * 0.002f, splat((y - height / 2) * 0.002f), splat(1.0f)};
  vec3s to_eye = p * -vrsqrt(dot(p, p)), sum = s.albedo * 0.03f;
  p = p * s.depth;
  floats zero = {}, alpha = s.roughness * s.roughness, k = 0.5f * alpha, nv = dot(s.normal, to_eye);
  floats peak = 0.25f * inverse_pi * alpha * alpha / (vmax(nv, zero) * (1 - k) + k), plain = 1 - s.metallic;
  vec3s diffuse = s.albedo * (plain * inverse_pi), base = s.albedo * s.metallic + vec3s{plain, plain, plain} * 0.04f;
  for (auto& [at, colour] : lights) {
    vec3s d = {at.x - p.x, at.y - p.y, at.z - p.z};
    floats nearness = vrsqrt(dot(d, d)), nl = dot(s.normal, d) * nearness, facing = 1 + dot(to_eye, d) * nearness;
    floats scale = vrsqrt(facing + facing), nh = vmax((nl + nv) * scale, zero), grazing = 1 - facing * scale;
    nl = vmax(nl, zero);
    floats spread = nh * nh * (alpha * alpha - 1) + 1, specular = peak / (spread * spread * (nl * (1 - k) + k));
    floats square = grazing * grazing, rim = square * square * grazing, power = nl * nearness * nearness;
    auto channel = [&](floats f0, floats kd) { return (kd + (f0 + (1 - f0) * rim) * (specular - kd)) * power; };
    sum.x += channel(base.x, diffuse.x) * colour.x;
    sum.y += channel(base.y, diffuse.y) * colour.y;
    sum.z += channel(base.z, diffuse.z) * colour.z;
  }
  return sum;
}

void step() {
  for (auto& light : lights) light.position.x += 0.01f;
#pragma omp parallel for schedule(static)
  for (int y = 0; y < height; ++y)
    for (int b = 0; b < row; ++b) radiance[y * row + b] = shade(surfaces[y * row + b], y, b * lanes);
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < height * width; ++i) {
    auto& [r, g, b] = radiance[i / lanes];
    sum += dot(vec3{r[i % lanes], g[i % lanes], b[i % lanes]}, jitter(~i) + vec3{0.01f, 0.01f, 0.01f});
  }
  return sum;
}

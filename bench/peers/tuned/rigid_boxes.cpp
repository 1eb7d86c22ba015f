// One body in each lane. Corners are sums of scaled axes, and contacts are clamped to zero without a branch.
#include "lanes.h"

constexpr int n = 128000;
constexpr float dt = 0.004f, stiffness = 400, damping = 0.3f, friction = 0.5f;
struct Bodies { vec3s position, velocity, momentum, half, axis; floats w; };
static Bodies* bodies = allocate<Bodies>(n / lanes);

void init() {
  for (int i = 0; i < n; ++i) {
    Bodies& b = bodies[i / lanes];
    auto set = [l = i % lanes](vec3s& to, vec3 v) { to.x[l] = v.x, to.y[l] = v.y, to.z[l] = v.z; };
    vec3 axis = jitter(5 * i + 4);
    float scale = 1 / std::sqrt(dot(axis, axis) + 0.09f);
    set(b.position, jitter(5 * i) + vec3{0, 1, 0});
    set(b.velocity, jitter(5 * i + 1) * 4.0f);
    set(b.momentum, jitter(5 * i + 2));
    set(b.half, jitter(5 * i + 3) * 0.4f + vec3{0.5f, 0.5f, 0.5f});
    set(b.axis, axis * scale);
    b.w[i % lanes] = 0.3f * scale;
  }
}

INLINE void advance(Bodies& b) {
  floats x = b.axis.x, y = b.axis.y, z = b.axis.z, w = b.w;
  vec3s ex = {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)};
  vec3s ey = {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)};
  vec3s ez = {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)};
  floats xx = b.half.x * b.half.x, yy = b.half.y * b.half.y, zz = b.half.z * b.half.z;
  vec3s spin = (ex * (dot(ex, b.momentum) / (yy + zz)) + ey * (dot(ey, b.momentum) / (xx + zz)) +
                ez * (dot(ez, b.momentum) / (xx + yy))) * 3.0f;
  ex = ex * b.half.x, ey = ey * b.half.y, ez = ez * b.half.z;
  vec3s force = {floats{}, splat(-9.8f), floats{}}, torque = {};
  UNROLL for (int corner = 0; corner < 4; ++corner) {
    vec3s arm = ex * (corner & 1 ? 1.0f : -1.0f) + ey * (corner & 2 ? 1.0f : -1.0f) + ez, swing = cross(spin, arm);
    UNROLL for (int opposite = 0; opposite < 2; ++opposite) {
      float side = opposite ? -1 : 1;
      vec3s v = b.velocity + swing * side;
      floats depth = vmax(-b.position.y - arm.y * side, floats{});
      floats support = depth * vmax(stiffness - stiffness * damping * v.y, floats{});
      floats grip = -friction * support * vrsqrt(v.x * v.x + v.z * v.z + 0.25f);
      vec3s contact = {grip * v.x, support, grip * v.z};
      force = force + contact;
      torque = torque + cross(arm, contact) * side;
    }
  }
  b.velocity = b.velocity + force * dt;
  b.momentum = b.momentum + torque * dt;
  b.position = b.position + b.velocity * dt;
  vec3s axis = b.axis + (spin * w + cross(spin, b.axis)) * (0.5f * dt);
  w -= 0.5f * dt * dot(spin, b.axis);
  floats scale = vrsqrt(dot(axis, axis) + w * w);
  b.axis = axis * scale, b.w = w * scale;
}

void step() {
#pragma omp parallel for
  for (int i = 0; i < n / lanes; ++i) advance(bodies[i]);
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i) {
    const Bodies& b = bodies[i / lanes];
    vec3s all = b.position + b.velocity + b.momentum + b.axis;
    sum += dot(vec3{all.x[i % lanes], all.y[i % lanes], all.z[i % lanes]}, jitter(~i));
  }
  return sum;
}

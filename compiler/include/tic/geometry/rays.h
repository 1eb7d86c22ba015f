// Where a ray meets a shape. No test relies on infinities, so each holds under --fast-math too.
#pragma once

#include <tic/geometry/shapes.h>

// No product in such a function fuses with a sum, so equal arguments give equal bits wherever it is inlined.
#ifdef __TIC__
#define TIC_UNFUSED [[clang::annotate("tic.precise")]]
#else
#define TIC_UNFUSED
#endif

namespace tic {

// The part of a ray that is inside a solid.
struct Crossing {
  bool found = false;
  float enter = 0, leave = 0;

  constexpr explicit operator bool() const { return found; }
};

struct TriangleHit {
  bool found = false;
  float t = 0;
  vec3 weights;  // of the corners; they add up to 1

  constexpr explicit operator bool() const { return found; }
};

namespace detail {

constexpr Crossing crossing_within(Ray ray, float enter, float leave) {
  Crossing part{true, greater(enter, ray.t_min), lesser(leave, ray.t_max)};
  return part.enter <= part.leave && ray.t_min <= ray.t_max ? part : Crossing();
}

// The space in which a ray runs from zero along z, and z counts its t.
class RaySpace {
 public:
  TIC_UNFUSED constexpr explicit RaySpace(Ray ray) : origin(ray.origin) {
    vec3 way = ray.direction, size = tic::abs(way);
    if (size.x > size.y && size.x > size.z)
      *this = {origin, {-way.y / way.x, 1, 0}, {-way.z / way.x, 0, 1}, {1 / way.x, 0, 0}};
    else if (size.y > size.z)
      *this = {origin, {0, -way.z / way.y, 1}, {1, -way.x / way.y, 0}, {0, 1 / way.y, 0}};
    else
      *this = {origin, {1, 0, -way.x / way.z}, {0, 1, -way.y / way.z}, {0, 0, 1 / way.z}};
  }

  TIC_UNFUSED constexpr vec3 of(vec3 point) const {
    vec3 p(point.x - origin.x, point.y - origin.y, point.z - origin.z);
    return {along(x, p), along(y, p), along(z, p)};
  }

 private:
  constexpr RaySpace(vec3 from, vec3 to_x, vec3 to_y, vec3 to_z) : origin(from), x(to_x), y(to_y), z(to_z) {}
  TIC_UNFUSED static constexpr float along(vec3 axis, vec3 p) {
    return axis.x * p.x + axis.y * p.y + axis.z * p.z;
  }

  vec3 origin, x, y, z;
};

// Which side of an edge the ray passes. Rounding can turn either into zero, but never into the other, and the
// triangle across the edge gets exactly the opposite.
struct EdgeSide {
  TIC_UNFUSED constexpr EdgeSide(vec3 from, vec3 to) : first(from.x * to.y), second(from.y * to.x) {}

  TIC_UNFUSED constexpr bool is_left() const { return first > second; }
  TIC_UNFUSED constexpr bool is_right() const { return first < second; }
  TIC_UNFUSED constexpr float twice_area() const { return first - second; }

  float first, second;
};

constexpr TriangleHit intersect_in(const RaySpace& space, const Ray& ray, const Triangle& triangle) {
  vec3 a = space.of(triangle.a), b = space.of(triangle.b), c = space.of(triangle.c);
  EdgeSide u(b, c), v(c, a), w(a, b);
  if ((u.is_left() || v.is_left() || w.is_left()) && (u.is_right() || v.is_right() || w.is_right()))
    return {};
  // Seen edge on, a triangle has sides of zero for a ray that passes far from it.
  if (!((tic::min(a, b, c).xy() <= 0).all() && (tic::max(a, b, c).xy() >= 0).all())) return {};
  vec3 areas(u.twice_area(), v.twice_area(), w.twice_area());
  if (areas.sum() == 0) return {};
  vec3 weights = areas / areas.sum(), depths(a.z, b.z, c.z);
  float t = tic::clamp(tic::dot(weights, depths), depths.min(), depths.max());
  return t >= ray.t_min && t <= ray.t_max ? TriangleHit{true, t, weights} : TriangleHit();
}

}  // namespace detail

// It errs towards a hit by a few ulp, so a ray that hits a triangle crosses its bounds.
constexpr Crossing intersect(Ray ray, Box box) {
  constexpr float negligible = 1e-30f, margin = 0x1p-20f;
  float enter = -detail::farthest, leave = detail::farthest;
  bool may_cross = !box.is_empty() && ray.direction.any();
  for (int axis = 0; axis < 3; ++axis) {
    float way = ray.direction[axis], low = box.low[axis] - ray.origin[axis],
          high = box.high[axis] - ray.origin[axis];
    bool is_parallel = !(tic::abs(way) >= negligible);
    float pace = 1 / (is_parallel ? 1.0f : way);
    float first = (way < 0 ? high : low) * pace, last = (way < 0 ? low : high) * pace;
    may_cross &= is_parallel ? (low <= 0) & (high >= 0) & (way == way) : first <= last;
    enter = is_parallel ? enter : tic::max(enter, first);
    leave = is_parallel ? leave : tic::min(leave, last);
  }
  enter *= enter < 0 ? 1 + margin : 1 - margin;
  leave *= leave < 0 ? 1 - margin : 1 + margin;
  return may_cross ? detail::crossing_within(ray, enter, leave) : Crossing();
}

constexpr Crossing intersect(Ray ray, Sphere sphere) {
  // From the ray's nearest point, which keeps the digits of a small sphere far away.
  vec3 to_center = sphere.center - ray.origin;
  float square = tic::dot(ray.direction, ray.direction);
  if (!(square > 0 && sphere.radius >= 0)) return {};
  float middle = tic::dot(to_center, ray.direction) / square;
  vec3 aside = to_center - ray.direction * middle;
  float room = sphere.radius * sphere.radius - tic::dot(aside, aside);
  if (!(room >= 0)) return {};
  float half = tic::sqrt(room / square);
  return detail::crossing_within(ray, middle - half, middle + half);
}

// From either side. It is watertight, after Woop, Benthin and Wald (2013): no ray slips between triangles
// that share an edge or a corner.
constexpr TriangleHit intersect(Ray ray, Triangle triangle) {
  return ray.direction.any() ? detail::intersect_in(detail::RaySpace(ray), ray, triangle) : TriangleHit();
}

}  // namespace tic

#undef TIC_UNFUSED

// Plain structs, which fields can hold and kernels can take. Each shape includes its surface.
#pragma once

#include <tic/math.h>

namespace tic {
namespace detail {

// Not infinity, which --fast-math gives no meaning.
inline constexpr float farthest = 0x1.fffffep127f;

}  // namespace detail

// The points from `t_min` to `t_max` times the direction, which may have any length.
struct Ray {
  vec3 origin, direction;
  float t_min = 0, t_max = detail::farthest;

  constexpr vec3 at(float t) const { return origin + direction * t; }
};

// Along the axes. By default it is empty, so that it can be merged with anything.
struct Box {
  vec3 low = vec3(detail::farthest), high = vec3(-detail::farthest);

  constexpr bool is_empty() const { return !(low <= high).all(); }
  constexpr vec3 center() const { return low / 2 + high / 2; }
  constexpr vec3 size() const { return is_empty() ? vec3() : high - low; }
  constexpr float area() const { return 2 * tic::dot(size(), size().yzx()); }
};

struct Sphere {
  vec3 center;
  float radius = 0;
};

struct Triangle {
  vec3 a, b, c;

  // Twice the area long, on the side from which the corners run anticlockwise.
  constexpr vec3 area_normal() const { return tic::cross(b - a, c - a); }
  constexpr float area() const { return tic::length(area_normal()) / 2; }
  // Zero if there is no area.
  constexpr vec3 normal() const { return area_normal().any() ? tic::normalize(area_normal()) : vec3(); }
  constexpr vec3 at(vec3 weights) const { return a * weights.x + b * weights.y + c * weights.z; }
};

// A box with a NaN counts as empty.
constexpr Box merge(Box a, Box b) {
  if (a.is_empty() || b.is_empty()) return b.is_empty() ? a : b;
  return {tic::min(a.low, b.low), tic::max(a.high, b.high)};
}
constexpr Box merge(Box box, vec3 point) { return merge(box, Box{point, point}); }

constexpr Box bounds(Sphere sphere) { return {sphere.center - sphere.radius, sphere.center + sphere.radius}; }
constexpr Box bounds(Triangle t) { return merge(merge(merge(Box(), t.a), t.b), t.c); }

}  // namespace tic

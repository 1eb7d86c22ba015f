// Whether two shapes share a point. Touching counts, and a NaN touches nothing.
#pragma once

#include <tic/geometry/closest_points.h>

namespace tic {

constexpr bool contains(Box box, vec3 point) { return (box.low <= point).all() && (point <= box.high).all(); }

constexpr bool contains(Box outer, Box inner) {
  return inner.is_empty() || (contains(outer, inner.low) && contains(outer, inner.high));
}

constexpr bool contains(Sphere sphere, vec3 point) {
  return sphere.radius >= 0 &&
         detail::squared_distance(sphere.center, point) <= sphere.radius * sphere.radius;
}

constexpr bool overlaps(Box a, Box b) {
  return !a.is_empty() && !b.is_empty() && (a.low <= b.high).all() && (b.low <= a.high).all();
}

constexpr bool overlaps(Sphere a, Sphere b) {
  return a.radius >= 0 && b.radius >= 0 && contains(Sphere{a.center, a.radius + b.radius}, b.center);
}

constexpr bool overlaps(Box box, Sphere sphere) {
  return !box.is_empty() && contains(sphere, closest_point(box, sphere.center));
}

constexpr bool overlaps(Sphere sphere, Triangle triangle) {
  return contains(sphere, closest_point(triangle, sphere.center));
}

// They do unless one of 13 axes separates them: the box's, the triangle's normal, and the cross products of
// their edges.
constexpr bool overlaps(Box box, Triangle triangle) {
  vec3 center = box.center(), half = box.size() / 2;
  vec3 a = triangle.a - center, b = triangle.b - center, c = triangle.c - center;
  float shrink = detail::shrinking_for(a, b, c);
  vec3 ab = (triangle.b - triangle.a) * shrink, bc = (triangle.c - triangle.b) * shrink;
  vec3 ca = (triangle.a - triangle.c) * shrink;
  auto meet_along = [&](vec3 axis) {
    vec3 corners(tic::dot(a, axis), tic::dot(b, axis), tic::dot(c, axis));
    float reach = tic::dot(half, tic::abs(axis));
    return corners.min() <= reach && corners.max() >= -reach;
  };
  bool meet = overlaps(box, bounds(triangle)) && meet_along(tic::cross(ab, bc));
  for (int k = 0; k < 3; ++k) {
    vec3 side = vec3::unit(k);
    meet = meet && meet_along(tic::cross(side, ab)) && meet_along(tic::cross(side, bc)) &&
           meet_along(tic::cross(side, ca));
  }
  return meet;
}

constexpr bool overlaps(Sphere sphere, Box box) { return overlaps(box, sphere); }
constexpr bool overlaps(Triangle triangle, Sphere sphere) { return overlaps(sphere, triangle); }
constexpr bool overlaps(Triangle triangle, Box box) { return overlaps(box, triangle); }

}  // namespace tic

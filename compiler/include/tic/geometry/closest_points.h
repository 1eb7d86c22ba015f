// The point of a shape that is nearest to another. Boxes and spheres are solid.
#pragma once

#include <tic/geometry/shapes.h>

namespace tic {
namespace detail {

constexpr float squared_distance(vec3 a, vec3 b) { return tic::dot(a - b, a - b); }

// Brings the largest coordinate near 1, so that products of four stay within a float.
constexpr float shrinking_for(vec3 a, vec3 b, vec3 c) {
  return 1 / tic::max(tic::max(tic::abs(a), tic::abs(b), tic::abs(c)).max(), 1e-30f);
}

// From 0 to 1.
constexpr float nearest_along(vec3 from, vec3 to, vec3 point) {
  float along = tic::dot(point - from, to - from), square = squared_distance(from, to);
  return along <= 0 ? 0.0f : along >= square ? 1.0f : along / square;
}

}  // namespace detail

constexpr vec3 closest_point(Box box, vec3 point) { return tic::clamp(point, box.low, box.high); }

constexpr vec3 closest_point(Sphere sphere, vec3 point) {
  vec3 outward = point - sphere.center;
  float far_out = tic::length(outward);
  return far_out <= sphere.radius ? point : sphere.center + outward * (sphere.radius / far_out);
}

// The corners' weights at the closest point. A triangle without area counts as its edges.
constexpr vec3 closest_weights(Triangle triangle, vec3 point) {
  // Every candidate lies on the triangle, so one that rounding has spoiled only loses.
  vec3 a = triangle.a - point, b = triangle.b - point, c = triangle.c - point, best(1, 0, 0);
  float shrink = detail::shrinking_for(a, b, c);
  a *= shrink;
  b *= shrink;
  c *= shrink;
  float least = tic::dot(a, a);
  auto consider = [&](vec3 weights) {
    vec3 offset = Triangle{a, b, c}.at(weights);
    if (tic::dot(offset, offset) <= least) best = weights;
    least = tic::min(least, tic::dot(offset, offset));
  };
  float on_ab = detail::nearest_along(a, b, vec3()), on_bc = detail::nearest_along(b, c, vec3());
  float on_ca = detail::nearest_along(c, a, vec3());
  consider({1 - on_ab, on_ab, 0});
  consider({0, 1 - on_bc, on_bc});
  consider({on_ca, 0, 1 - on_ca});
  vec3 ab = (triangle.b - triangle.a) * shrink, bc = (triangle.c - triangle.b) * shrink;
  vec3 ca = (triangle.a - triangle.c) * shrink, normal = tic::cross(ab, bc);
  auto facing = [&](vec3 corner, vec3 edge) { return tic::dot(normal, tic::cross(corner, edge)); };
  vec3 areas(facing(b, bc), facing(c, ca), facing(a, ab));
  if ((areas >= 0).all() && areas.sum() > 0) consider(areas / areas.sum());
  return best;
}

constexpr vec3 closest_point(Triangle triangle, vec3 point) {
  return triangle.at(closest_weights(triangle, point));
}

}  // namespace tic

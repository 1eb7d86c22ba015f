// Placing points in space. A matrix multiplies a column vector, so its translation is its last column.
#pragma once

#include <tic/geometry/quaternion.h>
#include <tic/geometry/shapes.h>

namespace tic {

// Scales, then turns, then moves. With one scale for all axes, products and inverses are transforms too.
struct Transform {
  vec3 translation;
  quat rotation;
  float scale = 1;

  constexpr mat4 matrix() const {
    mat3 linear = rotation.matrix() * scale;
    return {vec4(linear[0], translation.x), vec4(linear[1], translation.y), vec4(linear[2], translation.z),
            vec4(0, 0, 0, 1)};
  }
};

constexpr vec3 transform_direction(Transform transform, vec3 direction) {
  return transform.rotation * direction * transform.scale;
}

constexpr vec3 transform_point(Transform transform, vec3 point) {
  return transform_direction(transform, point) + transform.translation;
}

// First `inner`, then `outer`.
constexpr Transform operator*(Transform outer, Transform inner) {
  return {transform_point(outer, inner.translation), outer.rotation * inner.rotation,
          outer.scale * inner.scale};
}

constexpr Transform inverse(Transform transform) {
  Transform back{vec3(), tic::conjugate(transform.rotation), 1 / transform.scale};
  back.translation = -transform_direction(back, transform.translation);
  return back;
}

constexpr vec3 transform_direction(mat4 matrix, vec3 direction) {
  return (matrix * vec4(direction, 0)).xyz();
}
// Without the division of a projection.
constexpr vec3 transform_point(mat4 matrix, vec3 point) { return (matrix * vec4(point, 1)).xyz(); }

// A hit's distance along it stays the same.
template <class Placement>
constexpr Ray transform_ray(Placement placement, Ray ray) {
  return {transform_point(placement, ray.origin), transform_direction(placement, ray.direction), ray.t_min,
          ray.t_max};
}

// The box around the moved one.
constexpr Box transform_box(mat4 matrix, Box box) {
  if (box.is_empty()) return {};
  vec3 center = transform_point(matrix, box.center()), half = box.size() / 2, reach;
  for (int axis = 0; axis < 3; ++axis) reach[axis] = tic::dot(tic::abs(matrix[axis].xyz()), half);
  return {center - reach, center + reach};
}

constexpr Box transform_box(Transform transform, Box box) { return transform_box(transform.matrix(), box); }

}  // namespace tic

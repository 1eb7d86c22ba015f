// Rotations in space. They are right-handed, and `a * b` turns by b first.
#pragma once

#include <tic/math.h>

namespace tic {

template <class T>
struct quaternion {
  using Vector = vec<T, 3>;

  T x = 0, y = 0, z = 0, w = 1;

  static constexpr quaternion identity() { return {}; }
  static constexpr quaternion from_parts(Vector v, T real) { return {v.x, v.y, v.z, real}; }

  // The axis must have length 1.
  static constexpr quaternion from_axis_angle(Vector axis, T angle) {
    return from_parts(axis * tic::sin(angle / 2), tic::cos(angle / 2));
  }

  // About the vector, by its length, which may be zero.
  static constexpr quaternion from_rotation_vector(Vector v) {
    T square = tic::dot(v, v);
    // The series is exact to a double's digits here, and has a derivative at zero.
    if (square < T(1e-8f)) return from_parts(v * (T(0.5f) - square / 48), 1 - square / 8);
    T angle = tic::sqrt(square);
    return from_axis_angle(v / angle, angle);
  }

  // The shortest turn between two directions of length 1. For opposite ones it is some half turn.
  static constexpr quaternion between(Vector from, Vector to) {
    // Unlike 1 + dot(from, to), this keeps its digits where they are nearly opposite.
    Vector halfway = from + to;
    quaternion turn = from_parts(tic::cross(from, halfway), tic::dot(halfway, halfway) / 2);
    constexpr T noise = 16 * detail::Encoding<T>::epsilon;
    if (tic::dot(turn.xyz(), turn.xyz()) < noise * noise && turn.w < 1)
      turn = from_parts(tic::cross(from, Vector::unit(tic::abs(from.x) < T(0.5f) ? 0 : 1)), 0);
    return from_vector(tic::normalize(turn.xyzw()));
  }

  // Of a rotation matrix.
  static constexpr quaternion from_matrix(mat<T, 3> m) {
    // Each candidate is the quaternion times one of its own elements. The largest loses no digits.
    Vector skew(m(2, 1) - m(1, 2), m(0, 2) - m(2, 0), m(1, 0) - m(0, 1));
    T sum = tic::trace(m), largest = 1 + sum;
    vec<T, 4> best(skew, largest);
    for (int axis = 0; axis < 3; ++axis) {
      vec<T, 4> candidate(m.row(axis) + m.column(axis), skew[axis]);
      candidate[axis] += 1 - sum;
      if (candidate[axis] > largest) best = candidate;
      largest = tic::max(largest, candidate[axis]);
    }
    return from_vector(tic::normalize(best));
  }

  static constexpr quaternion from_vector(vec<T, 4> v) { return {v.x, v.y, v.z, v.w}; }
  constexpr Vector xyz() const { return {x, y, z}; }
  constexpr vec<T, 4> xyzw() const { return {x, y, z, w}; }

  constexpr mat<T, 3> matrix() const {
    return {1 - 2 * (y * y + z * z), 2 * (x * y - z * w),     2 * (x * z + y * w),
            2 * (x * y + z * w),     1 - 2 * (x * x + z * z), 2 * (y * z - x * w),
            2 * (x * z - y * w),     2 * (y * z + x * w),     1 - 2 * (x * x + y * y)};
  }

  // The axis times the angle, which is at most pi.
  constexpr Vector rotation_vector() const {
    Vector v = w < 0 ? -xyz() : xyz();
    T square = tic::dot(v, v);
    if (square < T(1e-8f)) return v * (2 + square / 3);
    T sine = tic::sqrt(square);
    return v * (2 * tic::atan2(sine, tic::abs(w)) / sine);
  }

  template <class Other>
  constexpr explicit operator quaternion<Other>() const {
    return quaternion<Other>::from_vector(vec<Other, 4>(xyzw()));
  }

  // As for matrices: sums are atomic in a parallel loop, and the product is a plain read and write.
  constexpr quaternion& operator+=(quaternion other) {
    x += other.x;
    y += other.y;
    z += other.z;
    w += other.w;
    return *this;
  }
  constexpr quaternion& operator-=(quaternion other) { return *this += -other; }
  constexpr quaternion& operator*=(quaternion other) { return *this = *this * other; }

  friend constexpr quaternion operator*(quaternion a, quaternion b) {
    return from_parts(b.xyz() * a.w + a.xyz() * b.w + tic::cross(a.xyz(), b.xyz()),
                      a.w * b.w - tic::dot(a.xyz(), b.xyz()));
  }

  // Turns the vector. The quaternion must have length 1.
  friend constexpr Vector operator*(quaternion q, Vector v) {
    Vector twice = tic::cross(q.xyz(), v) * 2;
    return v + twice * q.w + tic::cross(q.xyz(), twice);
  }

  friend constexpr quaternion operator*(quaternion q, T factor) { return from_vector(q.xyzw() * factor); }
  friend constexpr quaternion operator/(quaternion q, T divisor) { return from_vector(q.xyzw() / divisor); }
  friend constexpr quaternion operator*(T factor, quaternion q) { return q * factor; }
  friend constexpr quaternion operator+(quaternion a, quaternion b) {
    return from_vector(a.xyzw() + b.xyzw());
  }
  friend constexpr quaternion operator-(quaternion a, quaternion b) {
    return from_vector(a.xyzw() - b.xyzw());
  }
  friend constexpr quaternion operator-(quaternion q) { return from_vector(-q.xyzw()); }
  friend constexpr bool operator==(quaternion a, quaternion b) { return a.xyzw() == b.xyzw(); }
  friend constexpr bool operator!=(quaternion a, quaternion b) { return !(a == b); }
};

using quat = quaternion<float>;
using dquat = quaternion<double>;

template <class T>
constexpr T dot(quaternion<T> a, quaternion<T> b) {
  return tic::dot(a.xyzw(), b.xyzw());
}

template <class T>
constexpr T length(quaternion<T> q) {
  return tic::length(q.xyzw());
}

// Zero, which a new field holds, gives the identity.
template <class T>
constexpr quaternion<T> normalize(quaternion<T> q) {
  return q.xyzw().any() ? quaternion<T>::from_vector(tic::normalize(q.xyzw())) : quaternion<T>();
}

template <class T>
constexpr quaternion<T> conjugate(quaternion<T> q) {
  return quaternion<T>::from_parts(-q.xyz(), q.w);
}

template <class T>
constexpr quaternion<T> inverse(quaternion<T> q) {
  return tic::conjugate(q) * (1 / tic::dot(q, q));
}

// The path of slerp, at a rate that varies, for a fraction of the work.
template <class T, class Weight, class = detail::Scaled<T, Weight>>
constexpr quaternion<T> nlerp(quaternion<T> a, quaternion<T> b, Weight weight) {
  return tic::normalize(a * (1 - T(weight)) + (tic::dot(a, b) < 0 ? -b : b) * T(weight));
}

// Turns from a to b the short way, at a steady rate. Both must have length 1.
template <class T, class Weight, class = detail::Scaled<T, Weight>>
constexpr quaternion<T> slerp(quaternion<T> a, quaternion<T> b, Weight weight) {
  return a * quaternion<T>::from_rotation_vector((tic::conjugate(a) * b).rotation_vector() * T(weight));
}

}  // namespace tic

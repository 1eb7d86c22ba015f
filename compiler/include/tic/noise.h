// Smooth pseudo-random functions of a position. They hash integers and read no table, so every target gives
// the same values but for rounding. Host code may include this too.
#pragma once

#include <tic/math.h>

namespace tic {

template <int N>
struct NoiseSample {
  float value = 0;
  vec<float, N> gradient;
};

namespace detail {

constexpr u32 avalanche(u32 word) {
  word = (word ^ word >> 16) * 0x7feb352du;
  word = (word ^ word >> 15) * 0x846ca68bu;
  return word ^ word >> 16;
}

// A lattice point's key is linear in its coordinates, so a neighbour's takes one addition.
constexpr u32 key_step(int axis) {
  return axis == 0 ? 0x9e3779b1u : axis == 1 ? 0x85ebca77u : axis == 2 ? 0xc2b2ae3du : 0x27d4eb2fu;
}

template <int N>
constexpr u32 key_of_cell(vec<float, N> cell, u32 seed) {
  static_assert(N <= 4, "noise has up to 4 axes");
  u32 key = avalanche(seed + 0x165667b1u);
  for (int axis = 0; axis < N; ++axis) key += u32(int(cell[axis])) * key_step(axis);
  return key;
}

// A direction. On a line there are only two, so there it has any length up to 1.
template <int N>
constexpr vec<float, N> slope_at(u32 key) {
  u32 bytes = avalanche(key);
  vec<float, N> slope;
  for (int axis = 0; axis < N; ++axis) slope[axis] = float(int(bytes >> 8 * axis & 255)) - 127.5f;
  return slope * (N == 1 ? 1 / 127.5f : tic::rsqrt(tic::dot(slope, slope)));
}

// The scale is 1 over the largest sum that unit slopes can give, rounded down.
struct SimplexLattice {
  float skew, unskew, scale;
};

constexpr SimplexLattice simplex_lattice(int axes) {
  if (axes == 2) return {0.36602540f, 0.21132487f, 99.2f};
  if (axes == 3) return {1.0f / 3, 1.0f / 6, 107.6f};
  return {0.30901699f, 0.13819660f, 108.5f};
}

}  // namespace detail

// Perlin's kind: within [-1, 1], and zero at whole coordinates.
template <int N>
constexpr float gradient_noise(vec<float, N> position, u32 seed = 0) {
  constexpr float scale = 2 / tic::sqrt(float(N));
  vec<float, N> cell = tic::floor(position), within = position - cell;
  vec<float, N> eased = within * within * within * (within * (within * 6 - 15) + 10);
  u32 first_key = detail::key_of_cell(cell, seed);
  float sum = 0;
  for (int corner = 0; corner < 1 << N; ++corner) {
    vec<float, N> offset;
    u32 key = first_key;
    float weight = 1;
    for (int axis = 0; axis < N; ++axis) {
      bool is_far = (corner >> axis & 1) != 0;
      offset[axis] = is_far ? within[axis] - 1 : within[axis];
      key += is_far ? detail::key_step(axis) : 0;
      weight *= is_far ? eased[axis] : 1 - eased[axis];
    }
    sum += weight * tic::dot(detail::slope_at<N>(key), offset);
  }
  return sum * scale;
}

constexpr float gradient_noise(float position, u32 seed = 0) {
  return gradient_noise(vec<float, 1>(position), seed);
}

template <int N>
constexpr NoiseSample<N> simplex_noise_with_gradient(vec<float, N> position, u32 seed = 0) {
  static_assert(N >= 2, "simplex noise has 2 to 4 axes; on a line, use gradient_noise");
  constexpr detail::SimplexLattice lattice = detail::simplex_lattice(N);
  vec<float, N> skewed = position + position.sum() * lattice.skew, cell = tic::floor(skewed);
  vec<float, N> within = skewed - cell, first_offset = within - within.sum() * lattice.unskew;
  // The corners step along the axes in the order of how far the position is along each.
  vec<int, N> turn;
  for (int a = 0; a < N; ++a) {
    for (int b = a + 1; b < N; ++b) {
      turn[a] += int(within[a] < within[b]);
      turn[b] += int(!(within[a] < within[b]));
    }
  }
  u32 first_key = detail::key_of_cell(cell, seed);
  NoiseSample<N> sum;
  for (int corner = 0; corner <= N; ++corner) {
    vec<float, N> offset = first_offset + float(corner) * lattice.unskew;
    u32 key = first_key;
    for (int axis = 0; axis < N; ++axis) {
      offset[axis] -= turn[axis] < corner ? 1.0f : 0.0f;
      key += turn[axis] < corner ? detail::key_step(axis) : 0;
    }
    vec<float, N> slope = detail::slope_at<N>(key);
    float reach = (tic::max)(0.5f - tic::dot(offset, offset), 0.0f), cube = reach * reach * reach;
    float ramp = tic::dot(slope, offset);
    sum.value += cube * reach * ramp;
    sum.gradient += (slope * reach - offset * (8 * ramp)) * cube;
  }
  return {sum.value * lattice.scale, sum.gradient * lattice.scale};
}

// Within [-1, 1]. It visits N + 1 corners, where gradient noise visits 2^N.
template <int N>
constexpr float simplex_noise(vec<float, N> position, u32 seed = 0) {
  return simplex_noise_with_gradient(position, seed).value;
}

// A flow without divergence.
constexpr vec2 curl_noise(vec2 position, u32 seed = 0) {
  vec2 slope = simplex_noise_with_gradient(position, seed).gradient;
  return {slope.y, -slope.x};
}

// A fourth coordinate, such as time, changes the flow smoothly.
template <int N>
constexpr detail::If<N == 3 || N == 4, vec3> curl_noise(vec<float, N> position, u32 seed = 0) {
  auto slope = [&](u32 axis) { return simplex_noise_with_gradient(position, 3 * seed + axis).gradient; };
  vec<float, N> of_x = slope(0), of_y = slope(1), of_z = slope(2);
  return {of_z.y - of_y.z, of_x.z - of_z.x, of_y.x - of_x.y};
}

// The weighted mean of `noise(position, octave)` over octaves, each finer by `lacunarity` and fainter by
// `gain`.
template <class Noise, class Position>
constexpr auto fractal_noise(Noise noise, Position position, int octaves, float lacunarity = 2,
                             float gain = 0.5f) {
  decltype(noise(position, u32())) sum{};
  float weight = 1, weights = 0;
  for (int octave = 0; octave < octaves; ++octave) {
    sum += noise(position, u32(octave)) * weight;
    weights += weight;
    weight *= gain;
    position *= lacunarity;
  }
  return octaves > 0 ? sum / weights : sum;
}

}  // namespace tic

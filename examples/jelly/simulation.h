// A square of jelly that is thrown and bounces on the floor, by the moving least squares material point
// method (Hu et al., 2018) with a fixed corotated material. The time steps work in place.
#pragma once

#include <tic/lang.h>
using namespace tic;

#ifndef SIDE
#define SIDE 64
#endif
#ifndef CELLS
#define CELLS 64
#endif

constexpr int particles = SIDE * SIDE, cells = CELLS, wall = 3, flight = 16 * cells;
constexpr float dx = 1.0f / cells, dt = dx / 32, gravity = 9.8f, width = 0.2f, wall_stiffness = 100;
constexpr vec2 start(0.25f, 0.4f), target(0.7f, 0.45f), first_launch(0.2f, -2);
constexpr float first_stiffness = 100;

// What a gradient is taken by, and of.
Field<vec2> launch;
Field<float> stiffness;
Field<float> loss;

Field<vec2, 1> position{particles}, velocity{particles};
Field<mat2, 1> affine{particles}, deformation{particles};
Field<vec3, 2> grid_momentum{cells, cells};  // z is the mass
Field<vec2, 2> grid_velocity{cells, cells};

// Calls visit(node, weight, offset to the node) for the 3 x 3 grid nodes around a point.
void for_each_node(vec2 point, auto visit) {
  ivec2 base = clamp(ivec2(point / dx - 0.5f), 0, cells - 3);
  vec2 f = point / dx - vec2(base);
  vec2 w[3] = {0.5f * (1.5f - f) * (1.5f - f), 0.75f - (f - 1.0f) * (f - 1.0f),
               0.5f * (f - 0.5f) * (f - 0.5f)};
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j) visit(base + ivec2(i, j), w[i].x * w[j].y, (vec2(i, j) - f) * dx);
}

inline void throw_jelly() {
  for (int p : position) {
    position[p] = start + width * ((vec2(p % SIDE, p / SIDE) + 0.5f) / SIDE - 0.5f);
    velocity[p] = launch[];
    affine[p] = mat2();
    deformation[p] = mat2::identity();
  }
}

inline void advance() {
  grid_momentum.fill(vec3(0));
  for (int p : position) {
    mat2 f = deformation[p];
    float volume = determinant(f);
    mat2 stress = 2 * (f - polar(f).rotation) * transpose(f) + mat2::identity() * (volume * (volume - 1));
    mat2 transfer = affine[p] - stress * (stiffness[] * 4 * dt / (dx * dx));
    for_each_node(position[p], [&](ivec2 node, float weight, vec2 offset) {
      vec2 carried = velocity[p] + transfer * offset;
      grid_momentum[node] += vec3(carried.x, carried.y, 1) * weight;
    });
  }
  for (ivec2 node : grid_velocity) {
    // The walls are springs. A wall that stops nodes dead would put thousands of kinks in the loss.
    ivec2 depth = clamp(node, wall, cells - 1 - wall) - node;
    vec2 acceleration = vec2(depth) * (wall_stiffness / dx) - vec2(0, gravity);
    grid_velocity[node] = grid_momentum[node].xy() / (grid_momentum[node].z + 1e-6f) + dt * acceleration;
  }
  for (int p : position) {
    vec2 v(0);
    mat2 gradient;
    for_each_node(position[p], [&](ivec2 node, float weight, vec2 offset) {
      v += grid_velocity[node] * weight;
      gradient += outer(grid_velocity[node], offset) * (4 * weight / (dx * dx));
    });
    velocity[p] = v;
    position[p] += v * dt;
    affine[p] = gradient;
    deformation[p] += gradient * deformation[p] * dt;
  }
}

inline vec2 centre() {
  vec2 sum(0);
  for (int p : position) sum += position[p];
  return sum / particles;
}

// The loss is the squared distance from the jelly's centre to the target.
inline void simulate(int steps) {
  throw_jelly();
  for (int s = 0; s < steps; ++s) advance();
  vec2 miss = centre() - target;
  loss[] = dot(miss, miss);
}

// The derivatives of the loss by the launch velocity and by the stiffness.
inline vec3 differentiate(int steps) {
  ad::clear();
  ad::grad(loss)[] = 1;
  ad::tape(simulate, steps);
  return vec3(ad::grad(launch)[].x, ad::grad(launch)[].y, ad::grad(stiffness)[]);
}

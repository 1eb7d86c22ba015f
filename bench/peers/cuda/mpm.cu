#include "harness.cuh"

constexpr int particles = 65536, cells = 256, wall = 3;
constexpr float dx = 1.0f / cells, dt = 1e-4f, stiffness = 400, gravity = 9.8f, mass = dx * dx / 4;

struct State {
  float2 *position, *velocity, *affine[2];  // the rows of a matrix
  float* volume_ratio;
  float3* grid;  // momentum or velocity, and mass
};
static State state;

template <class Visit>
__device__ void for_each_node(float2 point, Visit visit) {
  const int row = int(point.x * cells - 0.5f), col = int(point.y * cells - 0.5f);
  const float2 f = point * cells - float2{float(row), float(col)};
  const auto weight = [](int k, float t) {
    return k == 1 ? 0.75f - (t - 1) * (t - 1) : 0.5f * (t - 1.5f + 0.5f * k) * (t - 1.5f + 0.5f * k);
  };
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j)
      visit((row + i) * cells + col + j, weight(i, f.x) * weight(j, f.y), float2{i - f.x, j - f.y} * dx);
}

__global__ void fill(State s) {
  const int p = thread_index();
  s.position[p] = {noise(2 * p) * 0.5f + 0.2f, noise(2 * p + 1) * 0.5f + 0.02f};
  s.velocity[p] = {0, -1};
  s.volume_ratio[p] = 1;
}

__global__ void to_grid(State s) {
  const int p = thread_index();
  const float stress = -dt * stiffness * (s.volume_ratio[p] - 1);
  const float2 momentum = s.velocity[p] * mass;
  const float2 top = s.affine[0][p] * mass + float2{stress, 0};
  const float2 bottom = s.affine[1][p] * mass + float2{0, stress};
  for_each_node(s.position[p], [&](int node, float weight, float2 offset) {
    atomicAdd(&s.grid[node].x, (momentum.x + dot(top, offset)) * weight);
    atomicAdd(&s.grid[node].y, (momentum.y + dot(bottom, offset)) * weight);
    atomicAdd(&s.grid[node].z, mass * weight);
  });
}

__device__ float stop_at_walls(int at, float v) {
  return (at < wall && v < 0) || (at > cells - wall && v > 0) ? 0 : v;
}

__global__ void move_nodes(State s) {
  const int index = thread_index();
  float3& node = s.grid[index];
  const float2 v = node.z > 0 ? float2{node.x / node.z, node.y / node.z} : float2{};
  node.x = stop_at_walls(index / cells, v.x);
  node.y = stop_at_walls(index % cells, v.y - dt * gravity);
}

__global__ void to_particles(State s) {
  const int p = thread_index();
  const float2 position = s.position[p];
  float2 v{}, top{}, bottom{};
  for_each_node(position, [&](int node, float weight, float2 offset) {
    const float2 part = float2{s.grid[node].x, s.grid[node].y} * weight;
    v = v + part;
    top = top + offset * (part.x * (4 / (dx * dx)));
    bottom = bottom + offset * (part.y * (4 / (dx * dx)));
  });
  s.velocity[p] = v;
  s.position[p] = position + v * dt;
  s.volume_ratio[p] *= 1 + dt * (top.x + bottom.y);
  s.affine[0][p] = top;
  s.affine[1][p] = bottom;
}

void init() {
  for (float2** field : {&state.position, &state.velocity, &state.affine[0], &state.affine[1]})
    *field = zeros<float2>(particles);
  state.volume_ratio = zeros<float>(particles);
  state.grid = zeros<float3>(cells * cells);
  launch<particles>(fill, state);
}

void step() {
  require(cudaMemsetAsync(state.grid, 0, cells * cells * sizeof(float3)));
  launch<particles>(to_grid, state);
  launch<cells * cells>(move_nodes, state);
  launch<particles>(to_particles, state);
}

double checksum() {
  return sum_on_host(state.velocity, particles, [](float2 v) { return dot(v, v); });
}

// One ray in each lane, stepping a flat index without branches until the whole vector is done.
#include "lanes.h"

constexpr int n = 64000, side = 128, levels = 32, reach = 24;
constexpr int size[3] = {levels, side, side}, stride[3] = {side * side, side, 1};
struct Queries { ints eye[3], target[3]; };
static uint8_t* voxels = allocate<uint8_t>(levels * side * side);
static Queries* queries = allocate<Queries>(n / lanes);
static int* blocked_after = allocate<int>(n);

void init() {
  for (int i = 0; i < levels * side * side; ++i) {
    float plot = noise(~(i / side % side / 4 * side + i % side / 4));
    voxels[i] = plot < 0.25f && i / (side * side) < int(128 * plot);
  }
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < 3; ++k) {
      int eye = int(noise(6 * i + k) * size[k]), half = k ? reach : 8, offset = int(noise(6 * i + 3 + k) * (2 * half));
      queries[i / lanes].eye[k][i % lanes] = eye;
      queries[i / lanes].target[k][i % lanes] = std::clamp(eye + offset - half, 0, size[k] - 1);
    }
}

INLINE ints walk(const Queries& q, const uint8_t* voxels) {
  ints at = {}, left = {}, result = splat(-1), extent[3], move[3], period[3], crossing[3];
  UNROLL for (int k = 0; k < 3; ++k) {
    ints d = q.target[k] - q.eye[k];
    at += q.eye[k] * stride[k];
    left += extent[k] = vmax(d, -d);
    move[k] = d < 0 ? splat(-stride[k]) : splat(stride[k]);
  }
  UNROLL for (int k = 0; k < 3; ++k) {
    period[k] = vmax(extent[(k + 1) % 3], splat(1)) * vmax(extent[(k + 2) % 3], splat(1));
    crossing[k] = extent[k] == 0 ? splat(1 << 30) : period[k] * 4 + k;  // the axis breaks ties
    period[k] *= 8;
  }
  for (int steps = 0; any(left > steps); ++steps) {
    ints first = vmin(crossing[0], vmin(crossing[1], crossing[2]));
    UNROLL for (int k = 0; k < 3; ++k) {
      at = crossing[k] == first ? at + move[k] : at;
      crossing[k] = crossing[k] == first ? crossing[k] + period[k] : crossing[k];
    }
    ints hit = ((gather(voxels, left > steps ? at : ints{}) & 255) != 0) & (left > steps);
    result = hit ? splat(steps) : result;
    left &= ~hit;
  }
  return result;
}

void step() {
#pragma omp parallel for schedule(static, 64)
  for (int i = 0; i < n / lanes; ++i) store(blocked_after + i * lanes, walk(queries[i], voxels));
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += (blocked_after[i] + 2) * double(noise(6 * n + i) - 0.5f);
  return sum;
}

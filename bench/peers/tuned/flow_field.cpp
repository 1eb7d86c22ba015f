// 16-bit lanes over whole rows, with the walls blended in and one addition for each group of four moves.
#include "lanes.h"

constexpr int n = 512, goals = 400, sweeps = 24, wall = 255, unreached = 30000, width = 2 * lanes;
constexpr int moves[8] = {1, n, -1, -n, n + 1, n - 1, 1 - n, -n - 1};
typedef int16_t shorts __attribute__((vector_size(2 * width), aligned(2)));
typedef uint8_t bytes __attribute__((vector_size(width), aligned(1)));
static int16_t* terrain = allocate<int16_t>(n * n);
static int16_t *cost = allocate<int16_t>(n * n), *spare = allocate<int16_t>(n * n);
static uint8_t* heading = allocate<uint8_t>(n * n);
static int frame;

INLINE shorts at(const int16_t* p) { return *(const shorts*)p; }

void init() {
  for (int y = 0; y < n; ++y)
    for (int x = 0; x < n; ++x) {
      bool edge = y == 0 || x == 0 || y == n - 1 || x == n - 1;
      terrain[y * n + x] = edge || noise(y / 4 * n + x / 4) < 0.2f ? wall : 1 + int(8 * noise((n + y) * n + x));
    }
}

[[gnu::noinline]] static void relax(const int16_t* __restrict terrain, const int16_t* __restrict from,
                                    int16_t* __restrict to, Share part) {
  for (int i = part.begin; i < part.end; i += width) {
    auto least = [p = from + i](const int* m) {
      return vmin(vmin(at(p + m[0]), at(p + m[1])), vmin(at(p + m[2]), at(p + m[3])));
    };
    shorts t = at(terrain + i), here = at(from + i);
    shorts best = vmin(here, vmin(least(moves) + t * 10, least(moves + 4) + t * 14));
    *(shorts*)(to + i) = t != wall ? best : here;
  }
}

[[gnu::noinline]] static void point(const int16_t* __restrict terrain, const int16_t* __restrict cost,
                                    uint8_t* __restrict heading, Share part) {
  for (int i = part.begin; i < part.end; i += width) {
    shorts best = at(cost + i), none = shorts{} + 8, choice = none;
    UNROLL for (int k = 0; k < 8; ++k) {
      shorts there = at(cost + i + moves[k]);
      choice = there < best ? shorts{} + int16_t(k) : choice;
      best = vmin(best, there);
    }
    *(bytes*)(heading + i) = __builtin_convertvector(at(terrain + i) != wall ? choice : none, bytes);
  }
}

void step() {
  ++frame;
#pragma omp parallel
  {
    Share part = share(n * n, n);
    std::fill(cost + part.begin, cost + part.end, unreached);
    for (int g = 0; g < goals; ++g) {
      int key = 2 * (frame * goals + g), i = int(n * noise(key)) * n + int(n * noise(key + 1));
      if (i >= part.begin && i < part.end && terrain[i] != wall) cost[i] = 0;
    }
    for (int s = 0; s < sweeps; ++s) {
#pragma omp barrier
      relax(terrain, s % 2 ? spare : cost, s % 2 ? cost : spare, part);
    }
#pragma omp barrier
    point(terrain, cost, heading, part);
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n * n; ++i) sum += (cost[i] % 1000 + 100 * heading[i]) * double(noise(~i) - 0.5f);
  return sum;
}

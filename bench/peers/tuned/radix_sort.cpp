// One chunk for each thread, private counters, and digits read as bytes.
#include "lanes.h"

constexpr int n = 64 * 4096;
struct Draw { uint8_t key[4]; int object; };
static Draw *draws = allocate<Draw>(n), *spare = allocate<Draw>(n);
static uint8_t* material = allocate<uint8_t>(n);
static uint32_t *depth = allocate<uint32_t>(n), camera;
static int* counts = allocate<int>(256 * omp_get_max_threads());

void init() {
  for (int i = 0; i < n; ++i) material[i] = uint8_t(200 * noise(2 * i)), depth[i] = 16777216 * noise(2 * i + 1);
}

[[gnu::noinline]] static void make_keys(const uint8_t* __restrict material, const uint32_t* __restrict depth,
                                        uint32_t* __restrict out, uint32_t camera, Share part) {
  for (long i = part.begin; i < part.end; ++i)
    out[2 * i] = uint32_t(material[i]) << 24 | ((depth[i] - camera) & 0xffffff), out[2 * i + 1] = i;
}

[[gnu::noinline]] static void sort_by_byte(const Draw* __restrict from, Draw* __restrict to, int byte, Share part) {
  int me = omp_get_thread_num(), all = omp_get_num_threads(), seen[4][256] = {}, next[256];
  for (int i = part.begin; i < part.end; i += 4)
    UNROLL for (int k = 0; k < 4; ++k) ++seen[k][from[i + k].key[byte]];
  for (int d = 0; d < 256; ++d) counts[256 * me + d] = seen[0][d] + seen[1][d] + seen[2][d] + seen[3][d];
#pragma omp barrier
  for (int d = 0, sum = 0; d < 256; ++d)
    for (int t = 0; t < all; sum += counts[256 * t++ + d])
      if (t == me) next[d] = sum;
  for (int i = part.begin; i < part.end; i += 4)
    UNROLL for (int k = 0; k < 4; ++k) {
      Draw* place = to + next[from[i + k].key[byte]]++;
      __builtin_prefetch(place + 8, 1);
      *place = from[i + k];
    }
#pragma omp barrier
}

void step() {
  camera += 12345;
#pragma omp parallel
  {
    Share part = share(n, 16);
    make_keys(material, depth, (uint32_t*)draws, camera, part);
    for (int byte = 0; byte < 4; ++byte) sort_by_byte(byte % 2 ? spare : draws, byte % 2 ? draws : spare, byte, part);
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += draws[i].object * double(noise(~i) - 0.5f);
  return sum;
}

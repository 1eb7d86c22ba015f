// One block in each lane, with codes and pairs of samples interleaved to match. Tables are in registers if they fit.
#include "lanes.h"

constexpr int blocks = 4096, block_bytes = 256, words = block_bytes / 4;
constexpr int step_sizes[96] = {
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107,
    118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963,
    1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894,
    6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794,
    32767};
static int *first_sample = allocate<int>(blocks), *first_index = allocate<int>(blocks), frame;
static ints *codes = allocate<ints>(blocks / lanes * words), *samples = allocate<ints>(blocks / lanes * block_bytes);

static int make_code(int key) {
  return int(8 * noise(3 * key)) * int(8 * noise(3 * key + 1)) / 7 + 8 * (noise(~key) < 0.5f);
}

void init() {
  for (int b = 0; b < blocks; ++b) {
    first_sample[b] = int(4096 * noise(2 * b)) - 2048, first_index[b] = 64 * noise(2 * b + 1);
    for (int k = 0; k < 2 * block_bytes; ++k)
      codes[b / lanes * words + k / 8][b % lanes] |= make_code(2 * b * block_bytes + k) << k % 8 * 4;
  }
}

INLINE ints decode(ints& sample, ints& index, ints code) {
  const ints changes = (lane_index & 7) < 4 ? ints{} - 1 : 2 * (lane_index & 7) - 6;
#ifdef __AVX512F__
  auto part = [&](int at) { return pick(load(step_sizes + at), load(step_sizes + at + 16), index); };
  ints size = index < 32 ? part(0) : index < 64 ? part(32) : part(64);
  index += ints(_mm512_permutexvar_epi32(__m512i(code), __m512i(changes)));
#else
  ints size = gather(step_sizes, index);
  index += ints(_mm256_permutevar8x32_epi32(__m256i(changes), __m256i(code)));
#endif
  ints change = size >> 3;
  change = (code & 4) != 0 ? change + size : change;
  change = (code & 2) != 0 ? change + (size >> 1) : change;
  change = (code & 1) != 0 ? change + (size >> 2) : change;
  index = vmin(vmax(index, ints{}), splat(88));
  return sample = vmin(vmax((code & 8) != 0 ? sample - change : sample + change, splat(-32768)), splat(32767));
}

void step() {
  ++frame;
#pragma omp parallel for schedule(static) firstprivate(codes, samples)
  for (int b = 0; b < blocks / lanes; ++b) {
    ints sample = load(first_sample + b * lanes), index = load(first_index + b * lanes) + frame % 16;
    for (int w = 0; w < words; ++w) {
      ints word = codes[b * words + w];
      UNROLL for (int k = 0; k < 4; ++k) {
        ints even = decode(sample, index, word >> 8 * k), odd = decode(sample, index, word >> (8 * k + 4));
        samples[b * block_bytes + 4 * w + k] = (even & 0xffff) | odd << 16;
      }
    }
  }
}

double checksum() {
  double sum = 0;
  for (int b = 0; b < blocks; ++b)
    for (int k = 0; k < 2 * block_bytes; ++k) {
      int16_t sample = samples[b / lanes * block_bytes + k / 2][b % lanes] >> k % 2 * 16;
      sum += double(sample) * (noise(b * 2 * block_bytes + k) - 0.5f);
    }
  return sum;
}

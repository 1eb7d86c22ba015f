// Two rows share their chroma terms. Pairs of 16-bit products, and saturating packs for the clamps.
#include "lanes.h"

constexpr int height = 1080, width = 1920;
static uint8_t *luma = allocate<uint8_t>(height * width), *chroma = allocate<uint8_t>(height * width / 2);
static int* picture = allocate<int>(height * width);
static int frame;

#ifdef __AVX512F__
#define SIMD(name) _mm512_##name
using Whole = __m512i;
INLINE ints bytes(const uint8_t* p) { return ints(_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i*)p))); }
#else
#define SIMD(name) _mm256_##name
using Whole = __m256i;
INLINE ints bytes(const uint8_t* p) { return ints(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i*)p))); }
#endif

// Picks bytes within each 128 bits.
INLINE Whole shuffle(Whole v, ints pattern) { return SIMD(shuffle_epi8)(v, Whole(pattern)); }
constexpr int pair(int low, int high) { return (low & 0xffff) | high << 16; }

void init() {
  for (int i = 0; i < height * width; ++i) luma[i] = 256 * noise(3 * i);
  for (int y = 0; y < height / 2; ++y)
    for (int x = 0; x < width; ++x) chroma[y * width + x] = 256 * noise(3 * (y * width + x / 2) + 1 + x % 2);
}

void step() {
  int contrast = 290 + ++frame % 16;
#pragma omp parallel for schedule(static) firstprivate(contrast, luma, chroma, picture)
  for (int y = 0; y < height; y += 2)
    for (int x = 0; x < width; x += lanes) {
      ints c = bytes(chroma + y / 2 * width + x) - 128, quad = lane_index & 3;
      ints uv = ints(shuffle(Whole(c), (quad >> 1) * 0x08080808 + 0x05040100));
      int bias = 128 - 16 * contrast;
      ints r = dot_pairs(uv, splat(pair(0, 459))) + bias, g = dot_pairs(uv, splat(pair(-55, -136))) + bias;
      ints b = dot_pairs(uv, splat(pair(541, 0))) + bias;
      UNROLL for (int row = y; row < y + 2; ++row) {
        ints l = dot_pairs(bytes(luma + row * width + x), splat(contrast));
        Whole rg = SIMD(packs_epi32)(Whole((l + r) >> 8), Whole((l + g) >> 8));
        Whole ba = SIMD(packs_epi32)(Whole((l + b) >> 8), Whole(splat(255)));
        store(picture + row * width + x, ints(shuffle(SIMD(packus_epi16)(rg, ba), quad * 0x01010101 + 0x0c080400)));
      }
    }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < height * width; ++i) {
    const uint8_t* c = (const uint8_t*)(picture + i);
    sum += double(c[0] + 2 * c[1] + 3 * c[2] + c[3]) * (noise(~i) - 0.5f);
  }
  return sum;
}

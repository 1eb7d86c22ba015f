// One pass with prefix sums in registers. Each thread first totals the columns of the rows above its own.
#include "lanes.h"

constexpr int n = 1024, row = n / lanes;
struct Moments { uints first, second; };
static uint8_t* depth = allocate<uint8_t>(n * n);
static Moments* table = allocate<Moments>(n * row);
static int frame;

#ifdef __AVX512F__
INLINE ints bytes(const uint8_t* p) { return ints(_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i*)p))); }
INLINE uints last(uints v) { return uints(_mm512_permutexvar_epi32(__m512i(splat(15)), __m512i(v))); }
template <int by> INLINE uints up(uints v) { return uints(_mm512_alignr_epi32(__m512i(v), __m512i{}, 16 - by)); }
INLINE uints prefix(uints v) { return v += up<1>(v), v += up<2>(v), v += up<4>(v), v + up<8>(v); }
#else
INLINE ints bytes(const uint8_t* p) { return ints(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i*)p))); }
INLINE uints last(uints v) { return uints(_mm256_permutevar8x32_epi32(__m256i(v), __m256i(splat(7)))); }
INLINE uints prefix(uints v) {
  v += uints(_mm256_slli_si256(__m256i(v), 4));
  v += uints(_mm256_slli_si256(__m256i(v), 8));
  return v + __builtin_shufflevector(v, uints{}, 8, 8, 8, 8, 3, 3, 3, 3);
}
#endif

void init() {
  for (int i = 0; i < n * n; ++i) depth[i] = 256 * noise(i);
}

void step() {
  int bias = ++frame % 8;
#pragma omp parallel firstprivate(bias, depth, table)
  {
    auto [begin, end] = share(n);
    Moments columns[row] = {};
    auto add = [&](int y, int b) {
      ints d = bytes(depth + y * n + b * lanes) + bias;
      columns[b].first += uints(d), columns[b].second += uints(dot_pairs(d, d));
    };
    for (int y = 0; y < begin; ++y)
      for (int b = 0; b < row; ++b) add(y, b);
    for (int y = begin; y < end; ++y) {
      uints first = {}, second = {};
      for (int b = 0; b < row; ++b) {
        add(y, b);
        first = last(first) + prefix(columns[b].first), second = last(second) + prefix(columns[b].second);
        table[y * row + b] = {first, second};
      }
    }
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n * n; ++i) {
    const Moments& m = table[i / lanes];
    sum += double(m.first[i % lanes] % 1021 + m.second[i % lanes] % 1019) * (noise(~i) - 0.5f);
  }
  return sum;
}

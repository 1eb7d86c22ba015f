// A block of 6 rows by 2 vectors stays in registers. Nothing is packed.
#include "common.isph"

#define N 384

export void multiply(const uniform float a[], const uniform float b[], uniform float c[], uniform int begin, uniform int end) {
  for (uniform int i = begin; i < end; i += 6)
    for (uniform int j = 0; j < N; j += 2 * programCount) {
      float sum[6][2];
      UNROLLED(r, 6) sum[r][0] = sum[r][1] = 0;
      const uniform float *uniform left = a + i * N, *uniform right = b + j;
      for (uniform int k = 0; k < N; ++k, ++left, right += N) {
        float first = load(right), second = load(right + programCount);
        UNROLLED(r, 6) {
          sum[r][0] += left[r * N] * first;
          sum[r][1] += left[r * N] * second;
        }
      }
      UNROLLED(r, 6) {
        store(c + (i + r) * N + j, sum[r][0]);
        store(c + (i + r) * N + j + programCount, sum[r][1]);
      }
    }
}

// Vertices are padded to 128 bits. Only neighbouring chunks share vertices, so even and odd ones take turns.
#include "lanes.h"

constexpr int side = 400, n = side * side, quads = (side - 1) * (side - 1), chunks = 64;
struct Triangle { int a, b, c; };
static __m128 *position = allocate<__m128>(n), *normal = allocate<__m128>(n);
static Triangle* triangles = allocate<Triangle>(2 * quads);

void init() {
  for (int i = 0; i < n; ++i) {
    vec3 p = vec3{float(i % side - side / 2), float(i / side - side / 2), 0} + jitter(i) * 0.6f;
    position[i] = __m128{p.x, p.y, p.z, 0};
  }
  for (int q = 0; q < quads; ++q) {
    int a = q / (side - 1) * side + q % (side - 1), b = a + 1, c = a + side, d = c + 1;
    bool flipped = noise(3 * n + q) < 0.5f;
    triangles[2 * q] = flipped ? Triangle{a, b, c} : Triangle{a, b, d};
    triangles[2 * q + 1] = flipped ? Triangle{b, d, c} : Triangle{a, d, c};
  }
}

[[gnu::noinline]] static void scatter(const Triangle* __restrict triangles, const __m128* __restrict position,
                                      __m128* __restrict normal, int begin, int end) {
  auto yzx = [](__m128 v) { return _mm_permute_ps(v, 0xc9); };
  for (int t = begin; t < end; ++t) {
    auto [a, b, c] = triangles[t];
    __m128 u = position[b] - position[a], v = position[c] - position[a], face = yzx(u * yzx(v) - yzx(u) * v);
    normal[a] += face, normal[b] += face, normal[c] += face;
  }
}

[[gnu::noinline]] static void finish(__m256* __restrict position, __m256* __restrict normal, Share pairs) {
  for (int i = pairs.begin; i < pairs.end; ++i) {
    __m256 v = normal[i], square = v * v;
    square += _mm256_permute_ps(square, 0xb1);
    square += _mm256_permute_ps(square, 0x4e);
    __m256 r = _mm256_rsqrt_ps(square);
    normal[i] = v *= r * (1.5f - 0.5f * square * r * r);
    position[i] += 0.02f * v;
  }
}

void step() {
#pragma omp parallel
  {
    Share mine = share(n);
    std::memset(normal + mine.begin, 0, (mine.end - mine.begin) * sizeof *normal);
#pragma omp barrier
    for (int parity = 0; parity < 2; ++parity) {
#pragma omp for
      for (int c = parity; c < chunks; c += 2)
        scatter(triangles, position, normal, 2 * quads * c / chunks, 2 * quads * (c + 1) / chunks);
    }
    finish((__m256*)position, (__m256*)normal, share(n / 2));
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += dot(vec3{normal[i][0], normal[i][1], normal[i][2] - 1}, jitter(~i));
  return sum;
}

// One block in each lane. Bounds are taken on bytes, and projections with 16-bit multiply-adds.
#include "lanes.h"

constexpr int h = 1024, w = 2048, count = h / 4 * w / 4;
typedef uint8_t bytes __attribute__((vector_size(4 * lanes)));
static int *image = allocate<int>(h * w), *colours = allocate<int>(count), *selectors = allocate<int>(count);

void init() {
  for (int i = 0; i < h * w; ++i)
    for (int k = 0; k < 4; ++k)
      image[i] |= unsigned((i % w * (k + 1) + i / w) / 4 % 192 + int(64 * noise(4 * i + k))) << 8 * k;
}

INLINE ints pack565(ints c) { return (c & 0xf8) << 8 | (c >> 5 & 0x7e0) | (c >> 19 & 0x1f); }

[[gnu::noinline]] static void compress_row(const int* __restrict in, int* __restrict colours, int* __restrict codes) {
  for (int column = 0; column < w / 4; column += lanes) {
    ints texels[16];
    UNROLL for (int y = 0; y < 4; ++y) {
      const int* p = in + y * w + 4 * column;
      ints a = load(p), b = load(p + lanes), c = load(p + 2 * lanes), d = load(p + 3 * lanes);
      ints e = evens(a, b), f = evens(c, d), g = odds(a, b), k = odds(c, d);
      texels[4 * y] = evens(e, f), texels[4 * y + 1] = evens(g, k);
      texels[4 * y + 2] = odds(e, f), texels[4 * y + 3] = odds(g, k);
    }
    bytes least = bytes(texels[0]), most = least;
    UNROLL for (int i = 1; i < 16; ++i) least = vmin(least, bytes(texels[i])), most = vmax(most, bytes(texels[i]));
    ints low = ints(least) & 0xffffff, high = ints(most) & 0xffffff, inset = (high - low) >> 4 & 0x0f0f0f;
    low += inset, high -= inset;
    ints red_blue = ((high - low) & 0xff00ff) * 6, green = ((high - low) >> 8 & 0xff) * 6;
    auto project = [&](ints c) { return dot_pairs(c & 0xff00ff, red_blue) + dot_pairs(c >> 8 & 0xff00ff, green); };
    ints axis = high - low, span = dot_pairs(axis & 0xff00ff, axis & 0xff00ff) + (axis >> 8 & 255) * (axis >> 8 & 255);
    ints first = project(low) + span, second = first + 2 * span, third = second + 2 * span, bits = {};
    UNROLL for (int i = 0; i < 16; ++i) {
      ints along = project(texels[i]);
      bits = along < second ? bits | 1 << 2 * i : bits;
      bits = uints(along - first) < uints(third - first) ? bits | int(2u << 2 * i) : bits;
    }
    store(colours + column, pack565(high) | pack565(low) << 16);
    store(codes + column, bits);
  }
}

void step() {
#pragma omp parallel for
  for (int row = 0; row < h / 4; ++row)
    compress_row(image + 4 * row * w, colours + row * w / 4, selectors + row * w / 4);
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < count; ++i) {
    uint32_t both = colours[i], value = (both & 0xffff) % 251 + (both >> 16) % 241 + uint32_t(selectors[i]) % 239;
    sum += value * double(noise(~(i / (w / 4) * w + i % (w / 4))) - 0.5f);
  }
  return sum;
}

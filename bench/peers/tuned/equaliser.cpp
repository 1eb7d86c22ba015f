// Channels are interleaved, one in each lane, and the filters' state stays in registers.
#include "lanes.h"

constexpr int channels = 512, frames = 2048, bands = 6, groups = channels / lanes;
struct Biquad { floats b0, b1, b2, a1, a2, z1, z2; };
static floats *dry = allocate<floats>(groups * frames), *wet = allocate<floats>(groups * frames), peak[groups];
static Biquad filters[groups][bands];

void init() {
  for (int c = 0; c < channels; ++c) {
    int l = c % lanes;
    for (int t = 0; t < frames; ++t) dry[c / lanes * frames + t][l] = noise(c * frames + t) - 0.5f;
    for (int b = 0; b < bands; ++b) {
      float angle = 0.06f * (1 << b) * (1 + 0.4f * noise(~(c * bands + b))), alpha = std::sin(angle) / 2;
      float gain = 0.6f + noise(channels * frames + c * bands + b), a0 = 1 + alpha / gain;
      Biquad& f = filters[c / lanes][b];
      f.b0[l] = (1 + alpha * gain) / a0, f.b2[l] = (1 - alpha * gain) / a0, f.a2[l] = (1 - alpha / gain) / a0;
      f.b1[l] = f.a1[l] = -2 * std::cos(angle) / a0;
    }
  }
}

[[gnu::noinline]] static floats run(Biquad* __restrict chain, const floats* __restrict in, floats* __restrict out) {
  floats z1[bands], z2[bands], loudest = {};
  UNROLL for (int b = 0; b < bands; ++b) z1[b] = chain[b].z1, z2[b] = chain[b].z2;
  for (int t = 0; t < frames; ++t) {
    floats x = in[t];
    UNROLL for (int b = 0; b < bands; ++b) {
      floats y = chain[b].b0 * x + z1[b];
      z1[b] = (chain[b].b1 * x + z2[b]) - chain[b].a1 * y;
      z2[b] = chain[b].b2 * x - chain[b].a2 * y;
      x = y;
    }
    out[t] = x;
    loudest = vmax(loudest, floats(ints(x) & 0x7fffffff));
  }
  UNROLL for (int b = 0; b < bands; ++b) chain[b].z1 = z1[b], chain[b].z2 = z2[b];
  return loudest;
}

void step() {
#pragma omp parallel for
  for (int g = 0; g < groups; ++g) peak[g] = run(filters[g], dry + g * frames, wet + g * frames);
}

double checksum() {
  double sum = 0;
  for (int c = 0; c < channels; ++c) {
    for (int t = 0; t < frames; ++t) sum += wet[c / lanes * frames + t][c % lanes] * (noise(~(c * frames + t)) - 0.5f);
    sum += peak[c / lanes][c % lanes];
  }
  return sum;
}

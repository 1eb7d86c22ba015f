// Voices go outside, over a piece of the output. A vector's samples lie close, so two loads and a shuffle fetch them.
#include "lanes.h"

constexpr int voice_count = 256, frames = 4096, clip_count = 32, clip_length = 16384, pitch = clip_length + 64;
struct Voice { int clip; uint32_t phase, rate; float gain, target, left, right; };
static int16_t* clips = allocate<int16_t>(clip_count * pitch);
static float *left = allocate(frames), *right = allocate(frames);
static Voice voices[voice_count];
static int block;

void init() {
  for (int c = 0; c < clip_count; ++c)
    for (int i = 0; i < pitch; ++i)
      clips[c * pitch + i] = int(65536 * noise(c * clip_length + i % clip_length)) - 32768;
  for (int v = 0; v < voice_count; ++v) {
    float pan = noise(4 * v + 3);
    voices[v] = {int(clip_count * noise(4 * v)), uint32_t(16777216 * noise(4 * v + 1)) * 64,
                 32768 + uint32_t(65536 * noise(4 * v + 2)), 0, 1, std::sqrt(1 - pan), std::sqrt(pan)};
  }
}

// Samples i and i + 1 in each lane, for i below twice the number of lanes: so for rates under 2.
INLINE ints pairs(const int16_t* p, ints i) {
  ints even, odd;
  std::memcpy(&even, p, sizeof even);
  std::memcpy(&odd, p + 1, sizeof odd);
#ifdef __AVX512F__
  return pick(even, odd, i >> 1 | i << 4);
#else
  auto from = [i](ints v) { return ints(_mm256_permutevar8x32_epi32(__m256i(v), __m256i(i >> 1))); };
  return i << 31 < 0 ? from(odd) : from(even);
#endif
}

[[gnu::noinline]] static void add_voice(Voice voice, float* __restrict left, float* __restrict right, Share part) {
  const int16_t* clip = clips + voice.clip * pitch;
  ints ahead = lane_index * int(voice.rate);
  float slope = (voice.target - voice.gain) / frames / 32768;
  floats gains = voice.gain / 32768 + slope * to_float(lane_index);
  for (int t = part.begin; t < part.end; t += lanes) {
    uint32_t phase = voice.phase + t * voice.rate;
    ints at = ahead + int(phase & 0xffff);
    ints both = voice.rate < 2 << 16 ? pairs(clip + (phase >> 16) % clip_length, at >> 16)
                                     : gather(clip, ((at >> 16) + int(phase >> 16)) & (clip_length - 1));
    floats a = to_float(both << 16 >> 16), b = to_float(both >> 16);
    floats sample = (a + (b - a) * (to_float(at & 0xffff) * (1 / 65536.0f))) * (gains + slope * t);
    store(left + t, load(left + t) + sample * voice.left);
    store(right + t, load(right + t) + sample * voice.right);
  }
}

void step() {
#pragma omp parallel
  {
    Share part = share(frames, 16);
    for (int t = part.begin; t < part.end; ++t) left[t] = right[t] = 0;
    for (const Voice& voice : voices) add_voice(voice, left, right, part);
  }
  ++block;
  for (int v = 0; v < voice_count; ++v) {
    voices[v].phase += frames * voices[v].rate;
    voices[v].gain = voices[v].target;
    voices[v].target = noise(block * voice_count + v);
  }
}

double checksum() {
  double sum = 0;
  for (int t = 0; t < frames; ++t) sum += left[t] * (noise(~t) - 0.5f) + right[t] * (noise(~t - frames) - 0.5f);
  return sum;
}

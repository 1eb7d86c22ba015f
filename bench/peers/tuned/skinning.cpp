// Bones are columns in two 256-bit registers. A position and its normal share one register.
#include "lanes.h"

constexpr int n = 200000, bone_count = 96;
struct Influence { float weight[4]; uint8_t bone[4]; };
struct Bone { __m256 xy, zw; };
static __m256 *mesh = allocate<__m256>(n), *skinned = allocate<__m256>(n);
static Influence* influence = allocate<Influence>(n);
static Bone bones[bone_count];
static int frame;

void init() {
  for (int i = 0; i < n; ++i) {
    vec3 p = jitter(i) * 2.0f, normal = normalize(jitter(n + i));
    mesh[i] = __m256{p.x, p.y, p.z, 1, normal.x, normal.y, normal.z, 0};
    float sum = 0;
    for (int k = 0; k < 4; ++k) {
      influence[i].bone[k] = (i / 2000 + int(8 * noise(6 * n + 4 * i + k))) % bone_count;
      sum += influence[i].weight[k] = 0.05f + noise(10 * n + 4 * i + k);
    }
    for (float& each : influence[i].weight) each /= sum;
  }
}

[[gnu::noinline]] static void skin(const __m256* __restrict in, const Influence* __restrict influence,
                                   __m256* __restrict out, Share part) {
  for (int i = part.begin; i < part.end; ++i) {
    __m256 xy = {}, zw = {}, v = in[i];
    UNROLL for (int k = 0; k < 4; ++k) {
      const Bone& bone = bones[influence[i].bone[k]];
      xy += bone.xy * influence[i].weight[k];
      zw += bone.zw * influence[i].weight[k];
    }
    auto spread = [v](int a) {
      return _mm256_permutevar8x32_ps(v, _mm256_setr_epi32(a, a, a, a, a + 1, a + 1, a + 1, a + 1));
    };
    __m256 p = xy * spread(0) + zw * spread(2), q = xy * spread(4) + zw * spread(6);
    __m256 both = _mm256_permute2f128_ps(p, q, 0x21) + _mm256_blend_ps(p, q, 0xf0), square = both * both;
    square += _mm256_permute_ps(square, 0xb1);
    square += _mm256_permute_ps(square, 0x4e);
    __m256 r = _mm256_rsqrt_ps(square);
    out[i] = _mm256_blend_ps(both, both * r * (1.5f - 0.5f * square * r * r), 0xf0);
  }
}

void step() {
  ++frame;
  for (int b = 0; b < bone_count; ++b) {
    float yaw = 0.05f * frame + noise(b), pitch = 0.03f * frame - noise(bone_count + b);
    float cy = std::cos(yaw), sy = std::sin(yaw), cp = std::cos(pitch), sp = std::sin(pitch);
    vec3 t = jitter(b);
    bones[b].xy = __m256{cy, 0, -sy, 0, sy * sp, cp, cy * sp, 0};
    bones[b].zw = __m256{sy * cp, -sp, cy * cp, 0, t.x, t.y, t.z, 0};
  }
#pragma omp parallel
  skin(mesh, influence, skinned, share(n));
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i) {
    __m256 v = skinned[i];
    sum += dot(vec3{v[0], v[1], v[2]}, jitter(~i)) + dot(vec3{v[4], v[5], v[6]}, jitter(~i - n));
  }
  return sum;
}

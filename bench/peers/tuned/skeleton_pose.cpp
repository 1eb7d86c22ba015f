// Keys are sampled with joints in the lanes, then transposed so that eight characters walk the skeleton together.
#include "lanes.h"

constexpr int n = 3200, joints = 48, clips = 16, keys = 32;
struct Character { int clip; float cursor, speed; };
struct alignas(64) Key { float part[7][joints]; };  // rotation x, y, z, w, then offset
template <class T> struct Transform { Three<T> axis; T w; Three<T> offset; };
typedef float eight __attribute__((vector_size(32)));
static Key* animation = allocate<Key>(clips * keys);
static Transform<eight>* pose = allocate<Transform<eight>>(n / 8 * joints);
static Character characters[n];
static int parent[joints];

template <class T> INLINE Three<T> turn(const Transform<T>& q, Three<T> v) {
  return v + cross(q.axis, cross(q.axis, v) + v * q.w) * 2.0f;
}

void init() {
  for (int j = 0; j < joints; ++j) parent[j] = j % 6 == 0 ? int(j * noise(j)) : j - 1;
  for (int i = 0; i < clips * keys * joints; ++i) {
    vec3 axis = jitter(2 * i), offset = jitter(2 * i + 1);
    float w = (noise(~i) < 0.5f ? -1 : 1) / std::sqrt(dot(axis, axis) + 1);
    float parts[7] = {axis.x * w, axis.y * w, axis.z * w, w, offset.x, offset.y, offset.z};
    for (int k = 0; k < 7; ++k) animation[i / joints].part[k][i % joints] = parts[k];
  }
  for (int i = 0; i < n; ++i) characters[i] = {int(clips * noise(3 * i)), keys * noise(3 * i + 1), noise(3 * i + 2)};
}

INLINE void blend(const Key& __restrict a, const Key& __restrict b, float t, Key& __restrict out) {
  for (int j = 0; j < joints; j += lanes) {
    floats cosine = {}, square = {}, q[4];
    UNROLL for (int k = 0; k < 4; ++k) cosine += load(a.part[k] + j) * load(b.part[k] + j);
    floats signed_t = cosine < 0 ? splat(-t) : splat(t);
    UNROLL for (int k = 0; k < 4; ++k) {
      q[k] = load(a.part[k] + j) * (1 - t) + load(b.part[k] + j) * signed_t;
      square += q[k] * q[k];
    }
    floats scale = vrsqrt(square);
    UNROLL for (int k = 0; k < 7; ++k)
      store(out.part[k] + j, k < 4 ? q[k] * scale : load(a.part[k] + j) * (1 - t) + load(b.part[k] + j) * t);
  }
}

// Part k of joints j to j + 3, from eight characters.
INLINE void transpose(const Key* local, int k, int j, eight (*out)[7]) {
  eight r[4];
  UNROLL for (int c = 0; c < 4; ++c) r[c] = _mm256_loadu2_m128(local[c + 4].part[k] + j, local[c].part[k] + j);
  eight a = _mm256_unpacklo_ps(r[0], r[1]), b = _mm256_unpacklo_ps(r[2], r[3]);
  eight c = _mm256_unpackhi_ps(r[0], r[1]), d = _mm256_unpackhi_ps(r[2], r[3]);
  out[0][k] = _mm256_shuffle_ps(a, b, 0x44), out[1][k] = _mm256_shuffle_ps(a, b, 0xee);
  out[2][k] = _mm256_shuffle_ps(c, d, 0x44), out[3][k] = _mm256_shuffle_ps(c, d, 0xee);
}

void step() {
#pragma omp parallel for
  for (int group = 0; group < n / 8; ++group) {
    Key local[8];
    for (int i = 0; i < 8; ++i) {
      Character& c = characters[8 * group + i];
      c.cursor += c.speed;
      if (c.cursor >= keys) c.cursor -= keys;
      int key = int(c.cursor);
      blend(animation[c.clip * keys + key], animation[c.clip * keys + (key + 1) % keys], c.cursor - key, local[i]);
    }
    eight parts[joints][7];
    for (int j = 0; j < joints; j += 4)
      UNROLL for (int k = 0; k < 7; ++k) transpose(local, k, j, parts + j);
    Transform<eight>* out = pose + group * joints;
    std::memcpy(out, parts[0], sizeof *out);
    for (int j = 1; j < joints; ++j) {
      const eight* q = parts[j];
      const Transform<eight>& p = out[parent[j]];
      Three<eight> axis = {q[0], q[1], q[2]}, offset = p.offset + turn(p, {q[4], q[5], q[6]});
      out[j] = {axis * p.w + p.axis * q[3] + cross(p.axis, axis), p.w * q[3] - dot(p.axis, axis), offset};
    }
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < joints; ++j) {
      const Transform<eight>& p = pose[i / 8 * joints + j];
      Three<eight> tip = p.offset + turn(p, {eight{} + 1, eight{}, eight{}});
      sum += dot(vec3{tip.x[i % 8], tip.y[i % 8], tip.z[i % 8]}, jitter(~(i * joints + j)));
    }
  return sum;
}

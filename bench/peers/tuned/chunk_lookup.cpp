// Keys apart from values. A batch is hashed by the vector, then each probe compares eight slots at once.
#include "lanes.h"

constexpr int n = 300000, slot_bits = 17, slots = 1 << slot_bits, chunks = 70000, batch = 240;
static int *keys = allocate<int>(slots + 8), *values = allocate<int>(slots + 9);
static int *xs = allocate<int>(n), *ys = allocate<int>(n), *zs = allocate<int>(n), *found = allocate<int>(n), frame;

static Three<int> place(int k) {
  return {int(2048 * noise(3 * k)), int(128 * noise(3 * k + 1)), int(2048 * noise(3 * k + 2))};
}
template <class T> INLINE T chunk_key(T x, T y, T z) { return 1 << 30 | (x >> 4) << 20 | (y >> 4) << 10 | z >> 4; }
template <class T> INLINE T home(T key) {
  T hash = key * 0x9e3779b1u;
  return (hash ^ hash >> 15) * 0x85ebca6bu >> (32 - slot_bits);
}

void init() {
  std::fill_n(values, slots, -1);
  for (int c = 0; c < chunks; ++c) {
    auto [x, y, z] = place(n + c);
    int key = chunk_key(x, y, z), slot = home(unsigned(key));
    while (keys[slot] && keys[slot] != key) slot = (slot + 1) % slots;
    keys[slot] = key, values[slot] = c;
  }
  std::copy_n(keys, 8, keys + slots), std::copy_n(values, 8, values + slots);
  for (int i = 0; i < n; ++i) xs[i] = place(i).x, ys[i] = place(i).y, zs[i] = place(i).z;
}

void step() {
  ++frame;
  int dx = frame % 32, dz = frame % 19;
#pragma omp parallel for schedule(static) firstprivate(dx, dz, keys, values, found)
  for (int base = 0; base < n; base += batch) {
    int wanted[batch], at[batch];
    for (int k = 0; k < batch; k += lanes) {
      ints key = chunk_key(load(xs + base + k) + dx, load(ys + base + k), load(zs + base + k) + dz);
      store(wanted + k, key), store(at + k, ints(home(uints(key))));
    }
    for (int k = 0; k < batch; ++k)
      for (unsigned slot = at[k];; slot = (slot + 8) % slots) {
        __m256i seen = _mm256_loadu_si256((const __m256i*)(keys + slot));
        __m256i stop = _mm256_cmpeq_epi32(seen, _mm256_set1_epi32(wanted[k])) | _mm256_cmpeq_epi32(seen, __m256i{});
        if (unsigned mask = _mm256_movemask_ps(__m256(stop))) [[likely]] {
          at[k] = slot + __builtin_ctz(mask);
          break;
        }
      }
    for (int k = 0; k < batch; k += lanes) store(found + base + k, gather(values, load(at + k)));
  }
}

double checksum() {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += (found[i] < 0 ? -5000 : found[i]) * (noise(~i) - 0.5f);
  return sum;
}

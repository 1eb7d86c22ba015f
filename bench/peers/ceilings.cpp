// Prints the memory bandwidth in GB/s and the arithmetic rate in GFLOP/s of all cores together.
#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#if defined(__AVX512F__)
constexpr int lanes = 16;
#elif defined(__AVX__)
constexpr int lanes = 8;
#else
constexpr int lanes = 4;
#endif
using Vector [[gnu::vector_size(lanes * sizeof(float))]] = float;

// A ceiling is the best that the machine has been seen to do.
static double best_rate(double amount, auto work) {
  double rate = 0;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const double began = omp_get_wtime();
    work();
    rate = std::max(rate, amount / (omp_get_wtime() - began));
  }
  return rate;
}

// The update is in place, so every byte that crosses the bus is counted: a store to a third array
// would first read its cache line.
static double bandwidth() {
  constexpr size_t huge_page = 2 << 20, bytes = 512 << 20, count = bytes / sizeof(Vector) / 2 - 1000;
  auto* const x = static_cast<Vector*>(std::aligned_alloc(huge_page, bytes));
  if (x == nullptr) std::abort();
  madvise(x, bytes, MADV_HUGEPAGE);
  Vector* const y = x + count;
#pragma omp parallel for
  for (size_t i = 0; i < count; ++i) x[i] = y[i] = Vector{} + 1.0f;
  const double rate = best_rate(3 * count * sizeof(Vector), [=] {
#pragma omp parallel for
    for (size_t i = 0; i < count; ++i) y[i] += x[i];
  });
  std::free(x);
  return rate;
}

static volatile float hidden_half = 0.5f;

// Enough independent multiply-adds to cover their latency, and few enough to stay in 16 registers.
static double arithmetic() {
  constexpr int chains = 12, length = 1 << 22;
  return best_rate(2.0 * lanes * chains * length * omp_get_max_threads(), [] {
#pragma omp parallel
    {
      const Vector factor = Vector{} + hidden_half, term = Vector{} + hidden_half;
      Vector values[chains], total{};
      for (int k = 0; k < chains; ++k) values[k] = term + float(k);
      for (int i = 0; i < length; ++i)
#pragma GCC unroll chains
        for (Vector& value : values) value = value * factor + term;
      for (const Vector& value : values) total += value;
      // Each chain tends to 1. Using every lane keeps the compiler from dropping the work.
      for (int lane = 0; lane < lanes; ++lane)
        if (std::abs(total[lane] - chains) > 0.01f) std::abort();
    }
  });
}

int main() { std::printf("%.2f %.2f\n", bandwidth() / 1e9, arithmetic() / 1e9); }

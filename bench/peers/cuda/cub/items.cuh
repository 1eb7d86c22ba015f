// The input and the checksum of bench/algorithms/gpu/items.h.
#pragma once

#include "../harness.cuh"

// Build with -DITEM_COUNT=N.
constexpr int n = ITEM_COUNT;

__device__ inline unsigned key_at(unsigned i) { return scramble(scramble(i) % n); }

inline unsigned sum_of_marks(const unsigned* data, unsigned first_index = 0) {
  std::vector<unsigned> items(n);
  require(cudaMemcpy(items.data(), data, n * sizeof(unsigned), cudaMemcpyDeviceToHost));
  unsigned sum = 0;
  for (int i = 0; i < n; ++i) sum += scramble(scramble(first_index + i) + items[i]);
  return sum;
}

// CUB's scratch memory, which is allocated before the timed steps, as tic's is.
struct Scratch {
  void* data = nullptr;
  size_t bytes = 0;

  // Without memory, a call of CUB only says how much it needs.
  template <class Call>
  void allocate_for(Call call) {
    call();
    require(cudaMalloc(&data, bytes));
  }
};

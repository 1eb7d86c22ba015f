// Included once by every CUDA peer, which defines init(), step() and checksum(). Its arguments are the
// device's index and a time limit in milliseconds. Times and prints as ../harness.h does, with a wait
// after each step, and adds a step's time between two events. The exit status is 77 if the device cannot be used.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "vectors.cuh"

void init();
void step();
double checksum();

inline void require(cudaError_t error, int exit_status = 1) {
  if (error == cudaSuccess) return;
  std::printf("%s\n", cudaGetErrorString(error));
  std::exit(exit_status);
}

template <class T>
T* zeros(int count) {
  T* data = nullptr;
  require(cudaMalloc(&data, count * sizeof(T)));
  require(cudaMemset(data, 0, count * sizeof(T)));
  return data;
}

template <class T, class Term>
double sum_on_host(const T* data, int count, Term term) {
  std::vector<T> values(count);
  require(cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
  double sum = 0;
  for (const T& value : values) sum += term(value);
  return sum;
}

constexpr int block_size = 256;

// Kernels do not test their index, because every workload fills whole blocks.
template <int threads, class... Parameter, class... Argument>
void launch(void (*kernel)(Parameter...), Argument... arguments) {
  static_assert(threads % block_size == 0);
  kernel<<<threads / block_size, block_size>>>(arguments...);
}

__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__host__ __device__ inline unsigned scramble(unsigned x) {
  x = (x ^ (x >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}

__device__ inline float noise(unsigned key) { return float(scramble(key) >> 8) / 16777216.0f; }

template <class Timer>
double median_ms(double limit_ms, Timer time_step) {
  std::vector<double> times_ms;
  double total_ms = 0;
  do {
    times_ms.push_back(time_step());
    total_ms += times_ms.back();
  } while (times_ms.size() < 100 && total_ms < limit_ms);
  std::sort(times_ms.begin(), times_ms.end());
  return times_ms[times_ms.size() / 2];
}

int main(int argc, char** argv) {
  using Clock = std::chrono::steady_clock;
  const double limit_ms = argc > 2 ? std::atof(argv[2]) : 5000;
  require(cudaSetDevice(argc > 1 ? std::atoi(argv[1]) : 0), 77);
  init();
  for (int i = 0; i < 10; ++i) step();
  require(cudaGetLastError());
  const double sum = checksum();

  const double host_ms = median_ms(limit_ms, [] {
    const auto began = Clock::now();
    step();
    require(cudaDeviceSynchronize());
    return std::chrono::duration<double, std::milli>(Clock::now() - began).count();
  });
  cudaEvent_t start, end;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&end));
  const double device_ms = median_ms(limit_ms, [&] {
    require(cudaEventRecord(start));
    step();
    require(cudaEventRecord(end));
    require(cudaEventSynchronize(end));
    float elapsed = 0;
    require(cudaEventElapsedTime(&elapsed, start, end));
    return elapsed;
  });
  std::printf("%.10g %.5f %.5f\n", sum, host_ms, device_ms);
}

// The bandwidth ceiling: a copy that moves as many bytes as a step of `stream` must, two arrays in and one
// out. Its checksum is the share of the bytes that arrived.
#include "harness.cuh"

constexpr int n = 1 << 24;
constexpr int bytes = 3 * n * sizeof(float) / 2;
static char *from, *to;

void init() {
  from = zeros<char>(bytes);
  to = zeros<char>(bytes);
  require(cudaMemset(from, 1, bytes));
}

void step() { require(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice)); }

double checksum() {
  return sum_on_host(to, bytes, [](char value) { return value; }) / bytes;
}

// Runs a workload's bundle on the CPU. Prints the bytes of its fields, and the most bytes that it held
// from the allocator hook at one time.
#include <algorithm>
#include <cstdio>
#include <exception>
#include <new>

#include "time_workload.h"

namespace {

struct Counter {
  size_t held = 0;
  size_t peak = 0;

  static void* allocate(void* user, size_t size, size_t alignment) {
    auto& counter = *static_cast<Counter*>(user);
    counter.held += size;
    counter.peak = std::max(counter.peak, counter.held);
    return operator new(size, std::align_val_t(alignment), std::nothrow);
  }

  static void release(void* user, void* memory, size_t size, size_t alignment) {
    static_cast<Counter*>(user)->held -= size;
    operator delete(memory, std::align_val_t(alignment));
  }
};

}  // namespace

int main(int argc, char** argv) {
  using namespace tic;
  if (argc != 2) {
    std::fputs("usage: tic-count-memory BUNDLE\n", stderr);
    return 2;
  }
  try {
    Counter counter;
    const auto device = bench::value_of(
        runtime::Device::create({.allocator = {Counter::allocate, Counter::release, &counter}}));
    const auto bundle = bench::value_of(runtime::Bundle::load(argv[1]));
    auto instance = bench::value_of(runtime::Instance::create(device, bundle));
    for (const char* kernel : {"init", "step", "step", "checksum"})
      bench::require(instance.launch(bench::value_of(bundle.find_kernel(kernel))));
    size_t field_bytes = 0;
    for (const TicField* field : bundle.fields()) field_bytes += field->size;
    std::printf("%zu %zu\n", field_bytes, counter.peak);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tic-count-memory: error: %s\n", error.what());
    return 1;
  }
}

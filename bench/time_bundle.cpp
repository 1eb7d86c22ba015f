// Times a workload's bundle, on the best device or variant if that argument is empty. Prints its checksum
// and the milliseconds of a step.
#include <cstdio>
#include <exception>
#include <string>

#include "time_workload.h"

int main(int argc, char** argv) {
  using namespace tic;
  if (argc != 5) {
    std::fputs("usage: tic-time-bundle BUNDLE TARGET DEVICE|VARIANT MILLISECONDS\n", stderr);
    return 2;
  }
  try {
    const char* choice = *argv[3] != '\0' ? argv[3] : nullptr;
    const auto device = bench::value_of(
        runtime::Device::create({.target = argv[2], .select = choice, .cpu_variant = choice}));
    const auto bundle = bench::value_of(runtime::Bundle::load(argv[1]));
    const bench::Timing timing = bench::time_workload(device, bundle, std::stod(argv[4]));
    std::printf("%.9g %.4f\n", timing.checksum, timing.step_ms);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tic-time-bundle: error: %s\n", error.what());
    return 1;
  }
}

// Times a workload's bundle, on the best device or variant if that argument is empty. Prints its checksum
// and the milliseconds of a step. A step that takes arrays gets zeros of each SHAPE, such as 480x640.
#include <cstdio>
#include <exception>
#include <sstream>
#include <string>

#include "cli/data/bundle.h"
#include "time_workload.h"

namespace {

// Sizes `storage` for the shape, and describes it as an argument.
TicArgument zeros(const char* shape, size_t element_size, std::vector<std::byte>& storage) {
  TicArgument array{.struct_size = sizeof array, .kind = TIC_ARGUMENT_HOST_ARRAY, .size = element_size};
  size_t bytes = element_size;
  std::istringstream extents(shape);
  for (std::string extent; std::getline(extents, extent, 'x'); ++array.rank) {
    if (array.rank == TIC_MAX_RANK) throw std::runtime_error("a shape has too many extents");
    array.shape[array.rank] = std::stoll(extent);
    bytes *= array.shape[array.rank];
  }
  storage.resize(bytes);
  array.data = storage.data();
  return array;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace tic;
  const char* threads = "0";
  if (argc > 2 && std::string(argv[1]) == "--threads") {
    threads = argv[2];
    argc -= 2;
    argv += 2;
  }
  if (argc < 5) {
    std::fputs("usage: tic-time-bundle [--threads N] BUNDLE TARGET DEVICE|VARIANT MILLISECONDS [SHAPE...]\n",
               stderr);
    return 2;
  }
  try {
    const char* choice = *argv[3] != '\0' ? argv[3] : nullptr;
    const auto thread_count = static_cast<uint32_t>(std::stoul(threads));
    const auto device = bench::value_of(runtime::Device::create(
        {.target = argv[2], .select = choice, .cpu_variant = choice, .threads = thread_count}));
    const auto bundle = cli::load_bundle(argv[1], std::string(argv[2]) == "c");
    const TicKernel* step = bench::value_of(bundle.find_kernel("step"));
    std::vector<std::vector<std::byte>> storage(argc - 5);
    if (storage.size() != step->parameter_count) throw std::runtime_error("give a shape for each parameter");
    std::vector<TicArgument> arrays(storage.size());
    for (size_t i = 0; i < arrays.size(); ++i) {
      arrays[i] = zeros(argv[5 + i], step->parameters[i]->type->size, storage[i]);
    }
    auto time_launch = [&](runtime::Instance& instance, const TicKernel* kernel) {
      return bench::time_with(instance, kernel, arrays);
    };
    const bench::Timing timing = bench::time_workload(device, bundle, std::stod(argv[4]), time_launch);
    std::printf("%.9g %.4f\n", timing.checksum, timing.step_ms);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tic-time-bundle: error: %s\n", error.what());
    return 1;
  }
}

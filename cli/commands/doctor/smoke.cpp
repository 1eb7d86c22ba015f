#include "cli/commands/doctor/smoke.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "cli/data/bundle.h"
#include "cli/data/files.h"
#include "cli/error.h"

namespace tic::cli {
namespace {

// Several groups on any device, the last of them partly filled.
constexpr int element_count = 3001;
// Its products with the inputs are exact.
constexpr float scale = 0.25F;

template <class Values>
void compare(const char* name, const Values& actual, const Values& expected) {
  for (size_t i = 0; i < expected.size(); ++i)
    if (actual[i] != expected[i])
      fail("wrong result: ", name, "[", i, "] is ", actual[i], ", not ", expected[i]);
}

}  // namespace

runtime::Bundle load_smoke(const Builder& build, const std::vector<compiler::Target>& targets,
                           bool is_exact) {
  const std::vector<EmbeddedFile> files = embedded_smoke_files();
  if (files.empty()) return {};
  const TemporaryFolder scratch;
  for (const EmbeddedFile& file : files) {
    std::filesystem::create_directories((scratch.path() / file.name).parent_path());
    write_file(scratch.path() / file.name, file.contents);
  }
  const bool runs_c = std::ranges::count(targets, compiler::Target::c) != 0;
  const std::filesystem::path folder = scratch.path() / (is_exact ? "exact.tic" : "plain.tic");
  if (build &&
      !build({.source = scratch.path() / files.front().name, .targets = targets, .exact = is_exact}, folder))
    fail("the compiler reported a fault in the smoke kernel; reinstall tic");
  return load_bundle(folder, runs_c);
}

void run_smoke_kernel(const runtime::Device& device, const runtime::Bundle& bundle) {
  std::vector<int> input(element_count);
  std::vector<float> expected_output(element_count);
  std::array<int, 16> expected_histogram{};
  for (int i = 0; i < element_count; ++i) {
    input[i] = 1 + i * i % 1009;
    expected_output[i] = static_cast<float>(input[i]) * scale;
    ++expected_histogram.at(input[i] % expected_histogram.size());
  }
  const int expected_sum = std::reduce(input.begin(), input.end());

  std::vector<float> output(element_count);
  std::array<int, 16> histogram{};
  auto instance = value_of(runtime::Instance::create(device, bundle));
  const int sum = value_of(instance.call<int>(value_of(bundle.find_kernel("smoke")), runtime::array(input),
                                              runtime::array(output), scale));
  require(instance.read_field(value_of(bundle.find_field("histogram")), histogram.data(), sizeof histogram));

  compare("output", output, expected_output);
  compare("histogram", histogram, expected_histogram);
  if (sum != expected_sum) fail("wrong result: the sum is ", sum, ", not ", expected_sum);
}

}  // namespace tic::cli

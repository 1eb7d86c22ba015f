// Fields over 4 GiB and loops of more than 2^31 iterations, on the CPU.
#include <numeric>

#include "support.h"

namespace {

std::string folder_of(const std::string& name) { return TIC_LARGE_BUNDLES "/large_" + name + ".tic"; }

}  // namespace

TEST_CASE("kernels reach every cell and run every iteration") {
  const std::string name = GENERATE("rows", "tiles", "floats", "planes", "sparse", "axes");
  CAPTURE(name);
  const Bundle bundle = unwrap(Bundle::load(folder_of(name)));
  int tests = 0;
  for (const TicKernel* kernel : bundle.kernels()) {
    if (!std::string_view(kernel->name).starts_with("test_")) continue;
    CAPTURE(kernel->name);
    expect_ok(Module(device_for("cpu"), folder_of(name)).run(kernel->name));
    ++tests;
  }
  CHECK(tests > 0);
}

TEST_CASE("the host writes and reads regions beyond 4 GiB") {
  const std::string name = GENERATE("rows", "tiles", "sparse");
  CAPTURE(name);
  Module module(device_for("cpu"), folder_of(name));
  const TicField* field = module.field("field");
  const int last = static_cast<int>(field->shape[0]) - 1;
  const int64_t extents[] = {1, 2}, from[] = {last, field->shape[1] - 2}, to[] = {last - 1, from[1]};
  std::vector<uint8_t> written(2 * field->type->size), read(written.size());
  std::iota(written.begin(), written.end(), 1);
  expect_ok(module.instance.write_region(field, from, extents, written.data(), written.size()));
  expect_ok(module.run("copy_row", last - 1, last));
  expect_ok(module.instance.read_region(field, to, extents, read.data(), read.size()));
  CHECK(read == written);
}

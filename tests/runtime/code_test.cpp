// Quantised fields and hash nodes, from the host.
#include "support.h"

namespace {

void fill(Module& module, int last_kind) {
  module.write<float>("height", {2.5F, -100, 0.6F, 3.5F});
  module.write<float>("glow", {1.125F, 1.375F, -20, 0});
  module.write<int>("kind", {1, 34, 0, last_kind});
  std::vector<uint8_t> alive(70);
  alive[31] = alive[32] = alive[69] = 1;
  module.write("alive", alive);
  expect_ok(module.run("visit", 3));
}

void expect_filled(Module& module, int last_kind) {
  CHECK(module.read<float>("height") == std::vector<float>{2, -7, 1, 4});
  CHECK(module.read<float>("glow") == std::vector<float>{1, 1.5F, -20, 0});
  CHECK(module.read<int>("kind") == std::vector<int>{1, 2, 0, last_kind});
  CHECK(module.call<float>("total") == 132000 - 14.5F + static_cast<float>(last_kind));
  CHECK(module.call<int>("at", 13999, 2) == 3);
  CHECK(module.call<int>("at", 13999, 1) == 0);
}

}  // namespace

TEST_CASE("the host rounds as kernels do, and a state keeps codes and hashed cells", "[device]") {
  const ScratchBundle folder("codes");
  const std::string state = folder.path() + "/state";
  Module saved("codes"), loaded("codes");
  fill(saved, 31);
  expect_filled(saved, 31);
  expect_ok(saved.instance.save(state));
  expect_ok(loaded.run("visit", 5));
  expect_ok(loaded.instance.load(state));
  expect_filled(loaded, 31);
  CHECK(loaded.call<int>("at", 7999, 4) == 0);
}

TEST_CASE("a reload to fewer bits keeps what fits, and refuses to lose the rest") {
  Module fits("codes"), overflows("codes");
  Bundle narrow = unwrap(Bundle::load(bundle_path("narrow_codes")));
  fill(overflows, 8);
  expect_error(overflows.instance.reload(narrow, {}), TIC_DATA_LOSS,
               "'kind', at [3]: its value does not fit natural<3>");
  expect_filled(overflows, 8);
  fill(fits, 7);
  expect_ok(fits.instance.reload(narrow, {}));
  fits.bundle = std::move(narrow);
  expect_filled(fits, 7);
}

TEST_CASE("a full hash node fails the launch and keeps its cells", "[device]") {
  Module module("codes");
  expect_ok(module.run("visit", 5));
  const Status status = module.run("visit", 6);
  REQUIRE(!status);
  CHECK_THAT(status.message(), Catch::Contains("places"));
  CHECK(module.call<int>("at", 7999, 4) == 10);
}

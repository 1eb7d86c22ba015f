// Switching an instance to a rebuilt bundle.
#include "engine.h"

TEST_CASE("a reload runs the new code on the old values, through the old header") {
  EACH_TARGET(target);
  effects::Instance instance = effects_on(device_for(target), {.seed = 9}),
                    untouched = effects_on(device_for(target), {.seed = 9});
  std::vector<tic::vec2> flow(20, tic::vec2(3, 4));
  expect_ok(effects::water_flow_1.write(instance, flow));
  CHECK(unwrap(effects::draw(instance).result()) == unwrap(effects::draw(untouched).result()));
  expect_ok(effects::count(instance, 2));

  expect_ok(instance.reload(unwrap(effects::load_bundle(folder_of("edit1")))));
  CHECK(unwrap(effects::count(instance, 3).result()) == 32);
  CHECK(unwrap(effects::water_speed(instance, 19).result()) == 5);
  CHECK(unwrap(effects::draw(instance).result()) == unwrap(effects::draw(untouched).result()));
}

TEST_CASE("a field whose shape has grown keeps its values, and the old header no longer reaches it") {
  effects::Instance instance = effects_on(device_for("cpu"));
  expect_ok(effects::raise_all(instance, 1));
  expect_ok(effects::count(instance, 2));
  const Bundle edited = unwrap(Bundle::load(folder_of("edit2")));
  Log log;
  expect_ok(instance.reload(edited));
  CHECK(log.lines.empty());

  std::vector<float> heights(128, 7);
  expect_ok(instance.read_field(unwrap(edited.find_field("heights")), heights.data(), 128 * sizeof(float)));
  for (size_t i = 0; i < heights.size(); ++i) CHECK(heights[i] == (i % 32 < 16 ? 1 : 0));
  expect_error(effects::heights.read(instance, heights.data(), 64), TIC_BAD_BUNDLE, "'heights' has changed");
  CHECK(unwrap(effects::counter.get(instance)) == 2);
}

TEST_CASE("a field that has shrunk loses its values only if the caller agrees") {
  const Bundle wide = unwrap(Bundle::load(folder_of("edit2"))), narrow = unwrap(effects::load_bundle());
  auto instance = unwrap(effects::Instance::create(device_for("cpu"), wide));
  expect_ok(effects::raise_all(instance, 1));
  expect_error(instance.reload(narrow), TIC_DATA_LOSS, "'heights', at [0, 16]");
  Log log;
  expect_ok(instance.reload(narrow, {.discard = true}));
  REQUIRE(log.lines[TIC_LOG_WARNING].size() == 1);
  CHECK_THAT(log.lines[TIC_LOG_WARNING][0], Catch::Contains("'heights'"));
  std::vector<float> heights(64);
  expect_ok(effects::heights.read(instance, heights));
  CHECK(heights == std::vector<float>(64, 1));
}

TEST_CASE("a bundle that cannot run leaves the old one running") {
  effects::Instance instance = effects_on(device_for("opengl"));
  expect_ok(effects::count(instance, 2));
  expect_error(instance.reload(unwrap(Bundle::load(folder_of("awkward")))), TIC_UNSUPPORTED,
               "no code for target 'opengl'");
  expect_error(instance.reload(Bundle()), TIC_INVALID_ARGUMENT, "'bundle' is null");
  expect_error(tic_instance_reload(nullptr, nullptr), TIC_INVALID_ARGUMENT, "null");
  CHECK(unwrap(effects::count(instance, 3).result()) == 5);
}

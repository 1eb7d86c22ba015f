// Settings: giving them, resizing, and what saved states and reloads make of them.
#include "support.h"

namespace {

using Ints = std::vector<int>;
using Values = std::vector<TicSettingValue>;

struct Sized : Module {
  explicit Sized(const Values& values = {}, bool profile = false)
      : Module("settings", {.profile = profile, .settings = values.data(), .setting_count = values.size()}) {}

  const TicField& own(const std::string& name) const { return *instance.fields()[field(name)->index]; }
  std::vector<int64_t> shape(const std::string& name) const {
    return {own(name).shape, own(name).shape + own(name).rank};
  }
  int64_t integer(const std::string& name) const { return unwrap(instance.setting(name)).integer; }

  // Through the bundle's field, which has the default shape.
  template <class T = int>
  std::vector<T> values(const std::string& name) {
    std::vector<T> all(own(name).size / sizeof(T));
    expect_ok(instance.read_field(field(name), static_cast<void*>(all.data()), own(name).size));
    return all;
  }
};

Status create_with(const Values& values) {
  return Instance::create_with(tested_device(), unwrap(Bundle::load(bundle_path("settings"))), values);
}

}  // namespace

TEST_CASE("a bundle lists its settings, and gives the shapes that others would make") {
  const Bundle bundle = unwrap(Bundle::load(bundle_path("settings")));
  REQUIRE(bundle.settings().size() == 8);
  const TicSetting& gain = *unwrap(bundle.find_setting("gain"));
  CHECK((gain.type->scalar == TIC_F32 && gain.value.real == 0.5 && gain.file == std::string("settings.tk")));
  CHECK(unwrap(bundle.find_field("grid"))->follows_settings);
  CHECK_FALSE(unwrap(bundle.find_field("fixed"))->follows_settings);

  const Bundle larger = unwrap(bundle.with_settings({setting("width", 1000)}));
  CHECK(unwrap(larger.find_field("grid"))->size == 3 * 1000 * sizeof(int));
  CHECK(unwrap(bundle.find_field("grid"))->size == 3 * 4 * sizeof(int));
  CHECK(larger.targets()[0]->memory > bundle.targets()[0]->memory + 10000);
  Instance instance = unwrap(Instance::create(device_for("cpu"), larger));
  CHECK(unwrap(instance.setting("width")).integer == 1000);
  expect_ok(instance.launch(unwrap(bundle.find_kernel("fill"))));
}

TEST_CASE("an instance keeps the reflection of the bundle that it was made from, through a resize") {
  Bundle bundle = unwrap(unwrap(Bundle::load(bundle_path("settings"))).with_settings({setting("width", 9)}));
  const TicField* grid = unwrap(bundle.find_field("grid"));
  Instance instance = unwrap(Instance::create(device_for("cpu"), bundle));
  bundle = {};
  // Each takes up the memory that the one before has let go.
  for (const int width : {1, 2, 3}) expect_ok(instance.resize({setting("width", width)}));
  CHECK((grid->name == std::string("grid") && grid->shape[1] == 9));
  int values[9];
  expect_ok(instance.read_field(grid, values, sizeof values));
}

TEST_CASE("instances of one bundle each have their own settings", "[device]") {
  Sized module({setting("width", 2), setting("height", 2), setting("gain", 3)});
  Instance usual = unwrap(Instance::create(tested_device(), module.bundle));
  expect_ok(module.launch("fill"));
  expect_ok(usual.launch(module.kernel("fill")));
  CHECK(module.values("grid") == Ints{1, 2, 101, 102});
  CHECK(unwrap(usual.call<int>(module.kernel("grid_sum"))) == 1230);
  CHECK(module.call<float>("scaled", 2.0f) == 6);
  CHECK(unwrap(usual.call<float>(module.kernel("scaled"), 2.0f)) == 1);
  int room[12];
  expect_error(module.instance.read_field(module.field("grid"), room, sizeof room), TIC_INVALID_ARGUMENT,
               "has 16 bytes in this instance, not 48");
}

TEST_CASE("a bad setting is refused by name", "[device]") {
  const auto refused = [](const TicSettingValue& value, const char* cause) {
    expect_error(create_with({value}), TIC_INVALID_ARGUMENT, cause);
  };
  expect_error(create_with({setting("widht", 1)}), TIC_NOT_FOUND,
               "no setting named 'widht'; did you mean width");
  refused(setting("width", 1.5), "setting 'width' has type int, so it cannot be 1.5");
  refused(setting("width", true), "setting 'width' has type int, so it cannot be true");
  refused(setting("doubles", 1), "setting 'doubles' has type bool, so it cannot be 1");
  refused(setting("level", 256), "cannot be 256, which is out of its range");
  refused(setting("level", -1), "cannot be -1, which is out of its range");
  refused(setting("width", UINT64_MAX), "cannot be 18446744073709551615, which is out of its range");
  refused(setting("gain", 1e39), "out of its range");
  refused(setting("width", -1), "cannot have 'width' = -1: settings.tk:");
  refused({.name = "width", .integer = 1}, "setting 'width' has no type");
  refused({.name = "gain", .scalar = TIC_F32, .integer = 1}, "belongs in 'real'");
  refused({}, "name of a setting is null");

  const Status huge = create_with({setting("width", 1 << 30), setting("height", 1 << 30)});
  CHECK_FALSE(huge.ok());
  CHECK_THAT(huge.message(), Catch::Contains("'width' = 1073741824, 'height' = 1073741824"));
}

TEST_CASE("a field too large for one of the device's buffers names the setting", "[minimum]") {
  const Status status = create_with({setting("width", 20'000'000)});
  expect_error(status, TIC_UNSUPPORTED, "holds 'grid'");
  expect_error(status, TIC_UNSUPPORTED, "(with 'width' = 20000000)");
}

TEST_CASE("memory that cannot be had names the setting, and a resize leaves the instance as it was") {
  const TicAllocator small{[](void*, size_t size, size_t alignment) {
                             return size < 1 << 20 ? std::aligned_alloc(alignment, size) : nullptr;
                           },
                           [](void*, void* memory, size_t, size_t) { std::free(memory); }};
  Module module(unwrap(Device::create({.threads = 1, .allocator = small})), bundle_path("settings"));
  expect_ok(module.run("fill"));
  expect_error(module.instance.resize({setting("width", 1000000), setting("gain", 2)}), TIC_OUT_OF_MEMORY,
               "(with 'width' = 1000000)");
  CHECK(module.call<int>("grid_sum") == 1230);
  CHECK(module.call<float>("scaled", 2.0f) == 1);
}

TEST_CASE("a resize keeps the elements that are in both shapes", "[device]") {
  Sized module({}, true), untouched;
  const TicField& grid = module.own("grid");
  CHECK(module.call<uint32_t>("draw") == untouched.call<uint32_t>("draw"));
  expect_ok(module.launch("fill"));
  expect_ok(module.instance.resize({setting("width", 2), setting("height", 4), setting("count", 5)}));
  CHECK((grid.shape[0] == 4 && grid.shape[1] == 2));
  CHECK(module.values("grid") == Ints{1, 2, 101, 102, 201, 202, 0, 0});
  CHECK(module.values<float>("planar") == std::vector<float>{1, 0, 2, -1, 3, -2, 4, -3, 0, 0});
  CHECK(module.values("left") == Ints{1, 2, 3, 4, 0});
  CHECK(module.values("right") == Ints{-1, -2, -3, -4, 0});
  CHECK(module.values("fixed") == Ints{7, 7, 7});
  CHECK(module.call<int>("grid_sum") == 609);
  CHECK(module.call<uint32_t>("draw") == untouched.call<uint32_t>("draw"));
  CHECK(unwrap(module.instance.profile())[0]->kernel == module.kernel("fill"));

  // What was cut off does not come back.
  expect_ok(module.instance.resize({setting("width", 3)}));
  CHECK(module.values("grid") == Ints{1, 2, 0, 101, 102, 0, 201, 202, 0, 0, 0, 0});
}

TEST_CASE("a resize moves long rows and planes whole", "[device]") {
  Sized module({setting("width", 700), setting("height", 90), setting("count", 3000)});
  expect_ok(module.launch("fill"));
  expect_ok(module.instance.resize({setting("width", 801), setting("height", 80), setting("count", 4001)}));
  Ints grid(801 * 80);
  std::vector<float> planar(2 * 4001);
  for (int y = 0; y < 80; ++y)
    for (int x = 0; x < 700; ++x) grid[801 * y + x] = 100 * y + x + 1;
  for (size_t i = 0; i < 3000; ++i) {
    planar[2 * i] = static_cast<float>(i + 1);
    planar[2 * i + 1] = -static_cast<float>(i);
  }
  CHECK((module.values("grid") == grid));
  CHECK((module.values<float>("planar") == planar));
}

TEST_CASE("a field can have no elements", "[device]") {
  Sized module({setting("width", 0), setting("count", 0)});
  expect_ok(module.run("fill"));
  CHECK(module.call<int>("grid_sum") == 0);
  CHECK(module.values("marks").empty());
  ScratchBundle scratch("answer");
  expect_ok(module.instance.save(scratch.path() + "/state"));
  expect_ok(module.instance.resize({setting("width", 1), setting("count", 1)}));
  CHECK(module.values("grid") == Ints{0, 0, 0});
  expect_ok(module.run("fill"));
  expect_ok(module.instance.load(scratch.path() + "/state"));
  CHECK(module.values("left").empty());
  CHECK(module.values("fixed") == Ints{7, 7, 7});
}

TEST_CASE("a resize keeps the active cells that are in both shapes, or fails if a pool is too small",
          "[device]") {
  Sized module;
  for (const int at : {1, 6, 13}) expect_ok(module.launch("mark", at, at - 1));
  for (const int value : {5, 0, 7}) expect_ok(module.launch("add_item", value));
  const TicNode* cells = unwrap(module.bundle.find_node("cells"));

  const Status crowded = module.instance.resize({setting("room", 2)});
  expect_error(crowded, TIC_POOL_FULL, "(with 'room' = 2)");
  CHECK(module.integer("room") == 4);
  CHECK(unwrap(module.instance.active_cells(cells)) == 3);

  expect_ok(module.instance.resize({setting("room", 2), setting("count", 2)}));
  CHECK(module.values("marks") == Ints{0, 0, 0, 0, 0, 0, 5, 0});
  CHECK(unwrap(module.instance.active_cells(cells)) == 2);
  CHECK(module.call<int>("item_count") == 2);

  expect_ok(module.instance.resize({setting("count", 100), setting("room", 3)}));
  CHECK(module.own("marks").node->parent->capacity == 3);
  expect_ok(module.run("mark", 399, 9));
  CHECK((module.values("marks")[6] == 5 && module.values("marks")[399] == 9));
  expect_error(module.run("mark", 200, 1), TIC_CHECK_FAILED, "'blocks'");
}

TEST_CASE("a setting that shapes nothing changes in place, for later launches only", "[device]") {
  Sized module;
  const TicFieldStorage* storage = unwrap(module.instance.field_storage(module.field("grid")));
  expect_ok(module.launch("scaled", 4.0f));
  expect_ok(module.instance.resize({setting("gain", 10), setting("mode", 2), setting("width", 4)}));
  float earlier = 0;
  expect_ok(module.instance.read_result(module.kernel("scaled"), &earlier, sizeof earlier));
  CHECK(earlier == 2);
  CHECK(module.call<float>("scaled", 4.0f) == 40);
  CHECK(module.call<bool>("is_fast"));
  CHECK(unwrap(module.instance.field_storage(module.field("grid"))) == storage);

  expect_error(module.instance.resize({setting("gain", 1), setting("count", -2)}), TIC_INVALID_ARGUMENT,
               "'count' = -2");
  expect_ok(module.instance.resize({setting("width", 9)}));
  CHECK(module.call<float>("scaled", 4.0f) == 40);
}

TEST_CASE("a saved state brings its settings", "[device]") {
  ScratchBundle scratch("answer");
  const std::string path = scratch.path() + "/state";
  Module saved(device_for("cpu"), bundle_path("settings"));
  expect_ok(saved.instance.resize({setting("width", 2), setting("count", 9), setting("gain", -3.5)}));
  expect_ok(saved.run("fill"));
  expect_ok(saved.run("mark", 35, 6));
  expect_ok(saved.instance.save(path));

  Sized module({setting("width", GENERATE(2, 7)), setting("count", 9)});
  SECTION("whole") {
    expect_ok(module.instance.load(path));
    CHECK(module.shape("grid") == std::vector<int64_t>{3, 2});
    CHECK(module.values("grid") == Ints{1, 2, 101, 102, 201, 202});
    CHECK(module.values("marks")[35] == 6);
    CHECK(module.call<float>("scaled", 2.0f) == -7);
  }
  SECTION("damaged") {
    const int64_t width = module.integer("width");
    scratch.write("state", scratch.read("state") + "x");
    expect_error(module.instance.load(path), TIC_BAD_STATE, "damaged");
    CHECK(module.integer("width") == width);
    CHECK(module.call<float>("scaled", 2.0f) == 1);
  }
  SECTION("of settings that have changed their meaning") {
    expect_error(Module("edited_settings").instance.load(path), TIC_BAD_STATE, "setting 'level'");
  }
}

TEST_CASE("a reload carries the settings that were given, and takes the new defaults of the others",
          "[device]") {
  const Bundle edited = unwrap(Bundle::load(bundle_path("edited_settings")));
  Sized module({setting("width", 2), setting("mode", 2), setting("doubles", true)});
  expect_ok(module.run("fill"));
  SECTION("whole") { expect_ok(module.instance.reload(edited)); }
  SECTION("but for one that the new type cannot hold") {
    expect_ok(module.instance.resize({setting("level", 3)}));
    expect_error(module.instance.reload(edited), TIC_DATA_LOSS, "setting 'level' has type bool");
    expect_ok(module.instance.reload(edited, {.discard = true}));
  }
  CHECK((module.integer("width") == 2 && module.integer("height") == 6 && module.integer("level") == 1));
  CHECK(unwrap(module.instance.call<int>(unwrap(edited.find_kernel("grid_sum")))) == 609);
  CHECK(unwrap(module.instance.call<float>(unwrap(edited.find_kernel("scaled")), 1.0f)) == 8);
  CHECK(unwrap(module.instance.call<bool>(unwrap(edited.find_kernel("is_fast")))));
}

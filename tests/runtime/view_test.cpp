// One instance's field as an array of another's kernel.
#include <array>

#include "support.h"

namespace {

struct Pair {
  TicArgument view(const std::string& name) { return owner.instance.view(owner.field(name)); }

  Module owner{"settings"}, callee{"viewer"};
};

}  // namespace

TEST_CASE_METHOD(Pair, "a field is read and written in place, in the order of the launches", "[device]") {
  expect_ok(owner.launch("fill"));
  expect_ok(callee.launch("raise", view("grid"), 10));
  expect_ok(callee.launch("grow_older", view("gusts")));
  CHECK(owner.call<int>("grid_sum") == 1230 + 12 * 10);
  CHECK(callee.call<int>("total", view("grid")) == 1230 + 12 * 10);
  std::vector<int> gusts(12);
  expect_ok(owner.instance.read_field(owner.field("gusts"), static_cast<void*>(gusts.data()), 48));
  CHECK((gusts[2] == 0 && gusts[5] == 11 && gusts[11] == 33));
  CHECK(owner.read<int>("fixed") == std::vector{7, 7, 7});
}

TEST_CASE_METHOD(Pair, "a texture is passed as a texture", "[device]") {
  const std::array<int, 2> at{3, 1}, other{1, 2};
  expect_ok(owner.launch("paint", at));
  CHECK(callee.call<float>("texel", view("image"), at) == 5);
  CHECK(callee.call<float>("texel", view("image"), other) == 0);
}

TEST_CASE_METHOD(Pair, "a view follows a resize, and a launch outlasts the field's instance", "[device]") {
  const TicArgument grid = view("grid");
  expect_ok(owner.instance.resize({setting("width", 0)}));
  CHECK(callee.call<int>("total", grid) == 0);
  expect_ok(owner.instance.resize({setting("width", 2)}));
  expect_ok(owner.launch("fill"));
  expect_ok(callee.launch("total", grid));
  owner.instance = {};
  int sum = 0;
  expect_ok(callee.instance.read_result(callee.kernel("total"), &sum, sizeof sum));
  CHECK(sum == 609);
}

TEST_CASE_METHOD(Pair, "another instance of the same bundle can take a field, but its own cannot",
                 "[device]") {
  Instance twin = unwrap(Instance::create(tested_device(), owner.bundle));
  expect_ok(owner.launch("fill"));
  expect_ok(twin.launch(owner.kernel("copy_in"), view("grid")));
  CHECK(unwrap(twin.call<int>(owner.kernel("grid_sum"))) == 1230);
  expect_error(owner.launch("copy_in", view("grid")), TIC_INVALID_ARGUMENT,
               "must not be the instance's own field 'grid'");
}

TEST_CASE_METHOD(Pair, "a field that is no array of the parameter's type is refused", "[device]") {
  const auto refused = [](const Status& status, const char* cause) {
    expect_error(status, TIC_INVALID_ARGUMENT, cause);
  };
  std::vector<int> out(4);
  expect_ok(owner.instance.resize({setting("count", 100)}));
  refused(callee.launch("count_vectors", view("planar")), "has a plane for each scalar");
  refused(callee.launch("count_vectors", view("planar")), "place it alone under one dense node");
  refused(callee.launch("copy", array(out), view("left")), "shares its cells with other fields");
  refused(callee.launch("copy", array(out), view("marks")), "is sparse");
  refused(callee.launch("copy", array(out), view("grid")), "must have rank 1, not 2");
  refused(callee.launch("copy", view("fixed"), view("fixed")), "must not overlap");
  refused(callee.launch("count_swapped", view("gusts")),
          "must have elements of type Swapped, but field 'gusts' has Gust");
  refused(callee.launch("raise", view("grid"), view("fixed")),
          "must be a value of type Settings, not a field");
  refused(callee.launch("total", callee.instance.view(owner.field("grid"))),
          "a field that its instance lacks");
  refused(callee.launch("total", owner.instance.view(nullptr)), "a null field");

  Module elsewhere(unwrap(Device::create({.threads = 1})), bundle_path("viewer"));
  refused(elsewhere.launch("total", view("grid")), "of an instance on another device");
}

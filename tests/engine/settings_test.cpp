// Settings and views through generated headers.
#include <grass.h>
#include <wind.h>

#include "support.h"

static_assert(std::is_constructible_v<Given<float>, int> && std::is_constructible_v<Given<int>, size_t>);
static_assert(!std::is_constructible_v<Given<int>, float> && !std::is_constructible_v<Given<int>, bool>);
static_assert(!std::is_constructible_v<Given<bool>, int> && !std::is_constructible_v<Given<wind::Mode>, int>);
static_assert(!std::is_convertible_v<FieldView<int, 2>, ArrayView<int, 1>>);
static_assert(!std::is_convertible_v<FieldView<int, 1>, ArrayView<float, 1>>);
static_assert(!std::is_convertible_v<FieldView<tic::ivec2, 1>, ArrayView<tic::vec2, 1>>);
static_assert(wind::fixed.count == 3);

TEST_CASE("a header gives, reads and changes settings by their types") {
  wind::Instance w = unwrap(wind::Instance::create(device_for("cpu"), unwrap(wind::load_bundle()),
                                                   {.width = 2, .gain = 4, .mode = wind::Mode::fast}));
  CHECK(wind::grid.shape_in(w) == std::array<int64_t, 2>{3, 2});
  CHECK(unwrap(wind::scaled(w, 2).result()) == 8);
  CHECK(unwrap(wind::mode.get(w)) == wind::Mode::fast);
  expect_ok(wind::fill(w));

  expect_ok(w.resize({.height = 1}));
  expect_ok(wind::doubles.set(w, true));
  std::vector<int> grid(wind::grid.count_in(w));
  expect_ok(wind::grid.read(w, grid));
  CHECK(grid == std::vector{1, 2});
  CHECK((unwrap(wind::gain.get(w)) == 4 && unwrap(wind::doubles.get(w))));
  expect_error(wind::level.set(w, 300), TIC_INVALID_ARGUMENT, "setting 'level'");
}

TEST_CASE("a header passes one bundle's field to another's kernel") {
  wind::Instance w = unwrap(wind::Instance::create(device_for("cpu"), unwrap(wind::load_bundle())));
  grass::Instance g = unwrap(grass::Instance::create(device_for("cpu"), unwrap(grass::load_bundle())));
  expect_ok(wind::fill(w));
  expect_ok(grass::raise(g, wind::grid.view(w), grass::Settings{1}));
  expect_ok(grass::grow_older(g, wind::gusts.view(w)));
  CHECK(unwrap(grass::total(g, wind::grid.view(w)).result()) == 1242);
  std::vector<wind::Gust> gusts(wind::gusts.count_in(w));
  expect_ok(wind::gusts.read(w, gusts));
  CHECK(gusts[3].age == 33);
  expect_error(grass::count_swapped(g, wind::gusts.view(w)), TIC_INVALID_ARGUMENT,
               "elements of type Swapped");
}

// The C++ wrapper refuses a type of the right size that a kernel would misread.
#include <tic/math.h>

#include <array>
#include <cstring>

#include "support.h"

namespace {

struct Cell {
  int row, column;
};
struct Nested {
  tic::vec2 first;
  float rest[2];
};
struct Mixed {
  float weight;
  int count;
};

static_assert(scalar_of<tic::ivec3>() == TIC_I32 && scalar_of<const tic::mat3>() == TIC_F32);
static_assert(scalar_of<std::array<tic::uvec2, 40>>() == TIC_U32 && scalar_of<double[2][2]>() == TIC_F64);
static_assert(scalar_of<tic::f16>() == TIC_F16 && scalar_of<std::byte>() == TIC_SCALAR_NONE);
static_assert(scalar_of<Cell>() == TIC_I32 && scalar_of<Nested>() == TIC_F32);
static_assert(scalar_of<Mixed>() == TIC_SCALAR_NONE);

void refused(const Status& status, const char* cause) { expect_error(status, TIC_INVALID_ARGUMENT, cause); }

}  // namespace

TEST_CASE("values and arrays of other numbers or of another shape are refused") {
  Module module(device_for("cpu"), bundle_path("launches"));
  std::array<std::byte, 20> body{};
  refused(module.launch("move", body, tic::ivec2(1, 2)), "must have type vec2, not i32");
  refused(module.launch("move", body, std::array{1, 2}), "not i32");
  refused(module.launch("move", body, Cell{}), "not i32");
  refused(module.launch("move", body, tic::mat<float, 1, 2>()), "not a matrix of 1 x 2");
  expect_ok(module.launch("move", body, tic::vec2(1, 2)));
  expect_ok(module.launch("move", body, std::array{1.0f, 2.0f}));

  tic::vec2 floats[1];
  tic::uvec2 naturals[1];
  Cell cells[1];
  refused(module.launch("number", array(floats, {1, 1})), "elements of type ivec2, not f32");
  refused(module.launch("number", array(naturals, {1, 1})), "not u32");
  expect_ok(module.launch("number", array(cells, {1, 1})));
}

TEST_CASE("results and fields are not read or written as other numbers") {
  Module module(device_for("cpu"), bundle_path("launches"));
  Instance& instance = module.instance;
  refused(instance.call<float>(module.kernel("count")), "'count' has type int, not f32");
  CHECK(module.call<int>("count") == 1);
  float number = 0;
  refused(instance.read_result(module.kernel("count"), &number, 4), "not f32");
  refused(instance.read_field(module.field("counter"), &number, 4), "'counter' has type int, not f32");
  refused(instance.write_field(module.field("counter"), &number, 4), "not f32");
  refused(instance.read_region(module.field("counter"), nullptr, nullptr, &number, 4), "not f32");
  refused(instance.write_region(module.field("counter"), nullptr, nullptr, &number, 4), "not f32");

  std::array<tic::vec4, 12> columns{};
  refused(instance.read_field(module.field("fluid::stress"), columns.data(), sizeof columns),
          "not a vector of 4");
  CHECK(module.read<tic::mat2>("fluid::stress").size() == 12);
  CHECK(module.read<float>("fluid::stress").size() == 48);
  CHECK(module.read<uint8_t>("counter") == std::vector<uint8_t>{1, 0, 0, 0});
}

TEST_CASE("a list of arguments from the first header is stepped through at its own size") {
  constexpr size_t old_size = offsetof(TicArgument, rows);
  const int a = 40, b = 2;
  TicArgument first = value(a), second = value(b);
  first.struct_size = second.struct_size = old_size;
  alignas(TicArgument) std::byte list[2 * old_size];
  std::memcpy(list, &first, old_size);
  std::memcpy(list + old_size, &second, old_size);
  Module module(device_for("cpu"), bundle_path("launches"));
  expect_ok(module.instance.launch_list(module.kernel("add"), reinterpret_cast<TicArgument*>(list), 2));
  int sum = 0;
  expect_ok(module.instance.read_result(module.kernel("add"), &sum, sizeof sum));
  CHECK(sum == 42);
}

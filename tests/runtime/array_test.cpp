// Host arrays and device buffers.
#include <array>
#include <numeric>
#include <thread>

#include "support.h"

namespace {

template <class T>
std::vector<T> counting(size_t count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T{1});
  return values;
}

}  // namespace

TEST_CASE("a host array has its shape, and is written by the next wait", "[device]") {
  Module module("launches");
  std::array<int, 2> table[3][5] = {};
  expect_ok(module.run("number", array(&table[0][0], {3, 5})));
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 5; ++column) CHECK(table[row][column] == std::array{row, column});
  }
}

TEST_CASE("a launch sees what earlier launches wrote to a host array", "[device]") {
  Module module("launches");
  std::vector<float> values{1, 1, 1, 1}, copied(4);
  expect_ok(module.launch("scale", array(values), 2.0f));
  expect_ok(module.launch("scale", array(values.data() + 1, {2}), 3.0f));
  expect_ok(module.run("copy", array(copied), array(values)));
  CHECK(copied == std::vector<float>{2, 6, 6, 2});
  CHECK(values == copied);
}

TEST_CASE("so do other instances and devices, and every call that copies", "[device]") {
  Module first("launches"), second("launches"), on_cpu(device_for("cpu"), bundle_path("launches"));
  std::vector<float> values(48, 1);
  auto double_them = [&](Module& module) { expect_ok(module.launch("scale", array(values), 2.0f)); };
  for (Module* module : {&first, &second, &on_cpu, &second, &first}) double_them(*module);
  Buffer buffer = buffer_of(values);
  CHECK(contents<float>(buffer)[0] == 32);
  double_them(first);
  expect_ok(buffer.write(0, values.data(), 4));
  CHECK(contents<float>(buffer)[0] == 64);
  double_them(first);
  second.write("fluid::stress", values);
  CHECK(second.read<float>("fluid::stress")[47] == 128);
  double_them(first);
  expect_ok(second.launch("scale", array<float>(buffer, {1}), values[0]));
  CHECK(contents<float>(buffer)[0] == 64 * 256);

  // What a read stores is not overwritten by the earlier launch.
  double_them(first);
  expect_ok(second.instance.read_field(second.field("fluid::stress"), values.data(), 48 * sizeof(float)));
  expect_ok(first.instance.wait());
  CHECK(values[47] == 128);
  double_them(first);
  expect_ok(buffer.read(4, values.data(), 4));
  expect_ok(first.instance.wait());
  CHECK(values[0] == 32);
}

TEST_CASE("an array can be taken over while its first instance works on in another thread", "[device]") {
  Module first("launches"), second("launches");
  const TicKernel* scale = first.kernel("scale");
  std::vector<float> handed_over{1}, kept{1};
  expect_ok(first.launch("scale", array(handed_over), 2.0f));
  {
    const std::jthread other([&] {
      for (int i = 0; i < 10; ++i) (void)first.instance.launch(scale, array(kept), 2.0f);
      first.instance = {};
    });
    expect_ok(second.run("scale", array(handed_over), 3.0f));
  }
  CHECK(handed_over[0] == 6);
  CHECK(kept[0] == 1024);
}

TEST_CASE("a host array that is only read can change as soon as the launch returns", "[device]") {
  Module module("launches");
  std::vector<float> source(1), results(100);
  for (size_t i = 0; i < results.size(); ++i) {
    source[0] = static_cast<float>(i + 1);
    expect_ok(module.launch("copy", array(&results[i], {1}), array(source)));
  }
  source[0] = -1;
  expect_ok(module.instance.wait());
  CHECK(results == counting<float>(100));
  CHECK(source[0] == -1);
}

TEST_CASE("arrays may be empty, touch each other, or overlap if none is written", "[device]") {
  Module module("launches");
  std::vector<float> values = counting<float>(4);
  const Buffer buffer = buffer_of(values);
  CHECK(module.call<float>("sum_both", array(values), array(values)) == 20);
  CHECK(module.call<float>("sum_both", array<float>(buffer, {4}), array<float>(buffer, {2}, 8)) == 17);
  CHECK(module.call<float>("sum_both", array<float>(nullptr, {0}), array<float>(buffer, {0}, 16)) == 0);
  expect_ok(module.run("copy", array(values.data() + 1, {0}), array(values)));
  expect_ok(module.run("copy", array(values.data(), {2}), array(values.data() + 2, {2})));
  expect_ok(module.run("copy", array<float>(buffer, {2}), array<float>(buffer, {2}, 8)));
  CHECK(values == std::vector<float>{3, 4, 3, 4});
  CHECK(contents<float>(buffer) == values);
}

TEST_CASE("a view of any offset and length changes its own bytes alone", "[device]") {
  Module module("launches");
  std::vector<uint8_t> expected = counting<uint8_t>(263), host = expected;
  const Buffer buffer = buffer_of(expected);
  for (const size_t offset : {0, 1, 4, 64, 256}) {
    for (const int64_t length : {1, 4, 7}) {
      expect_ok(module.launch("bump_bytes", array<uint8_t>(buffer, {length}, offset)));
      expect_ok(module.launch("bump_bytes", array(host.data() + offset, {length})));
      for (int64_t i = 0; i < length; ++i) ++expected[offset + i];
    }
  }
  CHECK(contents<uint8_t>(buffer) == expected);
  expect_ok(module.instance.wait());
  CHECK(host == expected);
}

TEST_CASE("an array of vectors may start at any of their scalars", "[device]") {
  Module module("launches");
  for (const size_t skipped : {0, 1, 2, 3, 4}) {
    const Buffer buffer = buffer_of(std::vector<int32_t>(12, -1));
    expect_ok(
        module.launch("number", array<std::array<int32_t, 2>>(buffer, {2, 2}, skipped * sizeof(int32_t))));
    std::vector<int32_t> expected(12, -1);
    std::ranges::copy(std::array{0, 0, 0, 1, 1, 0, 1, 1}, expected.begin() + skipped);
    CHECK(contents<int32_t>(buffer) == expected);
  }
}

TEST_CASE("a buffer's reads and writes come after the launches of every instance", "[device]") {
  Module first("launches"), second("launches");
  Buffer buffer = buffer_of(std::vector<float>{1, 1});
  const float five = 5;
  expect_ok(first.launch("scale", array<float>(buffer, {2}), 2.0f));
  expect_ok(buffer.write(sizeof(float), &five, sizeof five));
  expect_ok(second.launch("scale", array<float>(buffer, {2}), 3.0f));
  CHECK(contents<float>(buffer) == std::vector<float>{6, 15});
}

TEST_CASE("buffers start as zeros, and may be empty or large", "[device]") {
  for (const size_t size : {0, 3, 4099}) {
    // The first leaves dirty memory for the second to be given.
    buffer_of(counting<uint8_t>(size));
    CHECK(contents<uint8_t>(unwrap(Buffer::create(tested_device(), size))) == std::vector<uint8_t>(size));
  }
  const std::vector<uint32_t> large = counting<uint32_t>(5'000'001);
  CHECK((contents<uint32_t>(buffer_of(large)) == large));
}

TEST_CASE("a wrong range or an impossible size of buffer is a status", "[device]") {
  Buffer buffer = unwrap(Buffer::create(tested_device(), 6));
  char bytes[8] = {};
  expect_error(buffer.read(0, bytes, 8), TIC_INVALID_ARGUMENT,
               "8 bytes at offset 0 lie outside a buffer of 6");
  expect_error(buffer.write(SIZE_MAX, bytes, 2), TIC_INVALID_ARGUMENT, "outside");
  expect_error(buffer.write(0, nullptr, 2), TIC_INVALID_ARGUMENT, "'data' is null");
  for (const size_t size : {size_t{1} << 60, SIZE_MAX}) {
    expect_error(Buffer::create(tested_device(), size), TIC_OUT_OF_MEMORY, "not allocate");
  }
}

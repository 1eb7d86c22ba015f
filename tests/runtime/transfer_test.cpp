// Copies to, from and within a device's memory.
#include <numeric>

#include "devices/device.h"
#include "support.h"

TEST_CASE("a transfer of several pieces arrives whole", "[device]") {
  std::vector<uint32_t> words((size_t{25} << 20) / sizeof(uint32_t) + 3);
  std::iota(words.begin(), words.end(), 1);
  Buffer buffer = buffer_of(words);
  CHECK((contents<uint32_t>(buffer) == words));
  const size_t skipped = 5, size = buffer.size() - skipped * sizeof(uint32_t);
  expect_ok(buffer.write(skipped * sizeof(uint32_t), words.data(), size));
  std::vector<uint32_t> moved(words.size());
  expect_ok(buffer.read(skipped * sizeof(uint32_t), moved.data(), size));
  CHECK(std::memcmp(moved.data(), words.data(), size) == 0);
}

TEST_CASE("stretches of any alignment are copied on the device, after the launches before them", "[device]") {
  Module module("launches");
  const Buffer from = buffer_of(std::vector<float>(256, 1)), to = buffer_of(std::vector<uint8_t>(1024, 9));
  expect_ok(module.launch("scale", array<float>(from, {256}), 3.0f));
  std::vector<tic::rt::Stretch> stretches{{0, 0, 0}};
  for (size_t i = 0; i < 100; ++i) stretches.push_back({1020 - 7 * i, 10 * i + 1, i % 5});
  to.get()->memory->copy_from(*from.get()->memory, stretches);

  const std::vector<float> scaled(256, 3);
  std::vector<uint8_t> expected(1024, 9);
  for (const auto& stretch : stretches)
    std::memcpy(&expected[stretch.to], reinterpret_cast<const char*>(scaled.data()) + stretch.from,
                stretch.size);
  CHECK(contents<uint8_t>(to) == expected);
}

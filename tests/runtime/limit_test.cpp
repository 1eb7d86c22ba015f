// What a device has, and what becomes of a bundle or a launch that needs more.
#include <array>
#include <nlohmann/json.hpp>
#include <numeric>

#include "support.h"

namespace {

// The arguments of `combine` in many_arrays.tk, some on the host and some in a buffer.
struct Combination {
  static constexpr int64_t count = 7;
  static constexpr size_t input_count = 13;

  Combination() {
    std::iota(inputs.begin(), inputs.end(), 1);
    input_buffer = buffer_of(inputs);
    for (size_t i = 0; i < input_count; ++i) {
      const size_t first = i * count;
      ins[i] = i % 2 == 0 ? array(&inputs[first], {count})
                          : array<int>(input_buffer, {count}, first * sizeof(int));
    }
  }

  Status launch(Module& module, const TicArgument& maybe_empty) {
    return module.launch("combine", array<uint8_t>(bytes, {count}, 1), ins[0], ins[1], ins[2], ins[3], ins[4],
                         ins[5], ins[6], ins[7], array(sums), ins[8], ins[9], ins[10], ins[11], ins[12],
                         array(shorts), maybe_empty, array(table.data(), {count, 2}), array(ramp),
                         array(last.data(), {count}), uint8_t{3});
  }

  std::vector<int> expected_sums() const {
    std::vector<int> expected(shorts.begin(), shorts.end());
    for (size_t i = 0; i < inputs.size(); ++i)
      expected[i % count] += static_cast<int>(i / count + 1) * inputs[i];
    return expected;
  }

  std::vector<int> inputs = std::vector<int>(input_count * count), sums = std::vector<int>(count);
  Buffer input_buffer, bytes = buffer_of(std::vector<uint8_t>{9, 1, 2, 3, 4, 5, 6, 7, 9});
  std::array<TicArgument, input_count> ins{};
  std::vector<int16_t> shorts{-1, -2, -3, -4, -5, -6, -7};
  std::vector<float> ramp{10, 20, 30, 40, 50, 60, 70};
  std::array<std::array<int, 3>, 2 * count> table{};
  std::array<uint16_t, count + 1> last{};
};

Status instantiate(const Device& device, const std::string& folder) {
  return Instance::create(device, unwrap(Bundle::load(folder)));
}

}  // namespace

TEST_CASE("a device describes itself", "[device][gpu]") {
  const TicDeviceInfo& info = tested_device().info();
  CHECK(info.target == tested_target());
  REQUIRE(info.driver != nullptr);
  CHECK(info.driver != std::string());
  for (const std::string& capability : tested_device().capabilities()) {
    CHECK_THAT(
        capability,
        Catch::Matches(
            "float64|int64|int64_atomics|float_atomics|subgroups|narrow_storage|(half|narrow)_arithmetic"));
  }
  REQUIRE(info.limits != nullptr);
  CHECK(info.limits->buffer_size >= 1 << 24);
  CHECK(info.limits->buffer_count >= 4);
  CHECK(256 % info.limits->offset_alignment == 0);
  CHECK(info.limits->group_size >= 128);
  CHECK(info.limits->group_count >= 65535);
  CHECK(info.limits->push_size >= 128);
}

TEST_CASE("a device can have the lowest limits of its API", "[minimum]") {
  const bool vulkan = tested_target() == "vulkan";
  const TicLimits& limits = *tested_device().info().limits;
  CHECK(limits.buffer_size == (vulkan ? 1u << 27 : 1u << 24));
  CHECK(limits.buffer_count == (vulkan ? 4 : 8));
  CHECK(limits.offset_alignment == 256);
  CHECK(limits.group_size == (vulkan ? 128 : 1024));
  CHECK(limits.group_count == 65535);
}

TEST_CASE("a kernel can take 20 arrays", "[device]") {
  Module module("many_arrays", {.profile = GENERATE(false, true)});
  Combination call;
  const TicKernel* combine = module.kernel("combine");
  int result = 0;
  // Left in flight, so that `combine` has to wait for both arrays.
  expect_ok(module.launch("negate", call.ins[2]));
  expect_ok(module.launch("negate", call.ins[3]));
  expect_ok(call.launch(module, array<int>(nullptr, {0})));
  expect_ok(module.instance.read_result(combine, &result, sizeof result));
  CHECK(result == 1);
  for (int n = 0; n < call.count; ++n) {
    CHECK(call.inputs[2 * call.count + n] < 0);
    call.inputs[3 * call.count + n] *= -1;
    CHECK(call.table.at(2 * size_t(n)) == std::array{0, 0, 0});
    CHECK(call.table.at(2 * size_t(n) + 1) == std::array{n, 10 * (n + 1), 0});
  }
  CHECK(call.sums == call.expected_sums());
  CHECK(contents<uint8_t>(call.bytes) == std::vector<uint8_t>{9, 4, 5, 6, 7, 8, 9, 10, 9});
  CHECK(call.last == std::array<uint16_t, 8>{1000, 1001, 1002, 1003, 1004, 1005, 1006, 0});

  const std::vector<int> extra{100, 200, 300};
  expect_ok(call.launch(module, array(extra)));
  expect_ok(module.instance.read_result(combine, &result, sizeof result));
  CHECK(result == 602);
  CHECK(call.table[1] == std::array{0, 10, 3});
}

TEST_CASE("a check in a kernel with 20 arrays is reported by the next wait", "[device][gpu]") {
  Module module("many_arrays");
  Combination call;
  call.inputs[4] = -1;
  expect_ok(call.launch(module, array<int>(nullptr, {0})));
  expect_error(module.instance.wait(), TIC_CHECK_FAILED, "a[4] is negative");
  CHECK(call.sums == call.expected_sums());
}

TEST_CASE("arrays too large for one buffer, alone or together, are refused by name", "[minimum]") {
  Module module("many_arrays");
  const auto most = static_cast<int64_t>(tested_device().info().limits->buffer_size / sizeof(int));
  // Never touched, so it takes no memory.
  const auto large = std::make_unique_for_overwrite<int[]>(most + 1);
  expect_error(module.launch("negate", array(large.get(), {most + 1})), TIC_UNSUPPORTED,
               "kernel 'negate': array 'values' has " + std::to_string(4 * most + 4) + " bytes");
  Combination call;
  expect_error(call.launch(module, array(large.get(), {most})), TIC_UNSUPPORTED,
               "'maybe_empty', 'table', 'ramp', 'last' must share one");
  CHECK(module.read<int>("launches")[0] == 0);
}

TEST_CASE("a field over the limit of one buffer is refused by name, and works within it", "[device]") {
  const TicLimits* limits = tested_device().info().limits;
  if (limits && limits->buffer_size <= 1 << 27) {
    expect_error(instantiate(tested_device(), bundle_path("large_field")), TIC_UNSUPPORTED,
                 "the buffer that holds 'large' has 1342177");
  } else {
    CHECK(Module("large_field").call<int>("touch_the_end", 20) == 43);
  }
}

TEST_CASE("a loop over too many large fields is refused at its line") {
  const Device device = unwrap(Device::create({.target = "vulkan", .minimum_limits = true}));
  const Status status = instantiate(device, bundle_path("crowded"));
  expect_error(status, TIC_UNSUPPORTED, "kernel 'mix_all' needs ");
  expect_error(status, TIC_UNSUPPORTED, " storage buffers at crowded.tk:9, but the device allows 4");
}

TEST_CASE("a kernel is refused by the name of a capability only if the device lacks it", "[device][gpu]") {
  const std::vector<std::string> present = tested_device().capabilities();
  ScratchBundle scratch("answer");
  // The last stands for one that a later compiler knows.
  for (const std::string name :
       {"float64", "int64", "int64_atomics", "float_atomics", "subgroups", "narrow_storage", "float128"}) {
    scratch.edit(
        [&](json& manifest) { manifest["targets"][tested_target()]["kernels"][0]["capabilities"] = {name}; });
    const Status status = Module(tested_device(), scratch.path()).run("answer");
    if (std::ranges::count(present, name) > 0) {
      expect_ok(status);
    } else {
      expect_error(status, TIC_UNSUPPORTED, "lacks the capability '" + name + "'");
    }
  }
}

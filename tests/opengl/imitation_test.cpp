// What the OpenGL device does with drivers that this machine does not have, through egl_double.h.
#include <GL/glcorearb.h>

#include <future>
#include <thread>

#include "egl_double.h"
#include "heavy_launches.h"
#include "kernels.h"

namespace {

using Strings = std::vector<std::string>;

struct FreshImitation {
  FreshImitation() { reset_imitation(); }

  static Result<Device> choose(const std::vector<ImitatedDevice>& devices, const char* select = nullptr) {
    reset_imitation();
    imitation().devices = devices;
    return Device::create({.target = "opengl", .select = select});
  }
};

std::string name_of(const Result<Device>& device) {
  expect_ok(device);
  return device->info().name;
}

void use_every_command(const Device& device, bool profile) {
  Kernels module(device, {.seed = 1, .profile = profile});
  std::vector<float> values(100, 1);
  const Buffer buffer = unwrap(Buffer::create(device, 400, values.data()));
  for (int round = 0; round < 8; ++round) {
    expect_ok(module.launch("scale", array(values), 2.0f));
    expect_ok(module.launch("scale", array<float>(buffer, {100}), 2.0f));
    expect_ok(module.launch("scale", array<float>(buffer, {3}, 4), 0.5f));
    expect_ok(module.launch("scale", array<float>(nullptr, {0}), 2.0f));
  }
  CHECK(module.call<int>("bump_cells") == 50000);
  CHECK(values[99] == 256);
  expect_ok(buffer.read(0, values.data(), 400));
  CHECK(std::vector{values[0], values[1], values[3], values[4]} == std::vector<float>{256, 1, 1, 256});
  CHECK(module.call<int>("grow_until", 1000) == 10);
  module.write<int>("counter", {7});
  CHECK(module.call<int>("count") == 8);
  expect_error(module.run("report", -1), TIC_CHECK_FAILED, "value > 0");
  CHECK(module.lines == Strings{"value -1"});
  // Left in flight for the destructor.
  expect_ok(module.launch("relay", 2));
}

}  // namespace

TEST_CASE_METHOD(FreshImitation, "kernels cause no debug message, miss no barrier and leave no object") {
  EACH_API(target);
  const bool profile = GENERATE(false, true);
  use_every_command(create_device(target), profile);
  CHECK(imitation().dispatches > 0);
  CHECK(imitation().indirect_dispatches > 0);
  CHECK(imitation().debug_messages.empty());
  CHECK(imitation().missing_barriers.empty());
  CHECK(imitation().live_objects == 0);
}

TEST_CASE_METHOD(FreshImitation, "the double does hear the driver's complaints") {
  EACH_API(target);
  imitation().limits[GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT] = 4;  // less than the driver's
  const Device device = create_device(target);
  const Buffer buffer = unwrap(Buffer::create(device, 16));
  expect_error(Kernels(device).launch("scale", array<float>(buffer, {1}, 4), 2.0f), TIC_SYSTEM_ERROR,
               "could not launch a kernel: GL_INVALID_VALUE");
  CHECK_FALSE(imitation().debug_messages.empty());
}

TEST_CASE_METHOD(FreshImitation, "hardware comes before software, and a name or an index overrides that") {
  const std::vector<ImitatedDevice> laptop{
      {"llvmpipe (LLVM 15)"}, {.starts = false}, {"Iris Xe", "Intel"}, {"GeForce", "NVIDIA Corporation"}};
  CHECK(name_of(choose(laptop)) == "GeForce");
  CHECK(imitation().live_objects == 0);
  CHECK(name_of(choose({laptop[0], laptop[2]})) == "Iris Xe");
  CHECK(name_of(choose(laptop, "1")) == "Iris Xe");
  CHECK(unwrap(choose(laptop, "LLVMPIPE")).info().is_software);
  {
    const Device middle = unwrap(choose(laptop, "iris"));
    CHECK_FALSE(middle.info().is_software);
    CHECK(Kernels(middle).call<int>("count") == 1);
  }
  expect_error(choose(laptop, "3"), TIC_NO_DEVICE, "0 'llvmpipe (LLVM 15)', 1 'Iris Xe', 2 'GeForce'");
  CHECK(imitation().live_objects == 0);
}

TEST_CASE_METHOD(FreshImitation, "devices whose driver does not start are not counted") {
  imitation().devices = {{"a"}, {.starts = false}, {"b"}};
  CHECK(unwrap(Device::count("opengl")) == 2);
  expect_error(choose({{.starts = false}}), TIC_NO_DEVICE, "drivers did not start: EGL_BAD_DISPLAY");
}

TEST_CASE_METHOD(FreshImitation, "a driver needs neither a list of devices nor any OpenGL extension") {
  EACH_API(target);
  imitation().lists_devices = imitation().reports_resets = false;
  imitation().extensions = {"GL_none"};
  CHECK(unwrap(Device::count(target)) == 1);
  CHECK(Kernels(create_device(target)).call<int>("bump_cells") == 50000);
}

TEST_CASE_METHOD(FreshImitation, "capabilities and limits are the driver's") {
  imitation().extensions = {"GL_NV_shader_atomic_int64"};
  CHECK(create_device("opengl").capabilities() == Strings{"float64"});
  imitation().extensions.emplace_back("GL_ARB_gpu_shader_int64");
  CHECK(create_device("opengl").capabilities() == Strings{"float64", "int64", "int64_atomics"});
  CHECK(create_device("gles").capabilities().empty());

  imitation().limits = {{GL_MAX_SHADER_STORAGE_BLOCK_SIZE, int64_t{1} << 40},
                        {GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, 9},
                        {GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT, 1}};
  const Device device = create_device("opengl");
  CHECK(device.info().limits->buffer_size == UINT32_MAX);
  CHECK(device.info().limits->buffer_count == 9);
  CHECK(device.info().limits->offset_alignment == 4);
}

TEST_CASE_METHOD(FreshImitation, "under minimum limits a view is bound only at a multiple of 256") {
  EACH_API(target);
  const Device device = unwrap(Device::create({.target = target, .minimum_limits = true}));
  Kernels module(device);
  std::vector<float> values(128, 1);
  const Buffer buffer = unwrap(Buffer::create(device, 512, values.data()));
  expect_ok(module.launch("scale", array<float>(buffer, {64}, 128), 2.0f));
  expect_ok(module.launch("scale", array<float>(buffer, {64}, 256), 3.0f));
  expect_ok(buffer.read(0, values.data(), 512));
  CHECK(std::vector{values[31], values[32], values[64], values[96]} == std::vector<float>{1, 2, 6, 3});
  std::erase(imitation().bound_offsets, 0);
  CHECK(imitation().bound_offsets == std::vector<int64_t>{256});
}

TEST_CASE_METHOD(FreshImitation, "shaders are compiled on first use and shared between instances") {
  const Device device = create_device("opengl");
  Kernels module(device);
  CHECK(imitation().links == 0);
  CHECK(module.call<int>("count") == 1);
  CHECK(imitation().links == 1);
  module.instance = {};
  module.instance = unwrap(Instance::create(device, module.bundle));
  CHECK(module.call<int>("count") == 1);
  CHECK(imitation().links == 1);
}

TEST_CASE_METHOD(FreshImitation, "a shader that does not link is a status with the driver's log") {
  Kernels module(create_device("opengl"));
  imitation().links_fail = true;
  const Status status = module.launch("count");
  expect_error(status, TIC_SYSTEM_ERROR, "could not link the shader for kernels.tk:");
  CHECK_THAT(status.message(), Catch::Contains("Its log:\nerror"));
  imitation().links_fail = false;
  CHECK(module.call<int>("count") == 1);
}

TEST_CASE_METHOD(FreshImitation, "a flush comes after a bounded amount of work") {
  Module module(create_device("opengl"), bundle_path("heavy"));
  check_heavy_launches(module, imitation().flushes);
}

TEST_CASE_METHOD(FreshImitation, "launches and polls do not wait, and a long plan goes out in pieces") {
  Kernels module(create_device("opengl"));
  imitation().fences_stay_busy = true;
  std::vector<float> values(4, 1);
  expect_ok(module.launch("scale", array(values), 2.0f));
  CHECK(imitation().flushes == 1);
  expect_ok(module.launch("relay", 500));
  CHECK_FALSE(unwrap(module.instance.poll()));
  CHECK(imitation().waits == 0);
  CHECK(imitation().flushes > 3);
  CHECK(values[0] == 1);
  imitation().fences_stay_busy = false;
  expect_ok(module.instance.wait());
  CHECK(values[0] == 2);
}

TEST_CASE_METHOD(FreshImitation, "one instance's wait does not keep another from launching") {
  const Device device = create_device("opengl");
  Kernels waiting(device), other(device);
  imitation().fences_stay_busy = true;
  expect_ok(waiting.launch("count"));
  std::future<Status> wait = std::async(std::launch::async, [&] { return waiting.instance.wait(); });
  while (imitation().waits == 0) std::this_thread::yield();
  const Status launched = other.launch("count");
  CHECK(wait.wait_for(std::chrono::seconds(0)) == std::future_status::timeout);
  imitation().fences_stay_busy = false;
  expect_ok(launched);
  expect_ok(wait.get());
}

TEST_CASE_METHOD(FreshImitation, "running out of memory is a status, and the instance goes on") {
  const Device device = create_device("opengl");
  Kernels module(device);
  std::vector<float> values(4, 1);
  SECTION("when allocating") {
    imitation().allocations_fail = true;
    expect_error(Buffer::create(device, 100), TIC_OUT_OF_MEMORY, "allocate 100 bytes: out of device memory");
    expect_error(Instance::create(device, module.bundle), TIC_OUT_OF_MEMORY, "out of device memory");
  }
  SECTION("when dispatching") {
    imitation().dispatches_fail = true;
    expect_error(module.launch("grow_until", 1000), TIC_OUT_OF_MEMORY, "out of device memory");
  }
  expect_error(module.launch("scale", array(values), 2.0f), TIC_OUT_OF_MEMORY, "out of device memory");
  imitation().allocations_fail = imitation().dispatches_fail = false;
  values[0] = 5;
  expect_ok(module.run("scale", array(values), 3.0f));
  CHECK(values[0] == 15);
}

TEST_CASE_METHOD(FreshImitation, "after a reset, every call that needs the device says that it was lost") {
  EACH_API(target);
  {
    const Device device = create_device(target);
    Kernels module(device);
    const Buffer buffer = unwrap(Buffer::create(device, 4));
    imitation().fences_stay_busy = GENERATE(false, true);
    expect_ok(module.launch("count"));
    imitation().was_reset = true;
    expect_error(module.instance.wait(), TIC_DEVICE_LOST, "the device was lost");
    // A driver reports a reset only until it has recovered.
    imitation().was_reset = false;
    int number = 0;
    for (const Status& status : std::initializer_list<Status>{
             module.instance.wait(), module.instance.poll(), module.launch("count"),
             module.instance.read_field(module.field("counter"), &number, 4), buffer.read(0, &number, 4),
             Buffer::create(device, 4), Instance::create(device, module.bundle)}) {
      expect_error(status, TIC_DEVICE_LOST, "the device was lost");
    }
  }
  CHECK(imitation().live_objects == 0);
}

// Making devices, the lifetimes of handles, and threads.
#include <sched.h>

#include <atomic>
#include <thread>

#include "devices/cpu/thread_pool.h"
#include "support.h"

TEST_CASE("the default device is the CPU with its best variant") {
  TicDevice* handle = nullptr;
  expect_ok(tic_device_create(nullptr, &handle));
  const Device device(handle);
  CHECK(device.info().target == std::string("cpu"));
  CHECK(device.info().cpu_variant == cpu_variants().back());
  CHECK(device.info().limits == nullptr);
  CHECK(unwrap(Device::count("cpu")) == 1);
}

TEST_CASE("the variants on offer agree with the compiler's view of this machine") {
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl");
  CHECK(cpu_variants().size() == size_t{1} + avx2 + avx512);
  for (const char* variant : {"sse4.2", "avx2", "avx512"}) {
    CAPTURE(variant);
    const Result<Device> device = Device::create({.cpu_variant = variant});
    if (std::ranges::count(cpu_variants(), variant) == 0) {
      expect_error(device, TIC_NO_DEVICE, "cannot run CPU variant");
      continue;
    }
    expect_ok(device);
    CHECK(device->info().cpu_variant == std::string(variant));
    CHECK(Module(*device, bundle_path("launches")).call<int>("bump_cells") == 5000);
  }
}

TEST_CASE("the default thread count follows the affinity mask") {
  cpu_set_t all, one;
  REQUIRE(sched_getaffinity(0, sizeof all, &all) == 0);
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
  const Result<Device> confined = Device::create();
  REQUIRE(sched_setaffinity(0, sizeof all, &all) == 0);
  CHECK(confined->info().threads == 1);
  CHECK(unwrap(Device::create()).info().threads == static_cast<uint32_t>(CPU_COUNT(&all)));
}

TEST_CASE("wrong device options are told apart from a missing device") {
  expect_error(Device::create("metal"), TIC_INVALID_ARGUMENT,
               "unknown target 'metal'; this runtime has: cpu, c, cuda, opengl, gles, vulkan");
  expect_error(Device::create("hlsl"), TIC_INVALID_ARGUMENT, "target 'hlsl' only exports shaders");
  expect_error(Device::count("metal"), TIC_INVALID_ARGUMENT, "unknown target 'metal'");
  expect_error(Device::create({.cpu_variant = "mmx"}), TIC_INVALID_ARGUMENT, "unknown CPU variant 'mmx'");
  expect_error(Device::create({.threads = 100000}), TIC_INVALID_ARGUMENT, "at most 512 threads");
}

TEST_CASE("a device can be selected by index or by part of its name", "[device][gpu]") {
  auto select = [](const std::string& text) {
    TicDeviceDesc desc = tested_desc();
    desc.select = text.c_str();
    return Device::create(desc);
  };
  const size_t count = unwrap(Device::count(tested_desc().target));
  REQUIRE(count > 0);
  const std::string name = unwrap(select("0")).info().name;
  std::string part = name.substr(1);
  for (char& letter : part) letter = static_cast<char>(std::toupper(letter));
  CHECK(unwrap(select(part)).info().name == name);
  expect_error(select(std::to_string(count)), TIC_NO_DEVICE,
               "device matches '" + std::to_string(count) + "'");
  expect_error(select("abacus"), TIC_NO_DEVICE, name);
}

TEST_CASE("descriptors from a newer header work unless they use the newer members") {
  struct {
    TicDeviceDesc desc;
    uint64_t newer;
  } grown{};
  TicDevice* device = nullptr;
  expect_error(tic_device_create(&grown.desc, &device), TIC_INVALID_ARGUMENT, "struct_size is 0");
  grown.desc.struct_size = sizeof grown;
  expect_ok(tic_device_create(&grown.desc, &device));
  tic_device_destroy(device);
  grown.newer = 1;
  expect_error(tic_device_create(&grown.desc, &device), TIC_UNSUPPORTED, "newer than this runtime");
  CHECK(device == nullptr);
}

TEST_CASE("a shorter descriptor is taken only at the size that a release gave it") {
  const Bundle bundle = unwrap(Bundle::load(bundle_path("answer")));
  auto create = [&](size_t size) {
    const TicInstanceDesc desc{.struct_size = size, .setting_count = 1};
    TicInstance* made = nullptr;
    const Status status = tic_instance_create(device_for("cpu").get(), bundle.get(), &desc, &made);
    tic_instance_destroy(made);
    return status;
  };
  expect_ok(create(offsetof(TicInstanceDesc, settings)));
  for (const size_t size : {offsetof(TicInstanceDesc, trace), offsetof(TicInstanceDesc, setting_count)})
    expect_error(create(size), TIC_INVALID_ARGUMENT, "set it to sizeof(TicInstanceDesc)");
}

TEST_CASE("null handles and pointers are statuses") {
  Module module(device_for("cpu"), bundle_path("launches"));
  Instance none;
  int number = 0;
  TicBundle* bundle = nullptr;
  expect_error(tic_bundle_load(nullptr, &bundle), TIC_INVALID_ARGUMENT, "'path' is null");
  expect_error(tic_device_count("cpu", nullptr), TIC_INVALID_ARGUMENT, "'count' is null");
  expect_error(tic_device_create(nullptr, nullptr), TIC_INVALID_ARGUMENT, "'device' is null");
  expect_error(Instance::create(Device(), module.bundle), TIC_INVALID_ARGUMENT, "'device' is null");
  expect_error(Instance::create(device_for("cpu"), Bundle()), TIC_INVALID_ARGUMENT, "'bundle' is null");
  expect_error(Bundle().find_kernel("add"), TIC_INVALID_ARGUMENT, "'bundle' is null");
  expect_error(Buffer().read(0, &number, 4), TIC_INVALID_ARGUMENT, "'buffer' is null");
  expect_error(none.launch(module.kernel("nothing")), TIC_INVALID_ARGUMENT, "'instance' is null");
  expect_error(none.wait(), TIC_INVALID_ARGUMENT, "'instance' is null");
  expect_error(none.poll(), TIC_INVALID_ARGUMENT, "'instance' is null");
  expect_error(module.instance.launch(nullptr), TIC_INVALID_ARGUMENT, "'kernel' is null");
  expect_error(module.instance.read_field(nullptr, &number, 4), TIC_INVALID_ARGUMENT, "'field' is null");
  expect_error(module.instance.write_field(module.field("counter"), nullptr, 4), TIC_INVALID_ARGUMENT,
               "'data' is null");
}

TEST_CASE("an instance outlives the handles that it was made from", "[device]") {
  Device device = unwrap(Device::create(tested_desc()));
  Buffer buffer = unwrap(Buffer::create(device, 16));
  Module module(device, bundle_path("launches"));
  const TicKernel *bump = module.kernel("bump_cells"), *scale = module.kernel("scale");
  device = {};
  module.bundle = {};
  expect_ok(module.instance.launch(scale, array<float>(buffer, {4}), 2.0f));
  buffer = {};
  CHECK(unwrap(module.instance.call<int>(bump)) == 5000);
  // Left in flight for the destructor.
  expect_ok(module.instance.launch(bump));
}

TEST_CASE("instances on one device run from different threads", "[device]") {
  TicDeviceDesc desc = tested_desc();
  desc.threads = 3;
  const Device device = unwrap(Device::create(desc));
  const Bundle bundle = unwrap(Bundle::load(bundle_path("launches")));
  const TicKernel* bump = unwrap(bundle.find_kernel("bump_cells"));
  const TicKernel* scale = unwrap(bundle.find_kernel("scale"));
  constexpr int rounds = 30, thread_count = 4;
  // Catch2's assertions are for the main thread only.
  std::atomic<int> right = 0;
  auto work = [&] {
    Result<Instance> instance = Instance::create(device, bundle);
    std::vector<float> values(100000, 1);
    const Result<Buffer> buffer = Buffer::create(device, values.size() * sizeof(float), values.data());
    for (int round = 1; round <= rounds; ++round) {
      const bool ran = instance->launch(scale, array<float>(*buffer, {100000}), 2.0f) &&
                       buffer->read(0, values.data(), buffer->size());
      const bool doubled = std::ranges::count(values, static_cast<float>(1 << round)) == 100000;
      right += ran && doubled && *instance->call<int>(bump) == round * 5000;
    }
  };
  std::vector<std::jthread> threads(thread_count);
  for (std::jthread& thread : threads) thread = std::jthread(work);
  threads.clear();
  CHECK(right == rounds * thread_count);
}

TEST_CASE("the pool runs each chunk once, whatever the threads and callers") {
  const uint32_t threads = GENERATE(1, 2, 3, 16);
  CAPTURE(threads);
  tic::rt::cpu::ThreadPool pool(threads);
  std::atomic<int> wrong = 0;
  auto call = [&] {
    for (int round = 0; round < 2000; ++round) {
      std::vector<int> runs(1 + round * 37 % 512);
      pool.run([](void* data, int32_t chunk) { ++static_cast<int*>(data)[chunk]; }, runs.data(),
               static_cast<int32_t>(runs.size()));
      wrong += std::ranges::count(runs, 1) != std::ssize(runs);
    }
  };
  {
    const std::jthread second(call);
    call();
  }
  CHECK(wrong == 0);
}

TEST_CASE("sleeping workers wake, and steal from a thread that is held up") {
  constexpr int chunks = 64;
  tic::rt::cpu::ThreadPool pool(2);
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  struct Progress {
    std::atomic<int> others_done = 0;
    int seen_by_first = 0;
  } progress;
  auto task = [](void* data, int32_t chunk) {
    auto& progress = *static_cast<Progress*>(data);
    if (chunk > 0) return void(++progress.others_done);
    for (int waited = 0; waited < 10000 && progress.others_done < chunks - 1; ++waited) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    progress.seen_by_first = progress.others_done;
  };
  pool.run(task, &progress, chunks);
  CHECK(progress.seen_by_first == chunks - 1);
}

TEST_CASE("idle workers sleep") {
  tic::rt::cpu::ThreadPool pool(2);
  pool.run([](void*, int32_t) {}, nullptr, 2);
  const std::clock_t start = std::clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  CHECK(std::clock() - start < CLOCKS_PER_SEC / 50);
}

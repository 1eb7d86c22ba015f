// Fails the runtime's n-th allocation, for every n. Each call must then give a status and lose nothing.
#include <dlfcn.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>

#include "support.h"

namespace {

std::atomic<bool> is_armed{false}, stays_scarce{false}, has_failed{false};
std::atomic<int64_t> allocations_left{0};

// Drivers do not survive a failure. They share the C++ library, so that fails only where there is no driver.
bool may_fail(void* caller) {
  static const bool has_driver = std::string_view(tested_desc().target) != "cpu";
  auto library_of = [](void* address) {
    dl_find_object found{};
    _dl_find_object(address, &found);
    return found.dlfo_link_map;
  };
  return !has_driver || library_of(caller) == library_of(reinterpret_cast<void*>(&tic_launch));
}

void* allocate(size_t size, size_t alignment, void* caller) {
  if (is_armed && may_fail(caller)) {
    const int64_t left = allocations_left--;
    if (left == 0 || (left < 0 && stays_scarce)) {
      has_failed = true;
      throw std::bad_alloc();
    }
  }
  void* memory = nullptr;
  return posix_memalign(&memory, std::max(alignment, sizeof memory), size) == 0 ? memory
                                                                                : throw std::bad_alloc();
}

// Repeats `call`, which must not allocate for itself, with one more allocation each time until none fails.
// `check` is told whether the call succeeded.
void starve(bool for_good, const std::function<TicStatus()>& call, const std::function<void(bool)>& check) {
  stays_scarce = for_good;
  for (int64_t allowed = 0;; ++allowed) {
    CAPTURE(allowed, for_good);
    allocations_left = allowed;
    has_failed = false;
    is_armed = true;
    const TicStatus status = call();
    is_armed = false;
    if (status != TIC_OK) expect_error(status, TIC_OUT_OF_MEMORY, "memory");
    check(status == TIC_OK);
    if (has_failed) continue;
    REQUIRE(status == TIC_OK);
    REQUIRE(allowed > 0);
    return;
  }
}

struct Scarce : Module {
  Scarce() : Module("scarce", {.seed = 5}) {}

  void set(int value) { REQUIRE(call<int>("set", value, array(out)) == value + 1); }
  void expect_value(int value) {
    REQUIRE(read<int>("pairs") == std::vector{0, value, 1, value, 2, value});
    REQUIRE(read<int>("large")[2] == value);
    REQUIRE(read<int>("tiled") == std::vector{value, value, value, 0});
    REQUIRE(read<int>("marks") == std::vector{value, value, value, 0, 0, 0, 0, 0});
  }
  auto file_count() const { return std::distance(std::filesystem::directory_iterator(scratch.path()), {}); }

  std::vector<int> out = std::vector<int>(3);
  ScratchBundle scratch{"scarce"};
  const std::string state = scratch.path() + "/state";
};

}  // namespace

// NOLINTBEGIN(misc-new-delete-overloads)
void* operator new(size_t size) { return allocate(size, alignof(max_align_t), __builtin_return_address(0)); }
void* operator new[](size_t size) {
  return allocate(size, alignof(max_align_t), __builtin_return_address(0));
}
void* operator new(size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<size_t>(alignment), __builtin_return_address(0));
}
// NOLINTEND(misc-new-delete-overloads)

TEST_CASE("a load without memory gives no bundle", "[cpu]") {
  const std::string path = bundle_path("small_scarce");
  const TicBundleDesc desc{.struct_size = sizeof desc, .path = path.c_str()};
  TicBundle* made = nullptr;
  starve(
      true, [&] { return tic_bundle_load(&desc, &made); },
      [&](bool succeeded) { REQUIRE(static_cast<bool>(Bundle(made)) == succeeded); });
}

TEST_CASE("a device without memory is not made") {
  TicDeviceDesc desc = tested_desc();
  desc.struct_size = sizeof desc;
  desc.threads = tested_target() == "cpu" ? 3 : 0;
  TicDevice* made = nullptr;
  starve(
      true, [&] { return tic_device_create(&desc, &made); },
      [&](bool succeeded) { REQUIRE(static_cast<bool>(Device(made)) == succeeded); });
}

TEST_CASE("an instance without memory is not made, and its device goes on") {
  const Device& device = tested_device();
  auto load = [] { return unwrap(Bundle::load(bundle_path("scarce"))); };
  // A new one each time, because the device keeps a bundle's code.
  Bundle bundle = load();
  TicInstance* made = nullptr;
  starve(
      GENERATE(false, true), [&] { return tic_instance_create(device.get(), bundle.get(), nullptr, &made); },
      [&](bool succeeded) {
        REQUIRE(static_cast<bool>(Instance(made)) == succeeded);
        expect_ok(Instance::create(device, bundle));
        bundle = load();
      });
  Scarce().set(1);
}

TEST_CASE_METHOD(Scarce, "a launch without memory leaves an instance that works") {
  const TicKernel* kernel = this->kernel("set");
  const int two = 2;
  const TicArgument arguments[] = {value(two), array(out)};
  // A new one each time, because an instance keeps what its first launch allocates.
  auto renew = [&] {
    instance = unwrap(Instance::create(tested_device(), bundle, {.print = [](void*, const char*) {}}));
  };
  renew();
  starve(
      GENERATE(false, true),
      [&] {
        const TicStatus status = tic_launch(instance.get(), kernel, arguments, 2);
        return status != TIC_OK ? status : tic_wait(instance.get());
      },
      [&](bool succeeded) {
        if (succeeded) expect_value(2);
        expect_ok(instance.wait());
        set(3);
        REQUIRE(out == std::vector{3, 3, 3});
        expect_value(3);
        renew();
      });
}

TEST_CASE_METHOD(Scarce, "a save without memory keeps the old file") {
  set(1);
  expect_ok(instance.save(state));
  const std::string old = scratch.read("state");
  const auto files = file_count();
  set(2);
  starve(
      GENERATE(false, true), [&] { return tic_instance_save(instance.get(), state.c_str()); },
      [&](bool succeeded) {
        REQUIRE((scratch.read("state") == old) != succeeded);
        REQUIRE(file_count() == files);
      });
  expect_value(2);
}

TEST_CASE_METHOD(Scarce, "a load of a state without memory keeps the old values") {
  set(1);
  expect_ok(instance.save(state));
  set(2);
  starve(
      GENERATE(false, true), [&] { return tic_instance_load(instance.get(), state.c_str()); },
      [&](bool succeeded) { expect_value(succeeded ? 1 : 2); });
}

TEST_CASE_METHOD(Scarce, "a reload without memory keeps the values") {
  set(4);
  starve(
      true, [&] { return tic_instance_reload(instance.get(), bundle.get()); },
      [&](bool) { expect_value(4); });
}

TEST_CASE_METHOD(Scarce, "a snapshot without memory is not made, and a later one is whole") {
  set(1);
  TicSnapshot* made = nullptr;
  starve(
      GENERATE(false, true), [&] { return tic_snapshot_create(instance.get(), &made); },
      [&](bool succeeded) {
        const Snapshot snapshot(made);
        REQUIRE(static_cast<bool>(snapshot) == succeeded);
        expect_value(1);
        set(2);
        succeeded ? expect_ok(instance.restore(snapshot)) : set(1);
        expect_value(1);
      });
}

TEST_CASE("a resize without memory, by a call or by a state, leaves the instance as it was") {
  Module module("settings");
  const ScratchBundle scratch("scarce");
  const std::string state = scratch.path() + "/state";
  const TicSettingValue narrow[] = {setting("width", 2), setting("gain", 4)};
  const auto restart = [&](int width, float gain) {
    expect_ok(module.instance.resize({setting("width", width), setting("gain", gain)}));
    expect_ok(module.run("fill"));
  };
  restart(2, 4);
  expect_ok(module.instance.save(state));
  restart(4, 1);
  const bool loads = GENERATE(false, true);
  starve(
      true,
      [&] {
        return loads ? tic_instance_load(module.instance.get(), state.c_str())
                     : tic_instance_resize(module.instance.get(), narrow, 2);
      },
      [&](bool succeeded) {
        REQUIRE(module.instance.fields()[0]->shape[1] == (succeeded ? 2 : 4));
        REQUIRE(module.call<int>("grid_sum") == (succeeded ? 609 : 1230));
        REQUIRE(module.call<float>("scaled", 1.0f) == (succeeded ? 4 : 1));
        if (succeeded) restart(4, 1);
      });
}

TEST_CASE_METHOD(Scarce, "a save to a full disk keeps the old file", "[cpu]") {
  expect_ok(instance.save(state));
  const std::string old = scratch.read("state");
  const auto files = file_count();
  set(1);
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{old.size() / 2, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  const Status status = instance.save(state);
  setrlimit(RLIMIT_FSIZE, &usual);
  expect_error(status, TIC_SYSTEM_ERROR, "cannot write '" + state + "': File too large");
  CHECK(scratch.read("state") == old);
  CHECK(file_count() == files);
}

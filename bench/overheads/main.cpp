// What the runtime itself costs an engine. docs/performance.md gives the method.
#include <fluid.h>
#include <tic/vulkan.h>
#include <tiny.h>

#include <atomic>
#include <bit>

#include "compute_shader.h"
#include "devices/cpu/thread_pool.h"
#include "time_workload.h"

namespace {

namespace rt = tic::runtime;
using tic::bench::value_of;
using Clock = std::chrono::steady_clock;

constexpr int rounds = 201;

double nanoseconds_each(int count, const auto& action) {
  const auto began = Clock::now();
  for (int i = 0; i < count; ++i) action();
  return std::chrono::duration<double, std::nano>(Clock::now() - began).count() / count;
}

// Takes turns, so that both see the same noise. Gives their medians.
std::pair<double, double> compare(const auto& first, const auto& second) {
  std::vector<double> firsts(rounds), seconds(rounds);
  for (int round = 0; round < rounds; ++round) {
    firsts[round] = first();
    seconds[round] = second();
  }
  std::ranges::sort(firsts);
  std::ranges::sort(seconds);
  return {firsts[rounds / 2], seconds[rounds / 2]};
}

bool report(const char* what, double figure, double limit, const char* unit) {
  std::printf("%-44s %8.2f %s (at most %g)%s\n", what, figure, unit, limit,
              figure <= limit ? "" : "  MISSED");
  return figure <= limit;
}

bool time_loading(const rt::Device& device) {
  auto load = [&] {
    return nanoseconds_each(
               1, [&] { value_of(fluid::Instance::create(device, value_of(fluid::load_bundle()))); }) /
           1e6;
  };
  const bool first = report("load and instantiate the MPM example, cold", load(), 1, "ms");
  return report("the same, median", compare(load, load).first, 1, "ms") && first;
}

[[gnu::noinline]] void empty_function() { asm volatile(""); }

bool time_launching(const rt::Device& device) {
  const rt::Bundle bundle = value_of(tiny::load_bundle());
  auto instance = value_of(tiny::Instance::create(device, bundle));
  const TicKernel* kernel = value_of(bundle.find_kernel("nothing"));
  void (*volatile function)() = empty_function;
  auto calls = [&] { return nanoseconds_each(100'000, [&] { function(); }); };
  const auto [plain, call] = compare(
      [&] { return nanoseconds_each(10'000, [&] { tic::bench::require(instance.launch(kernel)); }); }, calls);
  const auto [typed, again] = compare(
      [&] { return nanoseconds_each(10'000, [&] { tic::bench::require(tiny::nothing(instance)); }); }, calls);
  std::printf("an indirect call %.2f ns, a launch %.1f ns, through the header %.1f ns\n", call, plain, typed);
  const bool first = report("launch an empty CPU kernel", plain / call, 20, "calls");
  return report("the same, through the header", typed / again, 20, "calls") && first;
}

// Each chunk waits for the other to start, so the caller cannot run both.
bool time_sharing() {
  if (tic::rt::system::usable_cores() < 2) return std::puts("one core: sharing a loop is not measured") >= 0;
  tic::rt::cpu::ThreadPool pool(2);
  auto meet = [](void* counter, int32_t) {
    auto& arrived = *static_cast<std::atomic<int>*>(counter);
    ++arrived;
    while (arrived < 2) {
    }
  };
  auto loops = [&] {
    return nanoseconds_each(200,
                            [&] {
                              alignas(128) std::atomic<int> arrived = 0;
                              pool.run(meet, &arrived, 2);
                            }) /
           1e3;
  };
  return report("start and join a loop on two threads", compare(loops, loops).first, 1.5, "us");
}

double resident_kibibytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmRSS:";) continue;
  double size = 0;
  status >> size;
  return size;
}

bool measure_growth(const char* what, const auto& thousand_launches) {
  for (int i = 0; i < 10; ++i) thousand_launches();
  const double before = resident_kibibytes();
  for (int i = 0; i < 1000; ++i) thousand_launches();
  return report(what, resident_kibibytes() - before, 256, "KiB");
}

bool time_recording() {
  constexpr int launches = 1000;
  Gpu gpu;
  const TicVulkanDeviceDesc desc{sizeof desc, gpu.instance, gpu.physical_device,
                                 gpu.device,  gpu.queue,    gpu.queue_family};
  TicDevice* adopted = nullptr;
  tic::bench::require(tic_vulkan_device_adopt(&desc, &adopted));
  auto instance = value_of(tiny::Instance::create(rt::Device(adopted), value_of(tiny::load_bundle())));
  const auto cells = std::bit_cast<VkBuffer>(value_of(tiny::cells.storage(instance))->buffer);
  const ComputeShader shader(gpu, TIC_TINY_BUNDLE "/vulkan/0.spv", {cells}, sizeof(float));

  VkCommandBuffer commands = gpu.make_commands();
  auto in_commands = [&](const auto& record) {
    Gpu::begin(commands);
    const double time = nanoseconds_each(1, record) / launches;
    require(vkEndCommandBuffer(commands));
    return time;
  };
  uint64_t frame = 0;
  auto through_tic = [&] {
    const double time = in_commands([&] {
      tic::bench::require(tic_vulkan_begin(instance.get(), commands, ++frame));
      for (int i = 0; i < launches; ++i) tic::bench::require(tiny::one_loop(instance, 1));
      tic::bench::require(tic_vulkan_end(instance.get()));
    });
    // Not timed: to be sure that the frame was dropped, this waits for the queue.
    tic::bench::require(tic_vulkan_retire(instance.get(), frame));
    return time;
  };
  auto by_hand = [&] {
    return in_commands([&] {
      const float by = 1;
      for (int i = 0; i < launches; ++i) {
        Gpu::barrier(commands);
        shader.bind(commands, &by);
        vkCmdDispatch(commands, 8, 1, 1);
      }
    });
  };
  const auto [ours, raw] = compare(through_tic, by_hand);
  std::printf("recording: %.0f ns through tic, %.0f ns by hand\n", ours, raw);
  const bool is_fast = report("record a kernel of one loop", ours / raw, 1.5, "x raw");
  return measure_growth("growth over a million recorded launches", through_tic) && is_fast;
}

}  // namespace

int main() {
  const rt::Device device = value_of(rt::Device::create("cpu"));
  bool met = time_loading(device);
  met &= time_launching(device);
  met &= time_sharing();
  auto instance = value_of(tiny::Instance::create(device, value_of(tiny::load_bundle())));
  met &= measure_growth("growth over a million CPU launches", [&] {
    nanoseconds_each(1000, [&] { tic::bench::require(tiny::one_loop(instance, 1)); });
  });
  met &= time_recording();
  return met ? EXIT_SUCCESS : EXIT_FAILURE;
}

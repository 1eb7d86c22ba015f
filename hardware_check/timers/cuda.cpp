// By a pair of events.
#include <tic/cuda.h>

#include <array>
#include <vector>

#include "cli/data/bundle.h"
#include "devices/cuda/context.h"
#include "devices/device_choice.h"
#include "hardware_check/timers/timer.h"

namespace tic::hardware_check {
namespace {

using rt::cuda::Context;

int find_device(const rt::cuda::Driver& driver, const char* select) {
  std::vector<int> handles(driver.device_count);
  std::vector<rt::DeviceCandidate> candidates;
  for (int i = 0; i < driver.device_count; ++i) {
    std::array<char, 256> name{};
    driver.check(driver.cuDeviceGet(&handles[i], i), "list its devices");
    driver.check(driver.cuDeviceGetName(name.data(), name.size(), handles[i]), "name a device");
    candidates.push_back({name.data()});
  }
  return handles[rt::choose_device(candidates, "CUDA", select)];
}

class CudaTimer : public Timer {
 public:
  CudaTimer(const rt::cuda::Driver& driver, const char* select)
      : context(driver, find_device(driver, select)), scope(context) {
    for (CUevent_st*& event : events) context.check(context.cuEventCreate(&event, 0), "create an event");
    const TicCudaDeviceDesc desc{.struct_size = sizeof desc, .stream = context.stream()};
    TicDevice* handle = nullptr;
    cli::require(tic_cuda_device_adopt(&desc, &handle));
    adopted = runtime::Device(handle);
  }
  ~CudaTimer() override {
    for (CUevent_st* event : events) context.cuEventDestroy_v2(event);
  }

  const runtime::Device& device() const override { return adopted; }

  double time_ms(runtime::Instance& instance, const TicKernel* kernel) override {
    context.check(context.cuEventRecord(events[0], context.stream()), "record an event");
    cli::require(instance.launch(kernel));
    context.check(context.cuEventRecord(events[1], context.stream()), "record an event");
    context.drain();
    cli::require(instance.wait());
    float elapsed = 0;
    context.check(context.cuEventElapsedTime(&elapsed, events[0], events[1]),
                  "read the time between two events");
    return elapsed;
  }

 private:
  Context context;
  Context::Scope scope;
  std::array<CUevent_st*, 2> events{};
  runtime::Device adopted;
};

}  // namespace

std::unique_ptr<Timer> make_cuda_timer(const char* select) {
  return std::make_unique<CudaTimer>(rt::cuda::open_driver(), select);
}

}  // namespace tic::hardware_check

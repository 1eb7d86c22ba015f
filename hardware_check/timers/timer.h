// Times launches by the device's own clock, which leaves out the host's share and the round trip.
#pragma once

#include <memory>
#include <string>
#include <tic/runtime.hpp>

namespace tic::hardware_check {

// Owns a queue, and a device that tic has adopted on it.
class Timer {
 public:
  virtual ~Timer() = default;

  virtual const runtime::Device& device() const = 0;
  // Launches a kernel without arguments on an instance of that device, and waits.
  virtual double time_ms(runtime::Instance& instance, const TicKernel* kernel) = 0;
};

// `select` is TicDeviceDesc::select. These use the runtime's own loaders, and so may throw rt::Error.
std::unique_ptr<Timer> make_cuda_timer(const char* select);
std::unique_ptr<Timer> make_opengl_timer(const char* select);
// Null if the device has no timestamps.
std::unique_ptr<Timer> make_vulkan_timer(const char* select, const runtime::Bundle& bundle);

}  // namespace tic::hardware_check

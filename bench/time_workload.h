// Times a workload's bundle exactly as peers/harness.h times a peer: the checksum after 10 steps, then the
// median of the next 100 steps, or of as many as fit in the time limit. Each step is launched and waited for.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <span>
#include <stdexcept>
#include <tic/runtime.hpp>
#include <utility>
#include <vector>

namespace tic::bench {

struct Timing {
  double checksum = 0;
  double step_ms = 0;
};

inline void require(const runtime::Status& status) {
  if (!status) throw std::runtime_error(status.message());
}

template <class T>
T value_of(runtime::Result<T> result) {
  require(result);
  return *std::move(result);
}

// Launches a kernel, waits for it, and gives the milliseconds that it took.
using LaunchTimer = std::function<double(runtime::Instance&, const TicKernel*)>;

inline double time_with(runtime::Instance& instance, const TicKernel* kernel,
                        std::span<const TicArgument> arguments) {
  using Clock = std::chrono::steady_clock;
  const auto began = Clock::now();
  require(instance.launch_list(kernel, arguments.data(), arguments.size()));
  require(instance.wait());
  return std::chrono::duration<double, std::milli>(Clock::now() - began).count();
}

inline double time_on_host(runtime::Instance& instance, const TicKernel* kernel) {
  return time_with(instance, kernel, {});
}

inline Timing time_workload(const runtime::Device& device, const runtime::Bundle& bundle,
                            double time_limit_ms, const LaunchTimer& timer = time_on_host) {
  constexpr int untimed_steps = 10;
  constexpr size_t most_timed_steps = 100;
  auto instance = value_of(runtime::Instance::create(device, bundle));

  const TicKernel* step = value_of(bundle.find_kernel("step"));
  time_on_host(instance, value_of(bundle.find_kernel("init")));
  for (int i = 0; i < untimed_steps; ++i) timer(instance, step);
  const double checksum = value_of(instance.call<double>(value_of(bundle.find_kernel("checksum"))));

  std::vector<double> times_ms;
  double total_ms = 0;
  do {
    times_ms.push_back(timer(instance, step));
    total_ms += times_ms.back();
  } while (times_ms.size() < most_timed_steps && total_ms < time_limit_ms);
  std::ranges::sort(times_ms);
  return {checksum, times_ms[times_ms.size() / 2]};
}

}  // namespace tic::bench

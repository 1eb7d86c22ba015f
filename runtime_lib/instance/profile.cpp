#include "instance/profile.h"

namespace tic::rt {

using Seconds = std::chrono::duration<double>;

void Timing::add_since(Clock::time_point start) { add(start, Seconds(Clock::now() - start).count()); }

void Timing::add(Clock::time_point start, double seconds) {
  TicProfileEntry run = entry;
  run.count = 1;
  run.seconds = seconds;
  entry.count += run.count;
  entry.seconds += run.seconds;
  if (trace) trace(trace_user, &run, Seconds(start.time_since_epoch()).count());
}

Profile::Profile(const Bundle& bundle, std::span<const KernelCode* const> codes, const TicInstanceDesc& desc)
    : kernels_(bundle.kernel_count) {
  for (size_t i = 0; i < kernels_.size(); ++i) {
    const Kernel& kernel = bundle.kernel(i);
    auto timing = [&](TicProfileKind kind, const char* file, uint32_t line) {
      return Timing{{&kernel, kind, line, file}, desc.trace, desc.trace_user};
    };
    kernels_[i].whole = timing(TIC_PROFILE_KERNEL, kernel.file, kernel.line);
    if (!codes[i]) continue;
    for (const Site& site : codes[i]->sites)
      kernels_[i].sites.push_back(timing(site.parallel ? TIC_PROFILE_PARALLEL_LOOP : TIC_PROFILE_SERIAL_TASK,
                                         site.file.c_str(), site.line));
  }
}

void Profile::carry_on_from(const Profile& old) {
  const auto carry = [](const Timing& from, Timing& to) {
    to.entry.count = from.entry.count;
    to.entry.seconds = from.entry.seconds;
  };
  for (size_t i = 0; i < kernels_.size(); ++i) {
    carry(old.kernels_[i].whole, kernels_[i].whole);
    for (size_t site = 0; site < kernels_[i].sites.size(); ++site)
      carry(old.kernels_[i].sites[site], kernels_[i].sites[site]);
  }
}

std::span<const TicProfileEntry* const> Profile::entries() {
  pointers_.clear();
  auto add = [&](const Timing& timing) {
    if (timing.entry.count > 0) pointers_.push_back(&timing.entry);
  };
  for (const KernelTimings& kernel : kernels_) {
    add(kernel.whole);
    for (const Timing& site : kernel.sites) add(site);
  }
  return pointers_;
}

}  // namespace tic::rt

#include "profile.h"

namespace tic::rt {

void Timing::add_since(Clock::time_point start) {
  using Seconds = std::chrono::duration<double>;
  TicProfileEntry run = entry;
  run.count = 1;
  run.seconds = Seconds(Clock::now() - start).count();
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
    for (const Site& site : codes[i]->sites)
      kernels_[i].sites.push_back(timing(site.parallel ? TIC_PROFILE_PARALLEL_LOOP : TIC_PROFILE_SERIAL_TASK,
                                         site.file.c_str(), site.line));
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

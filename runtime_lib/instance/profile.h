// Time and count for each kernel of an instance, and for each of its loops or tasks.
#pragma once

#include "devices/device.h"

namespace tic::rt {

class Profile {
 public:
  struct KernelTimings {
    Timing whole;
    std::vector<Timing> sites;
  };

  Profile(const Bundle& bundle, std::span<const KernelCode* const> codes, const TicInstanceDesc& desc);

  KernelTimings& of(const Kernel& kernel) { return kernels_[kernel.index]; }
  // Valid until the next call.
  // `old` is of the same kernels on the same device.
  void carry_on_from(const Profile& old);
  std::span<const TicProfileEntry* const> entries();

 private:
  std::vector<KernelTimings> kernels_;
  std::vector<const TicProfileEntry*> pointers_;
};

}  // namespace tic::rt

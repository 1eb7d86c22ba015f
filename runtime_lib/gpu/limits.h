// For TicDeviceDesc::minimum_limits.
#pragma once

#include <tic/runtime.h>

#include <algorithm>

namespace tic::rt::gpu {

// A driver that does not conform may offer even less than `minimum`.
inline TicLimits lowered(const TicLimits& limits, const TicLimits& minimum) {
  return {.buffer_size = std::min(limits.buffer_size, minimum.buffer_size),
          .buffer_count = std::min(limits.buffer_count, minimum.buffer_count),
          .offset_alignment = std::max(limits.offset_alignment, minimum.offset_alignment),
          .group_size = std::min(limits.group_size, minimum.group_size),
          .group_count = std::min(limits.group_count, minimum.group_count),
          .push_size = std::min(limits.push_size, minimum.push_size)};
}

}  // namespace tic::rt::gpu

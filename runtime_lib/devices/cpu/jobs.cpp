#include "devices/cpu/jobs.h"

#include "system/float_mode.h"
#include "system/stack.h"

namespace tic::rt::cpu {

void Jobs::run_one(void* jobs, int32_t chunk) noexcept {
  auto& self = *static_cast<Jobs*>(jobs);
  const system::StandardFloatMode mode;
  try {
    system::run_on_spare_stack([&] { self.task_(self.captures_, chunk); });
  } catch (...) {
    self.is_left_[chunk] = true;
  }
}

void Jobs::run_the_rest() {
  for (int32_t chunk = 0; chunk < chunks_; ++chunk) {
    if (is_left_[chunk]) task_(captures_, chunk);
  }
}

}  // namespace tic::rt::cpu

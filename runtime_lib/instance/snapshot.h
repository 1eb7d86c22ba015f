// An instance's state as it lies in its buffers, in other memory of the same device.
#pragma once

#include "instance/instance.h"

struct TicSnapshot {
  const std::shared_ptr<tic::rt::Device>& device() const { return buffers.front().copy.device; }
  // After a failure to allocate, it still holds what it did.
  void take(tic::rt::Instance& instance);
  // Gives the instance that carries on, if the fields have had to move.
  std::unique_ptr<tic::rt::Instance> restore(tic::rt::Instance& instance) const;

  std::shared_ptr<const tic::rt::Bundle> bundle;  // with the shapes that the buffers are laid out for
  tic::rt::Settings settings;
  std::vector<tic::rt::SavedBuffer> buffers;
};

// The host's copy of the control words. Each launch ends by refreshing it, so that a wait or a poll needs no
// further trip to the device. For use inside Backend::enter.
#pragma once

#include "gpu/storage.h"

namespace tic::rt::gpu {

// Of the fault record, or 0 if no kernel can leave one.
size_t possible_fault_size(const Bundle& bundle, const Control& control);

class ControlMirror {
 public:
  ControlMirror(Transfers& transfers, const Bundle& bundle, const Control& control);

  // Valid after fetch(). The instance may change the words.
  ControlView view();
  // Each copy costs about as much as a small task, so words that the launch cannot change are left out.
  void refresh(Encoder& encoder, const Storage& storage, bool with_result);
  // Once the launches have ended.
  void fetch();
  // Waits for the device.
  uint32_t read_back(Encoder& encoder, const Range& word);

 private:
  const Control& control_;
  size_t fault_size_, result_offset_;
  std::unique_ptr<Buffer> buffer_;
  std::vector<std::byte> fetched_;  // empty if the buffer is mapped
  bool is_newer_ = false;           // than `fetched_`
};

}  // namespace tic::rt::gpu

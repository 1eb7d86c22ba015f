// The rules for launches that go into a caller's command buffers, and the output that they leave.
#pragma once

#include <optional>

#include "devices/device.h"

namespace tic::rt {

// Fails unless the launch can run later, without the host. `verb` is "recorded" or "captured".
void require_deferrable(const Launch& launch, const char* verb);
[[noreturn]] void fail_replaced_result(const TicKernel& kernel);

class Recording final : private OutputReader {
 public:
  Recording(Recorder& recorder, const Bundle& bundle, const Target& target, const TicInstanceDesc& desc)
      : recorder_(recorder), bundle_(bundle), target_(target), desc_(desc), results_(bundle.kernel_count) {}

  bool is_open() const { return is_open_; }
  void begin(void* commands, uint64_t frame);
  void record(const Launch& launch, uint64_t ticket);
  void end();
  void retire(uint64_t frame);
  void report_with_next_frame(std::string fault) {
    if (!fault_) fault_ = std::move(fault);
  }
  void require_all_retired() const;
  // Retires every frame, or gives false if one has not run even now.
  bool retire_all();
  uint64_t latest_frame() const { return frame_; }

  // The ticket 0 stands for the kernel's launch in the latest frame retired.
  void read_result(const Kernel& kernel, uint64_t ticket, void* data) const;
  // The kernel has been launched in the plain way, so its recorded results are no longer its latest.
  void outdate_results(const Kernel& kernel, uint64_t ticket) { results_[kernel.index].launched = ticket; }

 private:
  // Of one kernel.
  struct Result {
    uint64_t retired = 0, recorded = 0, launched = 0;  // the latest ticket of each kind
    std::vector<std::byte> bytes;                      // of the retired one; empty if that never ran
  };

  void take_result(const Kernel& kernel, uint64_t ticket, const std::byte* result) override;
  void take_log(const std::byte* log) override;
  void take_fault(const std::byte* fault) override;

  Recorder& recorder_;
  const Bundle& bundle_;
  const Target& target_;
  const TicInstanceDesc& desc_;
  bool is_open_ = false;
  uint64_t frame_ = 0;
  uint64_t first_open_ticket_ = UINT64_MAX;  // of the open recording
  std::vector<Result> results_;              // by kernel
  std::optional<std::string> fault_;
};

}  // namespace tic::rt

// The half of an instance that is the same on every device: validation, results, faults and printing.
#pragma once

#include <optional>

#include "arguments.h"
#include "cells/cells.h"
#include "device.h"
#include "host_writes.h"
#include "packed_arrays.h"
#include "profile.h"
#include "recording.h"

namespace tic::rt {

struct RandomState {
  uint64_t seed = 0;
  uint32_t counter = 0;
};

class Instance {
 public:
  Instance(std::shared_ptr<Device> device, std::shared_ptr<const Bundle> bundle, const TicInstanceDesc& desc);

  const Device& device() const { return *device_; }
  const Bundle& bundle() const { return *bundle_; }
  // An instance of another bundle that carries on from this one, in all but its fields.
  std::unique_ptr<Instance> successor(std::shared_ptr<const Bundle> bundle);

  // Null means every kernel.
  void prepare(const TicKernel* kernel);
  void launch(const TicKernel& kernel, const TicArgument* arguments, size_t count);
  bool finished();
  void wait();
  // Delivers all output, before the instance is destroyed. Nothing else may follow it.
  void finish();
  // Waits for earlier launches, whose output would otherwise be mixed with that of recorded ones.
  Recording& recording();

  uint64_t result_ticket() const { return results_launched_; }
  void read_result(const TicKernel& kernel, uint64_t ticket, void* data, size_t size);
  void read_field(const TicField& field, void* data, size_t size);
  void write_field(const TicField& field, const void* data, size_t size);
  const TicFieldStorage& storage_of(const TicField& field);
  void require_own(const TicField& field) const;
  // Waits first.
  Cells cells(Writes writes = Writes::held);
  bool has_ended_test();
  RandomState random_state();
  void set_random_state(RandomState state);
  std::span<const TicProfileEntry* const> profile();

 private:
  const Kernel& own(const TicKernel& kernel) const;
  const Placement& placement_of(const TicField& field, size_t size) const;
  void check_against_fields(const Launch& launch);
  // Records or captures the launch, and gives true, if the caller is doing either.
  bool defer(const Launch& launch);
  bool start(const Launch& launch);
  bool start_on_gpu(const Launch& launch);
  bool launch_timed(Launch launch, Profile& profile);
  // Passes on what the launches that have ended left in the control words.
  void report();
  void print_log();
  void clear_control_word(std::byte* view, size_t offset);

  std::shared_ptr<Device> device_;
  std::shared_ptr<const Bundle> bundle_;
  const Target& target_;
  std::vector<const KernelCode*> codes_;  // by kernel
  PackedArrays packed_arrays_;
  std::unique_ptr<Executor> executor_;
  std::unique_ptr<HostWrites> host_writes_;  // on a GPU
  ControlView control_;
  ArgumentPacker packer_;
  TicInstanceDesc desc_;
  std::unique_ptr<Recording> recording_;
  std::map<size_t, TicFieldStorage> storage_;  // by field
  std::optional<Profile> profile_;
  const Kernel* result_owner_ = nullptr;
  uint64_t results_launched_ = 0;
  uint64_t captured_ticket_ = 0;  // the latest
  bool in_flight_ = false;
  bool was_captured_ = false;  // then the caller may run launches without the instance knowing
};

}  // namespace tic::rt

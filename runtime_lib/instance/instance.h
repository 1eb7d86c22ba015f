// The half of an instance that is the same on every device: validation, results, faults and printing.
#pragma once

#include <optional>

#include "devices/device.h"
#include "instance/arguments.h"
#include "instance/cells/cells.h"
#include "instance/host_writes.h"
#include "instance/profile.h"
#include "instance/recording.h"

namespace tic::rt {

struct RandomState {
  uint64_t seed = 0;
  uint32_t counter = 0;
};

class Instance {
 public:
  // Of `desc`, the settings are not read.
  static std::unique_ptr<Instance> create(const std::shared_ptr<Device>& device,
                                          const std::shared_ptr<const Bundle>& bundle, Settings settings,
                                          const TicInstanceDesc& desc);
  // `bundle` has the instance's shapes.
  Instance(std::shared_ptr<Device> device, std::shared_ptr<const Bundle> bundle, const TicInstanceDesc& desc);

  const Device& device() const { return *device_; }
  const Bundle& bundle() const { return *bundle_; }
  const std::shared_ptr<Device>& shared_device() const { return device_; }
  const std::shared_ptr<const Bundle>& shared_bundle() const { return bundle_; }
  const Target& target() const { return target_; }
  // These may differ from the bundle's, in ways that change no shape.
  const Settings& settings() const { return settings_; }
  // The target's sizes under other settings, if those leave everything where it is.
  std::optional<std::vector<uint64_t>> sizes_in_place(const Settings& settings) const;
  void take_settings(Settings settings, std::vector<uint64_t> sizes) noexcept;
  // An instance that carries on from this one, in all but its fields.
  std::unique_ptr<Instance> successor(const std::shared_ptr<const Bundle>& bundle, Settings settings);
  std::unique_ptr<Instance> successor(Settings settings);

  // Each takes the bundle's, with any settings, and gives the instance's own.
  const Field& own(const TicField& field) const;
  const Node& own(const TicNode& node) const;

  bool can_run(const TicKernel& kernel) const { return codes_[kernel.index] != nullptr; }
  // Fails if the device cannot run it.
  const KernelCode& code_for(const TicKernel& kernel) const;
  // Null means every kernel that can run.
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
  // Of one of its own fields. An open recording takes it, and otherwise it waits first.
  void write_box(const TicField& field, const Box& box, const std::byte* packed);
  const TicFieldStorage& storage_of(const TicField& field);
  // One that holds fields, to pass to another instance.
  TicBuffer& buffer(size_t index);
  // Waits first.
  Cells cells(Writes writes = Writes::held);
  void copy_state(std::span<const SavedBuffer> snapshot, Rollback way);
  bool has_ended_test();
  RandomState random_state();
  void set_random_state(RandomState state);
  std::span<const TicProfileEntry* const> profile();

 private:
  const Kernel& own(const TicKernel& kernel) const;
  const Field& own(const TicField& field, size_t size) const;
  // Fails unless the device computes as an exact bundle needs it to.
  void try_arithmetic();
  [[noreturn]] void refuse_kernel(const Kernel& kernel) const;
  void set_up(const Kernel& kernel, const Formulas& setup);
  [[noreturn]] void refuse_setup(const Kernel& kernel, const Formulas& setup, uint32_t cause,
                                 TicStatus status, std::string_view problem) const;
  void reserve(const Kernel& kernel, const Formulas& setup, const Reservation& need);
  void check_against_fields(const Launch& launch);
  // Records or captures the launch, and gives true, if the caller is doing either.
  bool defer(const Launch& launch);
  bool is_recording() const { return recording_ && recording_->is_open(); }
  void record(Launch launch, uint64_t ticket);
  void settle_host_arrays(const Launch& launch);
  bool start(const Launch& launch);
  bool start_on_gpu(const Launch& launch);
  bool launch_timed(Launch launch, Profile& profile);
  // Passes on what the launches that have ended left in the control words.
  void report();
  [[noreturn]] void report_fault();
  void print_log();
  void clear_control_word(std::byte* view, Address at);

  std::shared_ptr<Device> device_;
  std::shared_ptr<const Bundle> bundle_;
  const Target& target_;
  Settings settings_;
  std::vector<uint64_t> sizes_, setup_registers_;
  std::vector<const KernelCode*> codes_;  // by kernel; null if the device cannot run it
  std::unique_ptr<Executor> executor_;
  std::unique_ptr<HostWrites> host_writes_;  // on a GPU
  ControlView control_;
  ArgumentPacker packer_;
  TicInstanceDesc desc_;
  std::unique_ptr<Recording> recording_;
  std::map<size_t, TicFieldStorage> storage_;  // by field
  std::vector<TicBuffer> buffers_;             // once a field has been passed on
  std::optional<Profile> profile_;
  const Kernel* result_owner_ = nullptr;
  uint64_t results_launched_ = 0;
  uint64_t captured_ticket_ = 0;  // the latest
  bool in_flight_ = false;
  bool was_captured_ = false;  // then the caller may run launches without the instance knowing
};

}  // namespace tic::rt

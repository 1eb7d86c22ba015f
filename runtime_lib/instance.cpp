#include "instance.h"

#include <algorithm>
#include <cstdio>

#include "bytes.h"
#include "error.h"
#include "log.h"
#include "messages.h"
#include "requirements.h"

namespace tic::rt {
namespace {

void print_to_log(void*, const char* line) { log(TIC_LOG_PRINT, line); }

}  // namespace

Instance::Instance(std::shared_ptr<Device> device, std::shared_ptr<const Bundle> bundle,
                   const TicInstanceDesc& desc)
    : device_(std::move(device)),
      bundle_(std::move(bundle)),
      target_(find_target(*bundle_, device_->info().target)),
      codes_(fit_to_device(*bundle_, target_, device_->info())),
      executor_(device_->program_for(bundle_, target_).instantiate()),
      control_(executor_->control()),
      packer_(*bundle_),
      desc_(desc) {
  if (device_->is_gpu()) host_writes_ = std::make_unique<HostWrites>(*device_, *executor_);
  if (!desc.print) desc_.print = print_to_log;
  for (const InitialData& data : target_.initial) {
    executor_->buffer(0).write(data.offset, data.bytes.data(), data.bytes.size());
  }
  if (desc.profile) profile_.emplace(*bundle_, codes_, desc);
  if (desc.seed != 0) set_random_state({desc.seed});
}

std::unique_ptr<Instance> Instance::successor(std::shared_ptr<const Bundle> bundle) {
  wait();
  if (recording_) recording_->require_all_retired();
  auto next = std::make_unique<Instance>(device_, std::move(bundle), desc_);
  next->results_launched_ = results_launched_;
  // A shader that the driver rejects must show now, while the old code can still stay.
  next->prepare(nullptr);
  next->set_random_state(random_state());
  return next;
}

void Instance::prepare(const TicKernel* kernel) {
  if (kernel) return executor_->prepare(*codes_[own(*kernel).index]);
  for (const KernelCode* code : codes_) executor_->prepare(*code);
}

Recording& Instance::recording() {
  if (!recording_) {
    if (!executor_->recorder()) fail(TIC_INVALID_ARGUMENT, "the instance is not on an adopted Vulkan device");
    if (profile_)
      fail(TIC_INVALID_ARGUMENT, "an instance made with 'profile' waits for each task, so it cannot record");
    recording_ = std::make_unique<Recording>(*executor_->recorder(), *bundle_, target_, desc_);
  }
  try {
    if (in_flight_) wait();
  } catch (Error& error) {
    // If this kept a recording from beginning, the frame's launches would go straight to the queue.
    if (error.status != TIC_CHECK_FAILED) throw;
    recording_->report_with_next_frame(std::move(error.message));
  }
  return *recording_;
}

const Kernel& Instance::own(const TicKernel& kernel) const {
  if (kernel.index >= bundle_->kernel_count || bundle_->kernels[kernel.index] != &kernel) {
    fail(TIC_INVALID_ARGUMENT, "kernel '", kernel.name, "' belongs to another bundle than the instance");
  }
  return bundle_->kernel(kernel.index);
}

void Instance::launch(const TicKernel& kernel, const TicArgument* arguments, size_t count) {
  const Kernel& owned = own(kernel);
  const Launch launch = packer_.pack(owned, *codes_[owned.index], arguments, count, *device_);
  if (!launch.arrays.empty()) {
    check_array_sizes(launch, device_->info());
    if (!storage_.empty()) check_against_fields(launch);
  }
  if (host_writes_ && defer(launch)) return;
  for (const ArrayView& view : launch.arrays) {
    if (view.host) HostWrites::settle(view.host, view.size, host_writes_.get());
  }
  // These are set first, because a launch that fails may still have run in part.
  in_flight_ = true;
  if (kernel.result) {
    result_owner_ = nullptr;
    ++results_launched_;
    if (recording_) recording_->outdate_results(owned, results_launched_);
  }
  const bool ended = profile_ ? launch_timed(launch, *profile_) : start(launch);
  if (kernel.result) result_owner_ = &launch.kernel;
  if (ended) report();
}

// A kernel's code assumes that no array is one of its own fields.
void Instance::check_against_fields(const Launch& launch) {
  for (const auto& [field, storage] : storage_) {
    const Extent held =
        executor_->buffer(target_.placements[field].buffer).extent(storage.offset, storage.size);
    for (size_t slot = 0; slot < launch.arrays.size(); ++slot) {
      if (!launch.arrays[slot].extent().overlaps(held)) continue;
      fail(TIC_INVALID_ARGUMENT, "kernel '", launch.kernel.name, "': array '",
           launch.kernel.arrays[slot]->name, "' must not overlap the instance's own field '",
           bundle_->fields[field]->name,
           "'; name the field in the kernel, or pass the array to another instance");
    }
  }
}

bool Instance::defer(const Launch& launch) {
  const uint64_t ticket = results_launched_ + 1;
  if (recording_ && recording_->is_open()) {
    recording_->record(launch, ticket);
  } else if (executor_->is_capturing()) {
    require_deferrable(launch, target_, "captured");
    if (profile_) {
      fail(TIC_INVALID_ARGUMENT, "kernel '", launch.kernel.name,
           "' cannot be captured: an instance made with 'profile' waits for each task");
    }
    was_captured_ = true;
    host_writes_->exclusively([&] { executor_->launch(launch); });
    if (launch.kernel.result) captured_ticket_ = ticket;
  } else {
    return false;
  }
  // All kernels' results share one place on the device.
  if (launch.kernel.result) {
    result_owner_ = nullptr;
    results_launched_ = ticket;
  }
  return true;
}

bool Instance::start(const Launch& launch) {
  return host_writes_ ? start_on_gpu(launch) : executor_->launch(launch);
}

bool Instance::start_on_gpu(const Launch& launch) {
  host_writes_->launch(launch, [&] {
    if (&launch.code == target_.code(launch.kernel.index).packed) {
      packed_arrays_.launch(launch, *executor_, device_->info());
    } else {
      executor_->launch(launch);
    }
  });
  // The next wait reports faults, even where the launch has had to end.
  return false;
}

bool Instance::launch_timed(Launch launch, Profile& profile) {
  Profile::KernelTimings& timings = profile.of(launch.kernel);
  launch.timings = timings.sites.data();
  executor_->prepare(launch.code);
  const auto began = Timing::Clock::now();
  const bool ended = start(launch);
  if (!ended) host_writes_->wait();
  timings.whole.add_since(began);
  return ended;
}

bool Instance::finished() {
  return !host_writes_ || !(in_flight_ || was_captured_) || host_writes_->finished();
}

void Instance::wait() {
  if (recording_ && recording_->is_open())
    fail(TIC_INVALID_ARGUMENT,
         "this call waits for the device, so it cannot come between tic_vulkan_begin and tic_vulkan_end");
  if (!in_flight_ && !was_captured_) return;
  if (host_writes_) host_writes_->wait();
  report();
}

void Instance::finish() {
  if (host_writes_ && host_writes_->has_reported_loss()) return;
  std::optional<Error> failure;
  auto attempt = [&](Job step) {
    try {
      step();
    } catch (Error& error) {
      if (!failure) failure = std::move(error);
    }
  };
  if (!recording_ || !recording_->is_open()) attempt([&] { wait(); });
  attempt([&] {
    if (!recording_ || recording_->retire_all()) return;
    Recorder& recorder = *executor_->recorder();
    recorder.outlive_instance(std::move(executor_), bundle_);
    fail(TIC_INVALID_ARGUMENT, "frame ", recording_->latest_frame(),
         " or an earlier one has not run, so its output is lost and the device keeps its memory; retire it "
         "first");
  });
  if (failure)
    fail(failure->status, "when an instance of '", bundle_->name, "' was destroyed: ", failure->message);
}

void Instance::report() {
  in_flight_ = false;
  if (target_.control.log_words > 0 && load<uint32_t>(control_.log_count) != 0) print_log();
  if (load<uint32_t>(control_.fault) != 0) {
    const std::string message = describe_fault(*bundle_, control_.fault);
    clear_control_word(control_.fault, target_.control.fault);
    fail(TIC_CHECK_FAILED, message);
  }
}

void Instance::print_log() {
  const size_t claimed = load<uint32_t>(control_.log_count);
  std::vector<uint32_t> log(std::min(claimed, target_.control.log_words));
  executor_->buffer(0).read(target_.control.log + word_size, log.data(), log.size() * word_size);
  clear_control_word(control_.log_count, target_.control.log);
  deliver_log(*bundle_, log, claimed > log.size(), desc_.print, desc_.print_user);
  // So that the lines come before an error that the caller then writes to stderr.
  if (desc_.print == print_to_log) std::fflush(stdout);
}

void Instance::clear_control_word(std::byte* view, size_t offset) {
  const uint32_t zero = 0;
  executor_->buffer(0).write(offset, &zero, sizeof zero);
  store(view, zero);
}

void Instance::read_result(const TicKernel& kernel, uint64_t ticket, void* data, size_t size) {
  if (!own(kernel).result) fail(TIC_INVALID_ARGUMENT, "kernel '", kernel.name, "' has no result");
  if (size != kernel.result->size) {
    fail(TIC_INVALID_ARGUMENT, "the result of kernel '", kernel.name, "' has type ", kernel.result->name,
         ", of ", kernel.result->size, " bytes, not ", size, " bytes");
  }
  if (result_owner_ != &kernel || (ticket != 0 && ticket != results_launched_)) {
    if (recording_) return recording_->read_result(own(kernel), ticket, data);
    if (captured_ticket_ != 0 && captured_ticket_ == (ticket != 0 ? ticket : results_launched_)) {
      fail(TIC_INVALID_ARGUMENT, "the result of kernel '", kernel.name,
           "' cannot be read after a captured launch, which may run at any time; store it in a field");
    }
    if (ticket != 0) fail_replaced_result(kernel);
    fail(TIC_INVALID_ARGUMENT, "kernel '", kernel.name,
         "' is not the latest kernel launched that has a result");
  }
  wait();
  std::memcpy(data, control_.result, size);
}

void Instance::require_own(const TicField& field) const {
  if (field.index >= bundle_->field_count || bundle_->fields[field.index] != &field) {
    fail(TIC_INVALID_ARGUMENT, "field '", field.name, "' belongs to another bundle than the instance");
  }
}

Cells Instance::cells(Writes writes) {
  wait();
  return {*executor_, *bundle_, target_, writes};
}

const Placement& Instance::placement_of(const TicField& field, size_t size) const {
  require_own(field);
  if (size != field.size) {
    fail(TIC_INVALID_ARGUMENT, "field '", field.name, "' has ", field.size, " bytes, not ", size);
  }
  return target_.placements[field.index];
}

void Instance::read_field(const TicField& field, void* data, size_t size) {
  placement_of(field, size);
  cells().read(field, whole(field), static_cast<std::byte*>(data));
}

void Instance::write_field(const TicField& field, const void* data, size_t size) {
  placement_of(field, size);
  cells().write(field, whole(field), static_cast<const std::byte*>(data));
}

const TicFieldStorage& Instance::storage_of(const TicField& field) {
  const Placement& placement = placement_of(field, field.size);
  if (is_sparse(field))
    fail(TIC_UNSUPPORTED, "field '", field.name,
         "' is sparse, so its cells have no fixed place; copy it to a dense one");
  TicFieldStorage& storage = storage_[field.index];
  storage = {executor_->buffer(placement.buffer).native_handle(), placement.offset, placement.span,
             placement.planes, placement.levels.size()};
  if (!placement.levels.empty()) std::ranges::copy(placement.levels.back().strides, storage.strides);
  return storage;
}

bool Instance::has_ended_test() {
  constexpr uint32_t mark = 0x74657374;
  wait();
  const std::optional<size_t> offset = target_.control.test_end;
  if (!offset) fail(TIC_UNSUPPORTED, "'", bundle_->name, "' has no test that marks its end");
  uint32_t word = 0;
  executor_->buffer(0).read(*offset, &word, sizeof word);
  return word == mark;
}

RandomState Instance::random_state() {
  wait();
  RandomState state;
  executor_->buffer(0).read(target_.control.seed, &state.seed, sizeof state.seed);
  executor_->buffer(0).read(target_.control.random_counter, &state.counter, sizeof state.counter);
  return state;
}

void Instance::set_random_state(RandomState state) {
  wait();
  executor_->buffer(0).write(target_.control.seed, &state.seed, sizeof state.seed);
  executor_->buffer(0).write(target_.control.random_counter, &state.counter, sizeof state.counter);
}

std::span<const TicProfileEntry* const> Instance::profile() {
  if (!profile_) fail(TIC_INVALID_ARGUMENT, "the instance was made without TicInstanceDesc::profile");
  return profile_->entries();
}

}  // namespace tic::rt

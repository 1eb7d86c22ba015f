#include "instance/instance.h"

#include <algorithm>

#include "bytes.h"
#include "error.h"
#include "instance/requirements.h"

namespace tic::rt {

const KernelCode& Instance::code_for(const TicKernel& kernel) const {
  const Kernel& owned = own(kernel);
  if (!can_run(owned)) refuse_kernel(owned);
  return *codes_[owned.index];
}

const Kernel& Instance::own(const TicKernel& kernel) const {
  if (kernel.index >= bundle_->kernel_count || bundle_->kernels[kernel.index] != &kernel) {
    fail(TIC_INVALID_ARGUMENT, "kernel '", kernel.name, "' belongs to another bundle than the instance");
  }
  return bundle_->kernel(kernel.index);
}

void Instance::launch(const TicKernel& kernel, const TicArgument* arguments, size_t count) {
  const KernelCode& code = code_for(kernel);
  const Kernel& owned = bundle_->kernel(kernel.index);
  const Launch launch = packer_.pack(owned, code, arguments, count, *this);
  if (!launch.arrays.empty()) {
    check_array_sizes(launch, device_->info());
    if (!storage_.empty()) check_against_fields(launch);
  }
  if (const Formulas& setup = target_.code(owned.index).setup; !setup.steps.empty()) set_up(owned, setup);
  if (host_writes_ && defer(launch)) return;
  settle_host_arrays(launch);
  // These are set first, because a launch that fails may still have run in part.
  in_flight_ = true;
  if (kernel.result) {
    result_owner_ = nullptr;
    ++results_launched_;
  }
  const bool ended = profile_ ? launch_timed(launch, *profile_) : start(launch);
  if (kernel.result) result_owner_ = &launch.kernel;
  if (ended) report();
}

void Instance::set_up(const Kernel& kernel, const Formulas& setup) {
  if (const Formula* failed = setup.run({settings_.bits, sizes_, packer_.block()}, setup_registers_.data()))
    refuse_setup(kernel, setup, failed->from[0], TIC_INVALID_ARGUMENT, setup.texts[failed->immediate]);
  for (const Reservation& need : setup.reservations) reserve(kernel, setup, need);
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
  if (is_recording()) {
    record(launch, ticket);
  } else if (executor_->is_capturing()) {
    require_deferrable(launch, Deferral::captured);
    if (profile_) {
      fail(TIC_INVALID_ARGUMENT, "kernel '", launch.kernel.name,
           "' cannot be captured: an instance made with 'profile' waits for each launch");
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

void Instance::record(Launch launch, uint64_t ticket) {
  require_deferrable(launch, Deferral::recorded);
  settle_host_arrays(launch);
  Profile::KernelTimings* timings = profile_ ? &profile_->of(launch.kernel) : nullptr;
  if (timings) launch.timings = timings->sites.data();
  executor_->recorder()->record(launch, ticket, timings ? &timings->whole : nullptr);
}

void Instance::settle_host_arrays(const Launch& launch) {
  for (const ArrayView& view : launch.arrays) {
    if (view.host) HostWrites::settle(view.host, view.size, host_writes_.get());
  }
}

bool Instance::start(const Launch& launch) {
  return host_writes_ ? start_on_gpu(launch) : executor_->launch(launch);
}

bool Instance::start_on_gpu(const Launch& launch) {
  host_writes_->launch(launch, [&] { executor_->launch(launch); });
  // The next wait reports faults, even where the launch has had to end.
  return false;
}

bool Instance::launch_timed(Launch launch, Profile& profile) {
  Profile::KernelTimings& timings = profile.of(launch.kernel);
  launch.timings = timings.sites.data();
  executor_->prepare(launch.kernel, launch.code);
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
  if (is_recording())
    fail(TIC_INVALID_ARGUMENT,
         "this call waits for the device, so it cannot come between tic_vulkan_begin and tic_vulkan_end, or "
         "their kin");
  if (!in_flight_ && !was_captured_) return;
  if (host_writes_) host_writes_->wait();
  report();
}

void Instance::report() {
  in_flight_ = false;
  if (target_.control.log_words > 0 && load<uint32_t>(control_.log_count) != 0) print_log();
  if (load<uint32_t>(control_.fault) != 0) report_fault();
}

void Instance::read_result(const TicKernel& kernel, uint64_t ticket, void* data, size_t size) {
  if (!own(kernel).result) fail(TIC_INVALID_ARGUMENT, "kernel '", kernel.name, "' has no result");
  if (size != kernel.result->size) {
    fail(TIC_INVALID_ARGUMENT, "the result of kernel '", kernel.name, "' has type ", kernel.result->name,
         ", of ", kernel.result->size, " bytes, not ", size, " bytes");
  }
  if (result_owner_ != &kernel || (ticket != 0 && ticket != results_launched_)) {
    if (recording_) return executor_->recorder()->read_result(own(kernel), ticket, data);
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

}  // namespace tic::rt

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
  std::vector<std::byte> bytes;
  for (const TicField* field : std::span(bundle_->fields, bundle_->field_count)) {
    const std::span others(next->bundle_->fields, next->bundle_->field_count);
    const auto same = std::ranges::find_if(others, [&](const TicField* other) {
      return next->bundle_->field(other->index).signature == bundle_->field(field->index).signature;
    });
    if (same == others.end()) {
      log(TIC_LOG_WARNING,
          concat("reload: field '", field->name, "' is gone or has changed, and loses its values").c_str());
      continue;
    }
    if (is_sparse(*field)) {
      Cells from = cells(), to = next->cells();
      copy_active_cells(from, *field, to, **same);
      to.draft.commit();
      continue;
    }
    bytes.resize(field->size);
    read_field(*field, bytes.data(), bytes.size());
    next->write_field(**same, bytes.data(), bytes.size());
  }
  next->set_random_state(random_state());
  return next;
}

void Instance::prepare(const TicKernel* kernel) {
  if (kernel) return executor_->prepare(*codes_[own(*kernel).index]);
  for (const KernelCode* code : codes_) executor_->prepare(*code);
}

Recording& Instance::recording() {
  if (in_flight_) wait();
  if (!recording_) {
    if (!executor_->recorder()) fail(TIC_INVALID_ARGUMENT, "the instance is not on an adopted Vulkan device");
    if (profile_)
      fail(TIC_INVALID_ARGUMENT, "an instance made with 'profile' waits for each task, so it cannot record");
    recording_ = std::make_unique<Recording>(*executor_->recorder(), *bundle_, target_, desc_);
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
  if (!launch.arrays.empty()) check_array_sizes(launch, device_->info());
  if (recording_ && recording_->is_open()) {
    // All kernels' results share one place on the device.
    if (kernel.result) result_owner_ = nullptr;
    return recording_->record(launch);
  }
  if (recording_) recording_->forget_result(owned);
  // Both are set first, because a launch that fails may still have run in part.
  in_flight_ = true;
  if (kernel.result) result_owner_ = nullptr;
  const bool ended = profile_ ? launch_timed(launch, *profile_) : start(launch);
  if (kernel.result) {
    result_owner_ = &launch.kernel;
    ++results_launched_;
  }
  if (ended) report();
}

bool Instance::start(const Launch& launch) {
  if (&launch.code != target_.code(launch.kernel.index).packed) return executor_->launch(launch);
  packed_arrays_.launch(launch, *executor_, device_->info());
  // The next wait reports faults, as it would on a device with more bindings.
  return false;
}

bool Instance::launch_timed(Launch launch, Profile& profile) {
  Profile::KernelTimings& timings = profile.of(launch.kernel);
  launch.timings = timings.sites.data();
  executor_->prepare(launch.code);
  const auto began = Timing::Clock::now();
  const bool ended = start(launch);
  executor_->wait();
  timings.whole.add_since(began);
  return ended;
}

void Instance::wait() {
  if (recording_ && recording_->is_open())
    fail(TIC_INVALID_ARGUMENT,
         "this call waits for the device, so it cannot come between tic_vulkan_begin and tic_vulkan_end");
  if (!in_flight_) return;
  executor_->wait();
  report();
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
  if (ticket != 0 && ticket != result_ticket())
    fail(TIC_INVALID_ARGUMENT, "a later launch has replaced this result of '", kernel.name,
         "'; read it sooner");
  if (!own(kernel).result) fail(TIC_INVALID_ARGUMENT, "kernel '", kernel.name, "' has no result");
  if (size != kernel.result->size) {
    fail(TIC_INVALID_ARGUMENT, "the result of kernel '", kernel.name, "' has type ", kernel.result->name,
         ", of ", kernel.result->size, " bytes, not ", size, " bytes");
  }
  if (result_owner_ != &kernel) {
    if (recording_) return recording_->read_result(own(kernel), data);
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

Cells Instance::cells() {
  wait();
  return {*executor_, *bundle_, target_};
}

const Placement& Instance::placement_of(const TicField& field, size_t size) const {
  require_own(field);
  if (size != field.size) {
    fail(TIC_INVALID_ARGUMENT, "field '", field.name, "' has ", field.size, " bytes, not ", size);
  }
  return target_.placements[field.index];
}

void Instance::read_field(const TicField& field, void* data, size_t size) {
  const Placement& placement = placement_of(field, size);
  wait();
  auto* packed = static_cast<std::byte*>(data);
  if (!is_sparse(field)) return rt::read_field(field, placement, executor_->buffer(placement.buffer), packed);
  Cells from = cells();
  read_sparse_field(from, field, packed);
}

void Instance::write_field(const TicField& field, const void* data, size_t size) {
  const Placement& placement = placement_of(field, size);
  wait();
  const auto* packed = static_cast<const std::byte*>(data);
  if (!is_sparse(field))
    return rt::write_field(field, placement, executor_->buffer(placement.buffer), packed);
  Cells to = cells();
  copy_region(to, field, field.origin, field.shape, const_cast<std::byte*>(packed), size, true);
  to.draft.commit();
}

FieldWrite Instance::plan_write(const TicField& field, const std::byte* packed) {
  const Placement& placement = placement_of(field, field.size);
  return {field, placement, executor_->buffer(placement.buffer), packed};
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

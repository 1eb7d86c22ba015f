// The members of Instance that deal in settings, and in scratch memory whose size follows a launch.
#include <algorithm>

#include "bundle/settings.h"
#include "instance/instance.h"

namespace tic::rt {
namespace {

bool keeps_used_values(const Sizes& sizes, const std::vector<uint64_t>& values) {
  return std::ranges::all_of(sizes.used, [&](uint32_t each) { return values[each] == sizes.values[each]; });
}

}  // namespace

std::unique_ptr<Instance> Instance::create(const std::shared_ptr<Device>& device,
                                           const std::shared_ptr<const Bundle>& bundle, Settings settings,
                                           const TicInstanceDesc& desc) {
  // Fails with the targets that the bundle has, before they are narrowed to one.
  const char* target = find_target(bundle->as_loaded(), device->info().target).name;
  const std::shared_ptr<const Bundle> sized =
      settings.bits == bundle->values.bits ? bundle : with_settings(bundle, settings, target);
  try {
    auto instance = std::make_unique<Instance>(device, sized, desc);
    instance->settings_ = std::move(settings);
    return instance;
  } catch (Error& error) {
    if (error.status == TIC_OUT_OF_MEMORY)
      error.message += blame_settings(*sized, &find_target(*sized, target));
    throw;
  }
}

std::optional<std::vector<uint64_t>> Instance::sizes_in_place(const Settings& settings) const {
  if (!keeps_used_values(bundle_->sizes,
                         compute_sizes(*bundle_, bundle_->sizes.plan, settings, TIC_INVALID_ARGUMENT)))
    return std::nullopt;
  std::vector<uint64_t> sizes = compute_sizes(*bundle_, target_.sizes.plan, settings, TIC_UNSUPPORTED);
  if (!keeps_used_values(target_.sizes, sizes)) return std::nullopt;
  return sizes;
}

void Instance::take_settings(Settings settings, std::vector<uint64_t> sizes) noexcept {
  settings_ = std::move(settings);
  sizes_ = std::move(sizes);
}

std::unique_ptr<Instance> Instance::successor(const std::shared_ptr<const Bundle>& bundle,
                                              Settings settings) {
  wait();
  if (recording_) recording_->require_all_retired();
  std::unique_ptr<Instance> next = create(device_, bundle, std::move(settings), desc_);
  next->results_launched_ = results_launched_;
  next->set_random_state(random_state());
  return next;
}

std::unique_ptr<Instance> Instance::successor(Settings settings) {
  std::unique_ptr<Instance> next = successor(bundle_, std::move(settings));
  if (profile_ && next->profile_) next->profile_->carry_on_from(*profile_);
  return next;
}

void Instance::refuse_setup(const Kernel& kernel, const Formulas& setup, uint32_t cause, TicStatus status,
                            std::string_view problem) const {
  const std::span wanted(&cause, 1);
  std::vector<uint32_t> causes =
      target_.sizes.plan.inputs_of(setup.inputs_of(wanted, Formula::Kind::size), Formula::Kind::setting);
  for (const uint32_t setting : setup.inputs_of(wanted, Formula::Kind::setting)) causes.push_back(setting);
  fail(status, "kernel '", kernel.name, "': ", problem,
       causes.empty() ? "" : concat(" (with ", describe_settings(*bundle_, settings_, causes), ")"));
}

void Instance::reserve(const Kernel& kernel, const Formulas& setup, const Reservation& need) {
  const uint64_t size = setup_registers_[need.bytes];
  const TicLimits* limits = device_->info().limits;
  const uint64_t limit = limits ? limits->buffer_size / word_size * word_size : PTRDIFF_MAX;
  try {
    if (size > limit) fail(TIC_UNSUPPORTED, "'", device_->info().name, "' allows ", limit, " in one buffer");
    const auto grow = [&] { executor_->reserve(need.buffer, size); };
    host_writes_ ? host_writes_->exclusively(grow) : grow();
  } catch (const Error& error) {
    refuse_setup(kernel, setup, need.bytes, error.status,
                 concat("this launch needs ", size, " bytes of scratch memory, but ", error.message));
  }
}

}  // namespace tic::rt

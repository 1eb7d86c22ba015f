// The members of Instance that fit it to its device.
#include <algorithm>
#include <bit>

#include "bundle/capabilities.h"
#include "error.h"
#include "instance/instance.h"
#include "instance/messages.h"
#include "instance/requirements.h"

namespace tic::rt {

Instance::Instance(std::shared_ptr<Device> device, std::shared_ptr<const Bundle> bundle,
                   const TicInstanceDesc& desc)
    : device_(std::move(device)),
      bundle_(std::move(bundle)),
      target_(find_target(*bundle_, device_->info().target)),
      settings_(bundle_->values),
      sizes_(target_.sizes.values),
      codes_(fit_to_device(*bundle_, target_, device_->info())),
      executor_(device_->program_for(bundle_->loaded ? bundle_->loaded : bundle_).instantiate(target_)),
      control_(executor_->control()),
      packer_(*bundle_, target_),
      desc_(desc) {
  if (device_->is_gpu()) host_writes_ = std::make_unique<HostWrites>(*device_, *executor_);
  if (!desc.print) desc_.print = print_to_log;
  for (const InitialData& data : target_.initial) {
    executor_->buffer(data.at.buffer).write(data.at.offset, data.bytes.data(), data.bytes.size());
  }
  for (size_t i = 0; i < codes_.size(); ++i)
    setup_registers_.resize(std::max(setup_registers_.size(), target_.code(i).setup.registers));
  try_arithmetic();
  if (desc.profile) profile_.emplace(*bundle_, codes_, desc);
  if (desc.seed != 0) set_random_state({desc.seed});
}

void Instance::try_arithmetic() {
  // By the bits of a trial's result, as docs/bundles.md lists them.
  static constexpr char faults[][20] = {
      "sums", "products", "quotients", "square roots", "chained operations", "comparisons", "conversions"};
  constexpr uint32_t passed = 1U << 31;
  Program& program = device_->program_for(bundle_->loaded ? bundle_->loaded : bundle_);
  if (program.has_passed_trials) return;
  for (const TicKernel* kernel : std::span(bundle_->kernels, bundle_->kernel_count)) {
    constexpr std::string_view prefix = "tic::try_";
    if (!std::string_view(kernel->name).starts_with(prefix) || !can_run(*kernel)) continue;
    uint32_t result = 0;
    launch(*kernel, nullptr, 0);
    read_result(*kernel, 0, &result, sizeof result);
    if (result == passed) continue;
    const size_t first = std::countr_zero(result);
    fail(TIC_UNSUPPORTED, "'", bundle_->name, "' is built with --exact, but '", device_->info().name,
         "' gives other bits for ", first < std::size(faults) ? faults[first] : "a trial", " of ",
         kernel->name + prefix.size(), "; choose another device or driver, or build without --exact");
  }
  result_owner_ = nullptr;
  results_launched_ = 0;
  program.has_passed_trials = true;
}

void Instance::refuse_kernel(const Kernel& kernel) const {
  fail(TIC_UNSUPPORTED, "kernel '", kernel.name, "' cannot run on '", device_->info().name,
       "': ", find_obstacle(target_.code(kernel.index), target_, device_->info()));
}

void Instance::prepare(const TicKernel* kernel) {
  if (kernel) return executor_->prepare(own(*kernel), code_for(*kernel));
  for (size_t i = 0; i < codes_.size(); ++i)
    if (codes_[i]) executor_->prepare(bundle_->kernel(i), *codes_[i]);
}

}  // namespace tic::rt

#include "gpu/gpu_device.h"

#include "gpu/executor.h"
#include "gpu/memory.h"
#include "gpu/variants.h"

namespace tic::rt::gpu {
namespace {

class GpuProgram final : public Program {
 public:
  GpuProgram(std::shared_ptr<Backend> backend, Transfers& transfers, const Bundle& bundle,
             const Target& target)
      : backend_(std::move(backend)),
        transfers_(transfers),
        bundle_(bundle),
        with_variants_(choose_variants(target, backend_->info)),
        pipelines_(backend_->load(bundle, with_variants_ ? *with_variants_ : target), target.tasks.size()) {}

  std::unique_ptr<Executor> instantiate(const Target& target) override {
    require_not_capturing(*backend_);
    std::unique_ptr<Executor> executor;
    backend_->enter("make an instance",
                    [&] { executor = make_executor(transfers_, pipelines_, bundle_, target); });
    return executor;
  }

 private:
  // Shared, because Device destroys its programs after its subclass is gone.
  std::shared_ptr<Backend> backend_;
  Transfers& transfers_;
  const Bundle& bundle_;
  std::unique_ptr<const Target> with_variants_;  // null if the bundle's own will do
  Pipelines pipelines_;
};

}  // namespace

GpuDevice::GpuDevice(std::shared_ptr<Backend> backend) : backend_(std::move(backend)) {
  info_ = backend_->info;
  backend_->enter("start", [&] { transfers_ = std::make_unique<Transfers>(*backend_); });
}

std::shared_ptr<Memory> GpuDevice::allocate(size_t size) { return GpuMemory::zeroed(*transfers_, size); }

std::unique_ptr<Program> GpuDevice::load(const Bundle& bundle, const Target& target) {
  require_not_capturing(*backend_);
  if (target.has_binding_sets && !backend_->traits.takes_binding_sets) {
    fail(
        TIC_UNSUPPORTED, "'", bundle.name,
        "' was built with --bindings, for an engine's graphics layer; build it without that for this device");
  }
  std::unique_ptr<Program> program;
  backend_->enter("load a bundle",
                  [&] { program = std::make_unique<GpuProgram>(backend_, *transfers_, bundle, target); });
  return program;
}

std::shared_ptr<Device> make_device(std::shared_ptr<Backend> backend) {
  return std::make_shared<GpuDevice>(std::move(backend));
}

}  // namespace tic::rt::gpu

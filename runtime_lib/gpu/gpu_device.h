// A device of the runtime, made of any backend.
#pragma once

#include "gpu/transfers.h"

namespace tic::rt::gpu {

class GpuDevice final : public Device {
 public:
  explicit GpuDevice(std::shared_ptr<Backend> backend);

  Backend& backend() const { return *backend_; }
  Transfers& transfers() const { return *transfers_; }

  std::shared_ptr<Memory> allocate(size_t size) override;

 private:
  std::unique_ptr<Program> load(const Bundle& bundle, const Target& target) override;

  std::shared_ptr<Backend> backend_;
  std::unique_ptr<Transfers> transfers_;
};

}  // namespace tic::rt::gpu

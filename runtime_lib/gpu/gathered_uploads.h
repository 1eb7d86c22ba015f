// A plan uploads its values one by one. This makes one command of each run of neighbouring bytes.
#pragma once

#include "gpu/launch_arrays.h"
#include "gpu/storage.h"

namespace tic::rt::gpu {

class GatheredUploads {
 public:
  explicit GatheredUploads(Encoder& encoder) : encoder_(encoder) {}

  // For one run of a plan, which both must outlast.
  void begin(const Storage& storage, LaunchArrays& arrays);
  void add(Address to, uint64_t bits, size_t size);
  // Before any command that may use them.
  void send();

 private:
  Encoder& encoder_;
  const Storage* storage_ = nullptr;
  LaunchArrays* arrays_ = nullptr;
  std::string bytes_;
  Address start_{};
};

}  // namespace tic::rt::gpu

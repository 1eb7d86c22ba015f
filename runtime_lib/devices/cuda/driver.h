// NVIDIA's driver, opened at run time so that the runtime loads on machines without one.
#pragma once

#include <string>
#include <string_view>

#include "devices/cuda/api.h"

namespace tic::rt::cuda {

struct Driver {
#define TIC_DECLARE(name, ...) Result (*name)(__VA_ARGS__) = nullptr;
  TIC_CUDA_START_FUNCTIONS(TIC_DECLARE)
  TIC_CUDA_FUNCTIONS(TIC_DECLARE)
  TIC_CUDA_GRAPH_FUNCTIONS(TIC_DECLARE)
#undef TIC_DECLARE

  // Fails with the matching status if `result` is an error. `action` completes "CUDA could not ...".
  void check(Result result, std::string_view action) const {
    if (result != Result::success) report(result, action);
  }
  [[noreturn]] void report(Result result, std::string_view action) const;
  std::string describe(Result result) const;

  std::string version;  // as in "CUDA 12.4"
  int device_count = 0;
};

// Fails with TIC_NO_DEVICE, naming the cause and the remedy, unless the driver works and has a device.
Driver open_driver();

}  // namespace tic::rt::cuda

#include "devices/cuda/driver.h"

#include "error.h"
#include "system/system.h"

namespace tic::rt::cuda {
namespace {

// CUDA 11.0, the first to have every function that tic needs.
constexpr int oldest_version = 11000, oldest_with_graphs = 11040;

void* find(void* library, const char* name) {
  void* address = system::find_symbol(library, name);
  if (!address) fail(TIC_NO_DEVICE, "libcuda.so.1 lacks ", name, "; install NVIDIA's driver again");
  return address;
}

const char* start_remedy(Result result) {
  switch (result) {
    case Result::no_device:
      return "check that nvidia-smi lists a GPU and that CUDA_VISIBLE_DEVICES does not hide it";
    case Result::system_driver_mismatch:
      return "libcuda.so.1 and the kernel module have different versions; restart after updating the driver";
    default: return "check that nvidia-smi works, or install NVIDIA's driver again";
  }
}

// Null unless the error is sticky: one that the driver also gives to every later call.
const char* advice_if_lost(Result result) {
  switch (result) {
    case Result::illegal_address:
    case Result::misaligned_address:
    case Result::invalid_address_space:
    case Result::launch_failed: return "; build without --unchecked to find an index that is out of bounds";
    case Result::launch_timeout: return "; a GPU that drives a display allows only short kernels";
    case Result::deinitialized:
    case Result::ecc_uncorrectable:
    case Result::nvlink_uncorrectable:
    case Result::contained:
    case Result::context_is_destroyed:
    case Result::device_assert:
    case Result::hardware_stack_error:
    case Result::illegal_instruction:
    case Result::invalid_pc: return "";
    default: return nullptr;
  }
}

// Gives the version.
int start(Driver& driver) {
  const Result started = driver.cuInit(0);
  if (started == Result::stub_library) {
    fail(TIC_NO_DEVICE,
         "libcuda.so.1 is the CUDA toolkit's stub, which is only for linking; take its 'stubs' "
         "folder off LD_LIBRARY_PATH, and install NVIDIA's driver");
  }
  if (started != Result::success)
    fail(TIC_NO_DEVICE, "the CUDA driver could not start: ", driver.describe(started), "; ",
         start_remedy(started));
  int version = 0;
  driver.check(driver.cuDriverGetVersion(&version), "tell its version");
  driver.version = concat("CUDA ", version / 1000, ".", version % 1000 / 10);
  if (version < oldest_version)
    fail(TIC_NO_DEVICE, "the driver has ", driver.version,
         ", but tic needs CUDA 11.0; update NVIDIA's driver");
  return version;
}

}  // namespace

Driver open_driver() {
  const auto [library, error] = system::open_driver({"libcuda.so.1", "nvcuda.dll"});
  if (!library) {
    fail(TIC_NO_DEVICE, "no CUDA driver is installed (", error,
         "); it needs an NVIDIA GPU and NVIDIA's driver, on Debian nvidia-driver and libcuda1");
  }
  Driver driver;
#define TIC_LOAD(name, ...) driver.name = reinterpret_cast<decltype(driver.name)>(find(library, #name));
  TIC_CUDA_START_FUNCTIONS(TIC_LOAD)
  const int version = start(driver);
  TIC_CUDA_FUNCTIONS(TIC_LOAD)
  if (version >= oldest_with_graphs) {
    TIC_CUDA_GRAPH_FUNCTIONS(TIC_LOAD)
  }
#undef TIC_LOAD
  driver.check(driver.cuDeviceGetCount(&driver.device_count), "count its devices");
  if (driver.device_count == 0)
    fail(TIC_NO_DEVICE, "the CUDA driver has no device; ", start_remedy(Result::no_device));
  return driver;
}

std::string Driver::describe(Result result) const {
  const char *name = nullptr, *text = nullptr;
  if (cuGetErrorName(result, &name) != Result::success || cuGetErrorString(result, &text) != Result::success)
    return concat("error ", static_cast<unsigned>(result));
  return concat(name, " (", text, ")");
}

void Driver::report(Result result, std::string_view action) const {
  const std::string failure = concat("CUDA could not ", action, ": ", describe(result));
  if (result == Result::out_of_memory) fail(TIC_OUT_OF_MEMORY, failure);
  if (result == Result::device_unavailable)
    fail(TIC_NO_DEVICE, failure, "; another program may have the GPU to itself: see nvidia-smi");
  if (const char* advice = advice_if_lost(result))
    fail(TIC_DEVICE_LOST, failure, "; the device is lost until the program restarts", advice);
  fail(TIC_SYSTEM_ERROR, failure);
}

}  // namespace tic::rt::cuda

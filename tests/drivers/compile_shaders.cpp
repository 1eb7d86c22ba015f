// tic-compile-shaders BUNDLE: has the default Vulkan device compile each kernel, and runs none. It prints as
// `tic test` does.
#include <iostream>
#include <tic/runtime.hpp>

int main(int argc, char** argv) {
  using namespace tic::runtime;
  if (argc != 2) {
    std::cerr << "usage: tic-compile-shaders BUNDLE\n";
    return 2;
  }
  const auto device = Device::create("vulkan");
  const auto bundle = Bundle::load(argv[1]);
  if (!device || !bundle) {
    std::cerr << device.message() << bundle.message() << '\n';
    return 1;
  }
  std::cout << "vulkan (" << device->info().name << ")\n";
  auto instance = Instance::create(*device, *bundle);
  if (!instance) {
    std::cout << instance.message() << '\n';
    return 1;
  }
  bool has_failed = false;
  for (const TicKernel* kernel : bundle->kernels()) {
    const Status status = instance->prepare(kernel);
    std::cout << (status ? "  pass  " : "  FAIL  ") << kernel->name << '\n' << std::flush;
    if (!status) std::cout << status.message() << '\n';
    has_failed |= !status;
  }
  return has_failed ? 1 : 0;
}

#include "cli/test.h"

#include <iostream>
#include <optional>
#include <string_view>

#include "cli/bundle.h"
#include "cli/devices.h"
#include "cli/error.h"
#include "compiler/test_kernels.h"

namespace tic::cli {
namespace {

std::vector<const TicKernel*> find_tests(const runtime::Bundle& bundle, const std::string& filter) {
  std::vector<const TicKernel*> tests;
  for (const TicKernel* kernel : bundle.kernels()) {
    const std::string_view name = kernel->name;
    if (!compiler::is_named_as_test(name) || name.find(filter) == std::string_view::npos) continue;
    if (kernel->parameter_count == 0)
      tests.push_back(kernel);
    else
      std::cout << "skipped " << name << ": a test takes no parameters\n";
  }
  if (tests.empty() && !filter.empty()) fail("no test's name contains '", filter, "'");
  if (tests.empty()) fail("there is no test to run; a test is a kernel named test_* with no parameters");
  return tests;
}

class DeviceRun {
 public:
  DeviceRun(const runtime::Device& device, const Command& command, const Builder& build)
      : device(device), command(command), build(build) {}

  // Returns how many passed.
  size_t run(const runtime::Bundle& bundle, const std::vector<const TicKernel*>& tests) {
    std::cout << describe(device) << '\n';
    size_t passed = 0;
    size_t remaining = tests.size();
    for (const TicKernel* test : tests) {
      // If this test hangs or crashes, the output so far shows which it is.
      std::cout.flush();
      auto instance = runtime::Instance::create(device, bundle, {.seed = command.seed});
      // A device that refuses the bundle, or is lost, would say the same for every other test.
      if (!instance) {
        std::cout << "  FAIL  " << count_of(remaining, "test") << " could not start\n"
                  << instance.message() << '\n';
        break;
      }
      --remaining;
      const std::string fault = run_test(*instance, *test);
      passed += fault.empty() ? 1 : 0;
      std::cout << (fault.empty() ? "  pass  " : "  FAIL  ") << test->name << '\n';
      if (!fault.empty()) std::cout << fault << '\n';
    }
    return passed;
  }

 private:
  // Gives the fault, if there is one.
  std::string run_test(runtime::Instance& instance, const TicKernel& test) {
    const auto located = [&](const std::string& text) {
      return concat(test.file, ":", test.line, ": ", text);
    };
    runtime::Status status = instance.launch(&test);
    if (status) status = instance.wait();
    // A failed check's message starts with its own place.
    if (!status) return status.code() == TIC_CHECK_FAILED ? status.message() : located(status.message());

    bool has_ended = false;
    status = tic_test_ended(instance.get(), &has_ended);
    if (status.code() == TIC_UNSUPPORTED) {
      if (!device_fault) device_fault = try_device();
      return device_fault->empty() ? "" : located(*device_fault);
    }
    if (!status) return located(status.message());
    return has_ended ? "" : located(test_did_not_end);
  }

  std::string try_device() const {
    // CPU code is called, with no driver between.
    if (device.info().cpu_variant != nullptr) return "";
    try {
      require_working_copies(device);
      if (const runtime::Bundle smoke = load_smoke(build, command.compiler_options.targets))
        run_smoke_kernel(device, smoke);
      return "";
    } catch (const Error& error) {
      return concat("nothing shows that this test ran, since the device fails a trial: ", error.what());
    }
  }

  const runtime::Device& device;
  const Command& command;
  const Builder& build;
  std::optional<std::string> device_fault;
};

}  // namespace

bool run_tests(const runtime::Bundle& bundle, const Command& command, const Builder& build) {
  const std::vector<const TicKernel*> tests = find_tests(bundle, command.test_filter);
  const std::vector<runtime::Device> devices = open_devices(bundle, command.devices, std::cout);
  size_t passed = 0;
  for (const runtime::Device& device : devices)
    passed += DeviceRun(device, command, build).run(bundle, tests);
  const size_t failed = devices.size() * tests.size() - passed;
  std::cout << passed << " passed, " << failed << " failed\n";
  return failed == 0;
}

}  // namespace tic::cli

#include "cli/commands/test.h"

#include <iostream>
#include <optional>
#include <string_view>

#include "cli/commands/devices.h"
#include "cli/commands/settings.h"
#include "cli/data/bundle.h"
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

struct Tally {
  size_t passed = 0, skipped = 0;
};

class DeviceRun {
 public:
  DeviceRun(const runtime::Device& device, const Command& command, const Builder& build)
      : device(device), command(command), build(build) {}

  void run(const runtime::Bundle& bundle, const std::vector<const TicKernel*>& tests, Tally& tally) {
    std::cout << describe(device) << '\n';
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
      if (const runtime::Status runnable = instance->check_kernel(test); runnable.code() == TIC_UNSUPPORTED) {
        ++tally.skipped;
        std::cout << "  skip  " << test->name << '\n' << runnable.message() << '\n';
        continue;
      }
      const std::string fault = run_test(*instance, *test);
      tally.passed += fault.empty() ? 1 : 0;
      std::cout << (fault.empty() ? "  pass  " : "  FAIL  ") << test->name << '\n';
      if (!fault.empty()) std::cout << fault << '\n';
    }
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

bool run_tests(const runtime::Bundle& loaded, const Command& command, const Builder& build) {
  const runtime::Bundle bundle = with_settings(loaded, command.settings);
  const std::vector<const TicKernel*> tests = find_tests(bundle, command.test_filter);
  const std::vector<runtime::Device> devices = open_devices(loaded, command.devices, std::cout);
  Tally tally;
  for (const runtime::Device& device : devices) DeviceRun(device, command, build).run(bundle, tests, tally);
  const size_t failed = devices.size() * tests.size() - tally.passed - tally.skipped;
  std::cout << tally.passed << " passed, " << failed << " failed"
            << (tally.skipped == 0 ? "" : concat(", ", tally.skipped, " skipped")) << '\n';
  return failed == 0 && tally.passed > 0;
}

}  // namespace tic::cli

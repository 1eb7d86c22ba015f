#include "hardware_check/work.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "bench/time_workload.h"
#include "cli/commands/devices.h"
#include "cli/commands/test.h"
#include "cli/data/bundle.h"
#include "error.h"
#include "hardware_check/programs.h"
#include "hardware_check/timers/timer.h"

namespace tic::hardware_check {
namespace {

using cli::concat;

constexpr double checksum_tolerance = 1e-3;
constexpr double timing_limit_ms = 500;
constexpr size_t output_kept = 3000;

class Work {
 public:
  Work(const Check& check, const Device& device, const cli::Tell& tell)
      : check(check), device(device), tell(tell) {}

  void run_bundle(const runtime::Bundle& bundle, const std::vector<std::string>& tests) const {
    const runtime::Device opened = cli::value_of(
        cli::open_device(device.target, device.select, {.minimum_limits = check.minimum_limits}));
    if (const runtime::Status trial = try_bundle(opened, bundle); trial.code() == TIC_UNSUPPORTED)
      return tell({{"skipped", reason_for(trial)}});
    if (check.checksum)
      run_workload(opened, bundle);
    else
      for (const std::string& test : tests) run_test(opened, bundle, test);
  }

  void run_peer() const {
    begin(only_test_of(check));
    const ProgramOutcome outcome = run_program({check.peer, device.select, concat(timing_limit_ms)}, [] {});
    if (outcome.cannot_run) return skip(outcome.last_line());
    double checksum = 0, step_ms = 0, device_ms = 0;
    std::istringstream numbers(outcome.last_line());
    if (!outcome.has_succeeded || !(numbers >> checksum >> step_ms))
      cli::fail("the peer failed: ", outcome.output);
    require_checksum(checksum);
    tell({{"step_ms", step_ms}});
    if (numbers >> device_ms) tell({{"device_ms", device_ms}});
    finish(only_test_of(check), "");
  }

  void run_command() const {
    begin(only_test_of(check));
    std::filesystem::current_path(check.folder);
    setenv("TIC_TEST_ROOT", (check.folder / "trees").c_str(), 1);
    setenv("TIC_TEST_TARGET", device.target.c_str(), 1);
    // A program that is still writing has not hung.
    const ProgramOutcome outcome =
        run_program({"/bin/sh", "-c", "exec " + check.command}, [&] { tell(Json::object()); });
    const auto says = [&](const std::string& text) { return outcome.output.find(text) != std::string::npos; };
    if (outcome.cannot_run) return skip(outcome.last_line());
    if (!check.refusal.empty() && says(check.refusal)) return skip(check.refusal);
    if (outcome.has_succeeded && says(check.success)) return finish(only_test_of(check), "");
    const size_t cut = outcome.output.size() - std::min(outcome.output.size(), output_kept);
    finish(only_test_of(check), concat("'", check.command, "' did not pass\n", outcome.output.substr(cut)));
  }

 private:
  void begin(const std::string& test) const { tell({{"test", test}}); }
  void finish(const std::string& test, const std::string& fault) const {
    tell({{"finished", {{test, fault}}}, {"test", ""}});
  }
  void skip(const std::string& reason) const { tell({{"skipped", reason.substr(0, reason.find(';'))}}); }

  // Without the device's name or the remedy.
  static std::string reason_for(const runtime::Status& refusal) {
    const std::string reason = refusal.message().substr(refusal.message().find("': ") + 3);
    return reason.substr(0, reason.find(';'));
  }

  // A workload needs all of its kernels.
  runtime::Status try_bundle(const runtime::Device& opened, const runtime::Bundle& bundle) const {
    const auto instance = runtime::Instance::create(opened, bundle);
    runtime::Status status = static_cast<const runtime::Status&>(instance);
    for (const TicKernel* kernel : bundle.kernels())
      if (status && check.checksum) status = instance->check_kernel(kernel);
    return status;
  }

  // Any fault but a failed check may have spoiled the device, and so ends the process.
  void run_test(const runtime::Device& opened, const runtime::Bundle& bundle, const std::string& test) const {
    auto instance = cli::value_of(runtime::Instance::create(opened, bundle));
    const TicKernel* kernel = cli::value_of(bundle.find_kernel(test));
    if (const runtime::Status runnable = instance.check_kernel(kernel); runnable.code() == TIC_UNSUPPORTED)
      return tell({{"refused", {{test, reason_for(runnable)}}}});
    begin(test);
    runtime::Status status = instance.launch(kernel);
    if (status) status = instance.wait();
    if (status.code() == TIC_CHECK_FAILED) return finish(test, status.message());
    cli::require(status);
    bool has_ended = false;
    cli::require(tic_test_ended(instance.get(), &has_ended));
    finish(test, has_ended ? "" : cli::test_did_not_end);
  }

  void require_checksum(double checksum) const {
    const double expected = check.checksum.value_or(NAN);
    const double tolerance = check.is_exact ? 0 : checksum_tolerance;
    if (std::abs(checksum - expected) <= tolerance * std::abs(expected)) return;
    cli::fail(std::setprecision(10), "the checksum is ", checksum, ", not ", expected);
  }

  void run_workload(const runtime::Device& opened, const runtime::Bundle& bundle) const {
    begin(only_test_of(check));
    const bench::Timing by_host = bench::time_workload(opened, bundle, timing_limit_ms);
    require_checksum(by_host.checksum);
    tell({{"step_ms", by_host.step_ms}});
    if (const std::unique_ptr<Timer> timer = make_timer(bundle)) {
      const bench::Timing by_device = bench::time_workload(timer->device(), bundle, timing_limit_ms,
                                                           std::bind_front(&Timer::time_ms, timer.get()));
      require_checksum(by_device.checksum);
      tell({{"device_ms", by_device.step_ms}});
    }
    finish(only_test_of(check), "");
  }

  std::unique_ptr<Timer> make_timer(const runtime::Bundle& bundle) const {
    if (device.target == "cuda") return make_cuda_timer(device.select.c_str());
    if (device.target == "opengl") return make_opengl_timer(device.select.c_str());
    if (device.target == "vulkan") return make_vulkan_timer(device.select.c_str(), bundle);
    return nullptr;
  }

  const Check& check;
  const Device& device;
  const cli::Tell& tell;
};

}  // namespace

const char* only_test_of(const Check& check) { return check.checksum ? "checksum" : "program"; }

void run_check(const Check& check, const Device& device, const runtime::Bundle& bundle,
               const std::vector<std::string>& tests, const cli::Tell& tell) try {
  const Work work(check, device, tell);
  if (!check.peer.empty())
    work.run_peer();
  else if (!check.command.empty())
    work.run_command();
  else
    work.run_bundle(bundle, tests);
} catch (const rt::Error& error) {
  cli::fail(error.message);
}

}  // namespace tic::hardware_check

#include "hardware_check/job.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <span>

#include "bench/time_workload.h"
#include "cli/bundle.h"
#include "cli/devices.h"
#include "cli/error.h"
#include "cli/test.h"
#include "hardware_check/peer.h"

namespace tic::hardware_check {
namespace {

using cli::Child;
using cli::concat;

constexpr double checksum_tolerance = 1e-3;
constexpr double timing_limit_ms = 1000;
constexpr char workload_test[] = "checksum";

std::string missing_capability(const TicTarget& target, const TicDeviceInfo& device) {
  const std::span present(device.capabilities, device.capability_count);
  for (const std::string_view needed : std::span(target.capabilities, target.capability_count))
    if (std::ranges::count(present, needed) == 0) return std::string(needed);
  return "";
}

void judge_workload(const bench::Timing& timing, double expected, const Child::Tell& tell) {
  const bool is_right = std::abs(timing.checksum - expected) <= checksum_tolerance * std::abs(expected);
  if (!is_right) cli::fail(std::setprecision(9), "the checksum is ", timing.checksum, ", not ", expected);
  tell({{"finished", {{workload_test, ""}}}, {"step_ms", timing.step_ms}, {"test", ""}});
}

void run_workload(const runtime::Device& device, const runtime::Bundle& bundle, double expected,
                  const Child::Tell& tell) {
  tell({{"test", workload_test}});
  judge_workload(bench::time_workload(device, bundle, timing_limit_ms), expected, tell);
}

void run_peer(const std::filesystem::path& peer, const Device& device, double expected,
              const Child::Tell& tell) {
  tell({{"test", workload_test}});
  const PeerResult result = time_peer(peer, device.select, timing_limit_ms);
  if (result.timing)
    judge_workload(*result.timing, expected, tell);
  else
    tell({{"lacks", concat("what the peer needs: ", result.refusal)}});
}

// Any fault but a failed check may have spoiled the device, and so ends the process.
void run_tests(const runtime::Device& device, const runtime::Bundle& bundle,
               const std::vector<std::string>& tests, const Child::Tell& tell) {
  for (const std::string& test : tests) {
    auto instance = cli::value_of(runtime::Instance::create(device, bundle));
    tell({{"test", test}});
    runtime::Status status = instance.launch(cli::value_of(bundle.find_kernel(test)));
    if (status) status = instance.wait();
    if (status.code() != TIC_CHECK_FAILED) cli::require(status);
    tell({{"finished", {{test, status.message()}}}, {"test", ""}});
  }
}

}  // namespace

Job::Job(const Check& check, const Device& device, std::chrono::seconds timeout)
    : timeout_(timeout), result_{.check = &check, .device = &device} {
  if (!check.peer.empty()) {
    remaining_ = {workload_test};
    if (device.is_real()) return;
    result_.skipped = take_remaining();
    result_.reason = "a peer needs a real device";
    return;
  }
  try {
    bundle_ = cli::load_bundle(check.bundle);
    for (const TicKernel* kernel : bundle_.kernels())
      if (cli::is_named_as_test(kernel->name) && kernel->parameter_count == 0)
        remaining_.emplace_back(kernel->name);
    if (check.checksum) remaining_ = {workload_test};
    if (remaining_.empty()) cli::fail("the bundle has no test");
  } catch (const cli::Error& error) {
    result_.failed = 1;
    result_.failures.push_back({"loading", error.what()});
    return;
  }
  if (cli::find_target(bundle_, device.target) != nullptr) return;
  result_.skipped = take_remaining();
  result_.reason = concat(device.target, " has no 64-bit types");
}

void Job::work(const Child::Tell& tell) const {
  const Check& check = *result_.check;
  if (!check.peer.empty() && check.checksum)
    return run_peer(check.peer, *result_.device, *check.checksum, tell);
  const std::string& target = result_.device->target;
  const runtime::Device device = cli::value_of(
      cli::open_device(target, result_.device->select, {.minimum_limits = check.minimum_limits}));
  const std::string missing = missing_capability(*cli::find_target(bundle_, target), device.info());
  if (!missing.empty())
    tell({{"lacks", missing}});
  else if (check.checksum)
    run_workload(device, bundle_, *check.checksum, tell);
  else
    run_tests(device, bundle_, remaining_, tell);
}

size_t Job::take_remaining() { return std::exchange(remaining_, {}).size(); }

void Job::record_finished_tests(const Json& facts) {
  const Json finished = facts.value("finished", Json::object());
  for (const auto& [test, fault] : finished.items()) {
    std::erase(remaining_, test);
    const bool passed = fault.get_ref<const std::string&>().empty();
    ++(passed ? result_.passed : result_.failed);
    if (!passed) result_.failures.push_back({test, fault});
  }
  if (facts.contains("step_ms")) result_.step_ms = facts.at("step_ms").get<double>();
  result_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

void Job::record(const Child::Outcome& outcome) {
  record_finished_tests(outcome.facts);
  if (outcome.facts.contains("lacks")) {
    result_.skipped = take_remaining();
    result_.reason = concat("the device lacks ", outcome.facts.at("lacks").get<std::string>());
  }
  if (outcome.death.empty() && outcome.error.empty()) return;

  const std::string test = outcome.facts.value("test", "");
  const char* stage = remaining_.empty() ? "closing" : "loading";
  std::string message = outcome.death.empty() ? outcome.error : outcome.death;
  if (!outcome.output.empty()) message += "\nits last output:\n" + outcome.output;
  result_.failures.push_back({test.empty() ? stage : test, message});
  result_.hangs += outcome.has_hung ? 1 : 0;
  // What stops a bundle from loading would stop it again.
  result_.failed += test.empty() ? std::max<size_t>(take_remaining(), 1) : std::erase(remaining_, test);
}

bool Job::has_ended() {
  if (child_ && child_->has_ended())
    record(std::exchange(child_, nullptr)->outcome());
  else if (!child_ && !remaining_.empty())
    child_ = std::make_unique<Child>([&](const Child::Tell& tell) { work(tell); }, timeout_);
  return !child_ && remaining_.empty();
}

void Job::give_up(const std::string& reason) {
  if (child_) record_finished_tests(std::exchange(child_, nullptr)->outcome().facts);
  if (remaining_.empty()) return;
  result_.not_run = take_remaining();
  result_.reason = reason;
}

}  // namespace tic::hardware_check

#include "hardware_check/job.h"

#include <algorithm>

#include "cli/data/bundle.h"
#include "cli/error.h"
#include "compiler/test_kernels.h"
#include "hardware_check/work.h"

namespace tic::hardware_check {

using cli::Child;
using cli::concat;

Job::Job(const Check& check, const Device& device, std::chrono::seconds timeout)
    : timeout_(timeout), result_{.check = &check, .device = &device} {
  if (check.checksum || check.bundle.empty()) remaining_ = {only_test_of(check)};
  if (!check.bundle.empty()) load_bundle();
  if (!check.obstacle.empty())
    skip(check.obstacle);
  else if (check.needs_real_device && !device.is_real())
    skip("it needs a real device");
  else if (!check.command.empty() && !device.is_default)
    skip("it runs only on the target's default device");
  else if (bundle_ && cli::find_target(bundle_, device.target) == nullptr)
    skip(concat(device.target, " has no 64-bit types"));
}

void Job::load_bundle() {
  try {
    bundle_ = cli::load_bundle(result_.check->bundle);
    for (const TicKernel* kernel : bundle_.kernels())
      if (!result_.check->checksum && compiler::is_named_as_test(kernel->name) &&
          kernel->parameter_count == 0)
        remaining_.emplace_back(kernel->name);
    if (remaining_.empty()) cli::fail("the bundle has no test");
  } catch (const cli::Error& error) {
    remaining_.clear();
    result_.failed = 1;
    result_.failures.push_back({"loading", error.what()});
  }
}

void Job::skip(const std::string& reason) {
  result_.skipped += take_remaining();
  result_.reason = reason;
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
  const Json refused = facts.value("refused", Json::object());
  for (const auto& [test, reason] : refused.items()) {
    result_.skipped += std::erase(remaining_, test);
    result_.reason = reason;
  }
  if (facts.contains("step_ms")) result_.step_ms = facts.at("step_ms").get<double>();
  if (facts.contains("device_ms")) result_.device_ms = facts.at("device_ms").get<double>();
  result_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

void Job::record(const cli::Outcome& outcome) {
  record_finished_tests(outcome.facts);
  if (outcome.facts.contains("skipped")) skip(outcome.facts.at("skipped"));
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
    child_ = std::make_unique<Child>(
        [&](const cli::Tell& tell) { run_check(*result_.check, *result_.device, bundle_, remaining_, tell); },
        timeout_);
  return !child_ && remaining_.empty();
}

void Job::give_up(const std::string& reason) {
  if (child_) record_finished_tests(std::exchange(child_, nullptr)->outcome().facts);
  if (remaining_.empty()) return;
  result_.not_run = take_remaining();
  result_.reason = reason;
}

}  // namespace tic::hardware_check

// One check on one device, in child processes.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <tic/runtime.hpp>
#include <vector>

#include "hardware_check/plan.h"

namespace tic::hardware_check {

struct Failure {
  std::string what;  // a test's name, or a stage such as loading
  std::string message;
};

// The counts are of tests; a workload or a test program is one.
struct Result {
  const Check* check = nullptr;
  const Device* device = nullptr;
  size_t passed = 0;
  size_t failed = 0;
  size_t skipped = 0;  // the check does not suit the device
  size_t not_run = 0;  // the check was cut short
  size_t hangs = 0;
  std::string reason;  // for those skipped or not run
  std::vector<Failure> failures;
  std::optional<double> step_ms, device_ms;  // of a workload's step, by the host's clock and the device's
  double seconds = 0;
};

class Job {
 public:
  // Each test gets `timeout`, and so does loading.
  Job(const Check& check, const Device& device, std::chrono::seconds timeout);

  // Works for a few milliseconds at most. After a crash or a hang, a new process takes the remaining tests.
  bool has_ended();
  // Ends the job, and counts its remaining tests as not run.
  void give_up(const std::string& reason);
  const Result& result() const { return result_; }

 private:
  void load_bundle();
  void skip(const std::string& reason);
  void record_finished_tests(const Json& facts);
  void record(const cli::Outcome& outcome);
  size_t take_remaining();

  std::chrono::seconds timeout_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  runtime::Bundle bundle_;
  std::vector<std::string> remaining_;
  std::unique_ptr<cli::Child> child_;
  Result result_;
};

}  // namespace tic::hardware_check

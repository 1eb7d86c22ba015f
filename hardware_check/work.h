// What a job's child process does. It tells these facts:
//
//   test                the one that is running, or ""
//   finished            for each test that has ended, its fault or ""
//   skipped             why the tests that remain cannot run on this device
//   step_ms, device_ms  a workload's step, by the host's clock and by the device's
#pragma once

#include <string>
#include <tic/runtime.hpp>
#include <vector>

#include "hardware_check/plan.h"

namespace tic::hardware_check {

// The name of the only test of a check that is not a bundle of tests.
const char* only_test_of(const Check& check);

void run_check(const Check& check, const Device& device, const runtime::Bundle& bundle,
               const std::vector<std::string>& tests, const cli::Tell& tell);

}  // namespace tic::hardware_check

// `test`: runs each parameterless kernel named test_* on a fresh instance on each device.
#pragma once

#include <tic/runtime.hpp>

#include "cli/commands/command_line.h"
#include "cli/commands/doctor/smoke.h"

namespace tic::cli {

// What to say of a test without a failed check, if tic_test_ended gives false.
inline constexpr char test_did_not_end[] =
    "the driver reported success, but did not run this test to its end; 'tic doctor' tries each device";

// Returns whether none failed and any passed. `build` is for the smoke kernel, which vouches for the device
// if the bundle is so old that its tests leave no mark.
bool run_tests(const runtime::Bundle& loaded, const Command& command, const Builder& build = {});

}  // namespace tic::cli

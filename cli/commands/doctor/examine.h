// Finds each target's devices and runs the smoke kernel on them. No driver is loaded into this process.
#pragma once

#include <chrono>
#include <tic/runtime.hpp>

#include "cli/commands/command_line.h"
#include "cli/commands/doctor/probe.h"

namespace tic::cli {

// A request has a "target", whose devices are counted, and may "select" one to try.
Probe make_probe(bool minimum_limits, const runtime::Bundle& smoke, const runtime::Bundle& exact);

// Gives one entry of the report's "targets", as docs/command-line.md describes it. If `smoke` is an empty
// handle, devices are opened and left "untested".
Json examine_target(const TargetChoice& target, const Probe& probe, const runtime::Bundle& smoke,
                    std::chrono::seconds time_limit);

}  // namespace tic::cli

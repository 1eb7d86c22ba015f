// One look at a driver, from a process of its own.
#pragma once

#include <chrono>

#include "cli/commands/doctor/outcome.h"

namespace tic::cli {

// Does what a request asks. On Windows the child is this program again, with the same command line.
using Probe = std::function<void(const Json& request, const Tell&)>;

Outcome run_probe(const Probe& probe, const Json& request, std::chrono::seconds time_limit);
// In such a child, does the work and ends the process.
void serve_if_child(const Probe& probe);

}  // namespace tic::cli

// `doctor`: what this machine can run, and why it cannot run the rest.
#pragma once

#include <functional>
#include <ostream>

#include "cli/commands/command_line.h"
#include "cli/commands/doctor/outcome.h"
#include "cli/commands/doctor/smoke.h"

namespace tic::cli {

// What tic has and tic-run has not.
struct Toolchain {
  // Gives the report's entries for the tools other than tic.
  std::function<Json()> versions;
  // Compiles the smoke kernel. Without this, the embedded files are a bundle already.
  Builder build;
};

// Gives the report, as docs/command-line.md describes it.
Json diagnose(const Command& command, const Toolchain& toolchain = {});

void print_report(std::ostream& out, const Json& report);

// Prints the report, and returns whether it has no problem.
bool doctor(const Command& command, const Toolchain& toolchain = {});

}  // namespace tic::cli

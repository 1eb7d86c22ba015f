#include "cli/commands/doctor/child.h"
#include "cli/commands/doctor/probe.h"

namespace tic::cli {

Outcome run_probe(const Probe& probe, const Json& request, std::chrono::seconds time_limit) {
  return Child::run([&](const Tell& tell) { probe(request, tell); }, time_limit);
}

// A fork goes straight to its work.
void serve_if_child(const Probe& /*probe*/) {}

}  // namespace tic::cli

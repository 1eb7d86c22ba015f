// tic-run: `tic run` and `tic test` for built bundles, and `tic doctor`, on machines without the compiler.
#include "cli/commands/command_line.h"
#include "cli/commands/doctor/doctor.h"
#include "cli/commands/run.h"
#include "cli/commands/test.h"
#include "cli/data/bundle.h"

int main(int argc, char** argv) {
  using namespace tic::cli;
  return run_program(Program::tic_run, argc, argv, [](const Command& command) {
    if (command.verb == Command::Verb::doctor) return doctor(command);
    Watch watch = Watch::of_bundle(command.input, command.devices.has("c"));
    const tic::runtime::Bundle bundle = watch.load();
    if (command.verb == Command::Verb::test) return run_tests(bundle, command);
    run_steps(bundle, command, watch);
    return true;
  });
}

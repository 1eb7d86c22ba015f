// tic: the compiler's command line.
#include <algorithm>

#include "cli/commands/command_line.h"
#include "cli/commands/doctor/toolchain.h"
#include "cli/commands/inspect.h"
#include "cli/commands/run.h"
#include "cli/commands/test.h"
#include "cli/data/bundle.h"
#include "cli/data/files.h"
#include "cli/error.h"
#include "compiler/compiler.h"

namespace tic::cli {
namespace {

namespace fs = std::filesystem;

void check_options(const compiler::Options& options) {
  const std::string pass = options.print_ir.value_or("");
  const std::vector<std::string> passes = compiler::printable_passes();
  if (!pass.empty() && pass != "all" && std::ranges::count(passes, pass) == 0)
    throw UsageError(
        concat("--print-ir: there is no pass '", pass, "'; give 'all' or one of ", join(passes)));
}

// A bundle that is thrown away after the run needs no other variant.
std::string variant_to_run(const DeviceChoice& choice) {
  const std::vector<std::string> runnable = runtime::cpu_variants();
  return choice.cpu_variant.empty() && !runnable.empty() ? runnable.back() : choice.cpu_variant;
}

Watch watch_input(const Command& command) {
  if (fs::is_directory(command.input)) {
    if (!command.compiler_flags_given.empty())
      throw UsageError(concat(command.compiler_flags_given.front(), " applies to a source file, but '",
                              command.input.string(), "' is a bundle's folder"));
    return Watch::of_bundle(command.input, command.devices.has("c"));
  }
  return Watch([&command](Watch::Paths& read) {
    // A loaded bundle no longer needs its folder, so even an interrupted run leaves nothing behind.
    const TemporaryFolder scratch;
    const fs::path folder = command.output.empty() ? scratch.path() / "bundle.tic" : command.output;
    compiler::Options options = command.compiler_options;
    if (command.output.empty() && !options.print_ir)
      options.only_cpu_variant = variant_to_run(command.devices);
    return compiler::build(options, folder, &read) ? load_bundle(folder, command.devices.has("c"))
                                                   : runtime::Bundle();
  });
}

bool execute(const Command& command) {
  check_options(command.compiler_options);
  switch (command.verb) {
    case Command::Verb::build:
      return compiler::build(command.compiler_options, command.output.empty()
                                                           ? fs::path(command.input).replace_extension(".tic")
                                                           : command.output);
    case Command::Verb::check: return compiler::check(command.compiler_options);
    case Command::Verb::inspect: inspect(command); return true;
    case Command::Verb::doctor: return doctor(command, linked_toolchain());
    case Command::Verb::run: {
      Watch watch = watch_input(command);
      const runtime::Bundle bundle = watch.load();
      if (bundle) run_steps(bundle, command, watch);
      return static_cast<bool>(bundle);
    }
    case Command::Verb::test: {
      const runtime::Bundle bundle = watch_input(command).load();
      return bundle &&
             run_tests(bundle, command, [](const compiler::Options& options, const fs::path& folder) {
               return compiler::build(options, folder);
             });
    }
  }
  return false;
}

}  // namespace
}  // namespace tic::cli

int main(int argc, char** argv) {
  return tic::cli::run_program(tic::cli::Program::tic, argc, argv, tic::cli::execute);
}

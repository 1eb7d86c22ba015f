// tic-run on Windows: `tic test` for built bundles, and `tic doctor`.
#include "cli/commands/command_line.h"
#include "cli/commands/doctor/doctor.h"
#include "cli/commands/test.h"
#include "cli/data/bundle.h"
#include "cli/data/linked_c.h"

tic::runtime::Bundle tic::cli::load_with_c(const std::filesystem::path& /*folder*/) {
  fail("on Windows the target c runs only in a program that compiles the bundle's c/kernels.c");
}

// NOLINTNEXTLINE(readability-identifier-naming)
int wmain(int count, wchar_t** wide_words) {
  using namespace tic::cli;
  std::vector<std::string> words(count);
  std::vector<char*> pointers(count);
  for (int k = 0; k < count; ++k)
    pointers[k] = (words[k] = std::filesystem::path(wide_words[k]).string()).data();
  return run_program(Program::tic_run, count, pointers.data(), [](const Command& command) {
    if (command.verb == Command::Verb::doctor) return doctor(command);
    if (command.verb == Command::Verb::run) throw UsageError("on Windows there are only 'test' and 'doctor'");
    return run_tests(load_bundle(command.input, command.devices.has("c")), command);
  });
}

// tic-interpret: runs kernels on the IR interpreter, at any stage of a target's pipeline.
#include <CLI/CLI.hpp>
#include <iostream>

#include "cli/error.h"
#include "cli/programs/interpret/interpret.h"
#include "compiler/driver/crashes.h"
#include "compiler/driver/stages.h"

namespace tic::cli {
namespace {

ir::interpreter::Liberties liberties_of(compiler::Target target) {
  using enum compiler::Target;
  if (target == cpu || target == cuda)
    throw UsageError("--liberties needs a --target with shaders, such as vulkan");
  return target == vulkan || target == opengl ? ir::interpreter::Liberties::vulkan
                                              : ir::interpreter::Liberties::without_precise;
}

struct CommandLine {
  CommandLine() {
    std::map<std::string, compiler::Target> targets;
    for (size_t k = 0; k < compiler::target_names.size(); ++k)
      targets.emplace(compiler::target_names[k], static_cast<compiler::Target>(k));
    auto repeated = [&](const char* name, std::vector<std::string>& words, const char* help) {
      return app.add_option(name, words, help)->allow_extra_args(false);
    };
    app.add_option("FILE", options.source, "A source file")->check(CLI::ExistingFile);
    app.add_option("--target", options.targets[0], "Whose pipeline to run; the default is cpu")
        ->transform(CLI::CheckedTransformer(targets).description(""));
    app.add_option("--cpu-variant", cpu_variant, "Whose vector width to use; the default is the widest");
    app.add_option("-O", level, "0 turns the optional passes off");
    app.add_flag("--debug", options.debug, "As for 'tic build'");
    app.add_flag("--unchecked", options.unchecked, "As for 'tic build'");
    app.add_flag("--fast-math", options.fast_math, "As for 'tic build'");
    app.add_flag("--exact", options.exact, "As for 'tic build'")->excludes("--fast-math");
    app.add_flag("--state-hash", options.hashes_state, "As for 'tic build'; call tic::state_hash for it");
    repeated("-D", options.defines, "Define a macro");
    repeated("-I", options.include_folders, "Search a folder for headers");
    repeated("--enable", enabled, "As for 'tic build'")
        ->delimiter(',')
        ->check(CLI::IsMember(compiler::capability_names));
    repeated("--setting", request.settings, "NAME=VALUE, in place of a setting's default");
    app.add_option("--seed", request.machine.seed, "The instance's random seed");
    app.add_option("--max-steps", request.machine.max_steps, "Stop a call that takes more")
        ->capture_default_str();
    auto* calls = repeated("--call", request.calls, "Run 'kernel(arguments)' and print its result");
    auto* tests = app.add_flag("--test", request.runs_tests, "Run each test_* kernel on a fresh instance")
                      ->excludes(calls);
    app.add_option("--filter", request.test_filter, "Only the tests whose name contains this")->needs(tests);
    auto* stages =
        repeated("--after", request.stages,
                 "Interpret this stage: frontend (the default), last, PASS, or PASS:N for its Nth run. "
                 "Several are compared with the earliest")
            ->delimiter(',');
    app.add_flag("--every-pass", request.at_every_pass, "Name the first pass that changes what the calls do")
        ->excludes(stages);
    app.add_option(
        "--coverage", request.coverage,
        "Run all passes, and write as JSON those that changed something, and the ops present and executed");
    app.add_flag("--liberties", takes_liberties,
                 "After the last pass, let shaders do to floats all that the target's drivers may");
    repeated("--without", left_out, "Leave this pass out")
        ->check(CLI::IsMember(compiler::printable_passes()));
    app.add_flag("--list", lists, "Print all ops and passes as JSON");
  }

  bool execute() {
    if (lists) return static_cast<bool>(std::cout << all_ops_and_passes() << '\n');
    if (options.source.empty()) throw UsageError("give a source file");
    options.optimize = level != 0;
    for (const std::string& capability : enabled) options.capabilities[capability] = true;
    if (takes_liberties) {
      request.machine.liberties = liberties_of(options.targets[0]);
      if (!request.at_every_pass) request.stages.emplace_back("last");
    }
    return with_stages(options, cpu_variant, [&](ir::Module& module, compiler::Pipeline pipeline) {
      std::erase_if(pipeline,
                    [&](const passes::Pass& pass) { return std::ranges::count(left_out, pass.name) != 0; });
      return interpret(request, module, pipeline, std::cout, std::cerr);
    });
  }

  CLI::App app{"Runs kernels on the IR interpreter, straight from the front end or after any pass."};
  compiler::Options options{.targets = {compiler::Target::cpu}};
  Interpretation request;
  std::string cpu_variant;
  std::vector<std::string> enabled, left_out;
  int level = 1;
  bool lists = false, takes_liberties = false;
};

}  // namespace
}  // namespace tic::cli

int main(int argc, char** argv) try {
  tic::cli::CommandLine command;
  try {
    command.app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return command.app.exit(error) == 0 ? 0 : 2;
  }
  return command.execute() ? 0 : 1;
} catch (const std::exception& error) {
  bool is_internal = dynamic_cast<const std::logic_error*>(&error) != nullptr;
  std::cerr << "error: " << (is_internal ? tic::compiler::internal_error_prefix : "") << error.what() << '\n';
  return dynamic_cast<const tic::cli::UsageError*>(&error) != nullptr ? 2 : 1;
}

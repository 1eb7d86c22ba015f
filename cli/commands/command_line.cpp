#include "cli/commands/command_line.h"

#include <tic/runtime.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <map>
#include <optional>
#include <span>

#include "cli/commands/help.h"
#include "cli/commands/target_options.h"
#include "cli/error.h"

namespace tic::cli {
namespace {

// What CLI11 gives a flag without `=`.
constexpr std::string_view flag_without_value = "true";

using Verb = Command::Verb;

constexpr uint64_t max_threads = 1024;
constexpr uint64_t max_timeout = 86400;

constexpr char compiler_group[] = "Compiling a source file";
constexpr char device_group[] = "Devices";
constexpr char step_group[] = "Steps, done in the order typed";

// An option that takes one word each time it is given.
CLI::Option* add_repeatable(CLI::App& app, const char* name, const char* word, const char* description) {
  return app.add_option(name)->description(description)->type_name(word)->take_all();
}

CLI::Option* add_single(CLI::App& app, const char* name, const char* word, const char* description) {
  return app.add_option(name)->description(description)->type_name(word)->take_last();
}

std::vector<std::string> words_of(const CLI::App& app, const char* name) {
  const CLI::Option* option = app.get_option_no_throw(name);
  return option == nullptr ? std::vector<std::string>() : option->results();
}

std::optional<std::string> word_of(const CLI::App& app, const char* name) {
  const std::vector<std::string> words = words_of(app, name);
  return words.empty() ? std::nullopt : std::optional(words.back());
}

CLI::App& add_verb(CLI::App& app, const char* name, const char* description, const char* input,
                   const std::string& footer) {
  CLI::App& verb = *app.add_subcommand(name, description);
  verb.footer(footer);
  verb.add_option("input")->description(input)->required();
  return verb;
}

CLI::Option* add_list(CLI::App& app, const char* name, const char* description) {
  return add_repeatable(app, name, "LIST", description)->delimiter(',');
}

constexpr char build_targets[] =
    "cpu, vulkan, opengl, cuda, or all for these four; gles, c, d3d11, d3d12, hlsl, msl";
constexpr char run_targets[] = "cpu, vulkan, opengl, cuda, or all for these four; gles, c, d3d11, d3d12";

void add_compiler_options(CLI::App& app, Command& command) {
  app.option_defaults()->group(compiler_group);
  add_repeatable(app, "-I", "DIR", "Look for #include files here too");
  add_repeatable(app, "-D", "NAME[=VALUE]", "Define a macro");
  add_single(app, "-O", "LEVEL", "-O0 turns optimisation off")
      ->check(CLI::IsMember({"0", "1", "2", "3"}).description(""));
  app.add_flag("--debug", command.compiler_options.debug, "Check assert(), and on the CPU look for races");
  app.add_flag("--unchecked", command.compiler_options.unchecked, "Leave out the checks of indices");
  add_list(app, "--enable", "Require float_atomics, subgroups or narrow_storage");
  add_list(app, "--disable", "Do without those, or float64, int64 or int64_atomics");
  add_list(app, "--cuda-arch", "Add cubins, such as sm_75,sm_90; needs ptxas");
  app.add_flag("--fast-math", command.compiler_options.fast_math, "Let floating point depart from IEEE");
  app.add_flag("--exact", command.compiler_options.exact, "Give the same bits on every target")
      ->excludes("--fast-math");
  app.add_flag("--state-hash", command.compiler_options.hashes_state,
               "Let the host hash the state, as --exact does");
  app.add_option("--checkpoint-memory", command.compiler_options.checkpoint_mebibytes,
                 "The most storage for each gradient's checkpoints")
      ->type_name("MIB")
      ->check(CLI::Range(1, 1 << 20).description(""));
  app.add_flag("--remarks", command.compiler_options.remarks, "Say what was optimised, by source line");
  // A flag, so that only `=` gives it a value and a file name after it stays a file name.
  app.add_flag("--print-ir")->description("Print the final IR; =PASS: after that pass; =all: after each");
  add_single(app, "--triple", "T",
             "The CPU code's platform: x86_64-linux or -windows; aarch64-linux, -android or -macos");
  add_list(app, "--bindings", "An engine's sets: sdl3, or as in read=0,write=1,arguments=2");
  app.add_flag("--no-indirect")->description("Use no indirect dispatch, for an engine that lacks it");
  add_single(app, "--shader-compiler", "COMMAND",
             "Add bytecode of HLSL, as in 'dxc -T cs_6_0 {input} -Fo {output}'");
  app.add_flag("--no-readback")->description("Refuse a kernel that would make the host wait for a GPU");
  add_single(app, "--diagnostics", "FORMAT", "text, json or sarif, on standard error");
}

void add_bundle_options(CLI::App& app, Command& command) {
  app.option_defaults()->group(compiler_group);
  add_single(app, "--name", "NAME", "Of the bundle, its header and its symbols (default: FILE)");
  app.add_flag("--embed", command.compiler_options.embed,
               "Add NAME_embedded.c, to link the bundle into a program");
  add_single(app, "--depfile", "FILE", "Write the files that were read as a Make rule");
  app.add_flag("--locate-headers", command.compiler_options.locates_headers,
               "Write NAME.paths.h beside the bundle, so that NAME.h finds your headers");
  app.add_flag("--force", command.compiler_options.force,
               "Replace files in the folder even if tic did not write them");
}

void add_gpu_options(CLI::App& app, Command& command) {
  add_repeatable(app, "--device", "[TARGET=]D", "A GPU's index, part of its name, or all");
  app.add_flag("--minimum-limits", command.devices.minimum_limits,
               "Act as a device with the lowest limits that its API allows");
}

void add_setting_option(CLI::App& app) {
  add_repeatable(app, "--setting", "NAME=VALUE", "Give a setting another value than its default");
}

void add_device_options(CLI::App& app, Command& command) {
  app.option_defaults()->group(device_group);
  add_single(app, "--seed", "N", "The seed of random() (default: 0)");
  add_single(app, "--threads", "N", "CPU threads (default: one for each core)");
  add_single(app, "--cpu-variant", "V", "sse4.2, avx2, avx512 or all (default: the best)");
  add_gpu_options(app, command);
}

void add_steps(CLI::App& app) {
  app.option_defaults()->group(step_group);
  add_repeatable(app, "--set", "FIELD=VALUE|FILE", "Fill a field or texture with a value, a .npy or a .png");
  add_repeatable(app, "--call", "'KERNEL(ARGS)'", "Run a kernel and print its result, if it has one");
  add_repeatable(app, "--repeat", "N", "Make the next call N times");
  add_repeatable(app, "--save", "NAME=FILE", "Write a field, texture or array to a .npy or .png");
  add_repeatable(app, "--resize", "NAME=VALUE,...",
                 "Change settings, and keep the elements that are in both shapes");
  add_repeatable(app, "--save-state", "FILE",
                 "Write the settings and all fields, with their sparse structure");
  add_repeatable(app, "--load-state", "FILE", "Read what --save-state wrote, on any target");
  add_repeatable(app, "--snapshot", "NAME", "Keep the state on the device, under this name");
  add_repeatable(app, "--restore", "NAME", "Go back to a snapshot");
  app.add_flag("--hash")->description("Print a hash of the state");
  add_single(app, "--frames", "N", "Repeat the steps after this N times; %04d in a saved name counts them");
  add_single(app, "--show", "NAME", "Repeat the steps after this, and draw a field or texture in a window");
}

std::string examples(const CLI::App& app, std::span<const char* const> commands) {
  std::string text;
  for (const char* command : commands)
    text += concat(text.empty() ? "  " : "\n  ", app.get_name(), " ", command);
  return text;
}

void add_run_and_test(CLI::App& app, Program program, Command& command) {
  const char* input = program == Program::tic ? "FILE.tk, or a bundle's folder" : "A bundle's folder";
  CLI::App& run = add_verb(app, "run", "Set fields, call kernels and save the results", input,
                           help::run_values + examples(app, help::run_examples));
  CLI::App& test = add_verb(app, "test", "Run each parameterless kernel named test_* on fresh fields", input,
                            "Examples:\n" + examples(app, help::test_examples));
  for (CLI::App* verb : {&run, &test}) {
    add_list(*verb, "--target", run_targets)->required();
    add_setting_option(*verb);
  }
  run.add_flag("--profile")
      ->description("Print the time in each kernel and loop to stderr; =FILE.json: also write a trace");
  add_single(test, "--filter", "TEXT", "Run only the tests whose names contain this");
  add_steps(run);
  for (CLI::App* verb : {&run, &test}) {
    add_device_options(*verb, command);
    if (program != Program::tic) continue;
    add_single(*verb, "-o,--output", "DIR", "Keep the bundle in this folder")->group(compiler_group);
    add_compiler_options(*verb, command);
    add_bundle_options(*verb, command);
  }
}

void add_doctor(CLI::App& app, Command& command) {
  CLI::App& doctor = *app.add_subcommand("doctor", "List this machine's devices, and try a kernel on each");
  doctor.footer(help::doctor_footer + examples(app, help::doctor_examples));
  add_list(doctor, "--target", "Look only at these, and require a device for each one named");
  add_gpu_options(doctor, command);
  doctor.add_flag("--json", command.json, "Print the report as JSON");
  add_single(doctor, "--timeout", "SECONDS", "Give up on a silent driver after this (default: 30)");
  add_single(doctor, "--smoke", "DIR", "A bundle of the smoke kernel, to use in place of the built-in one");
}

void describe_tic(CLI::App& app, Command& command) {
  app.description("tic compiles kernels written in C++ into bundles for CPUs and GPUs.");
  CLI::App& build =
      add_verb(app, "build", "Compile a source file into a bundle", "FILE.tk", help::build_examples);
  add_list(build, "--target", build_targets)->required();
  add_single(build, "-o,--output", "DIR", "The bundle's folder (default: FILE.tic)");
  add_compiler_options(build, command);
  add_bundle_options(build, command);

  add_run_and_test(app, Program::tic, command);

  CLI::App& check = add_verb(app, "check", "Report a source file's faults, by default for all targets",
                             "FILE.tk", help::check_examples);
  add_list(check, "--target", build_targets);
  add_compiler_options(check, command);

  CLI::App& inspect = add_verb(app, "inspect", "List a bundle's kernels, settings, fields and targets",
                               "A bundle's folder", help::inspect_examples);
  inspect.add_flag("--dot", command.draws_trees, "Draw the layout trees for Graphviz instead");
  add_setting_option(inspect);
  add_doctor(app, command);
  app.footer(help::tic_footer);
}

void describe_tic_run(CLI::App& app, Command& command) {
  app.description("tic-run runs the bundles that 'tic build' makes, without the compiler.");
  add_run_and_test(app, Program::tic_run, command);
  add_doctor(app, command);
  app.footer(help::tic_run_footer);
}

void read_compiler_options(const CLI::App& verb, Command& command) {
  for (const CLI::Option* option : verb.parse_order()) {
    if (option->get_group() == compiler_group) command.compiler_flags_given.push_back(option->get_name());
  }
  if (word_of(verb, "--output") == "") throw UsageError("-o needs a folder's name");
  command.output = word_of(verb, "--output").value_or("");
  compiler::Options& options = command.compiler_options;
  options.source = command.input;
  options.include_folders = words_of(verb, "-I");
  options.defines = words_of(verb, "-D");
  read_capabilities(words_of(verb, "--enable"), true, command);
  read_capabilities(words_of(verb, "--disable"), false, command);
  read_cuda_architectures(words_of(verb, "--cuda-arch"), command);
  read_binding_sets(words_of(verb, "--bindings"), command);
  options.allows_indirect = words_of(verb, "--no-indirect").empty();
  if (const auto text = word_of(verb, "--shader-compiler")) {
    options.shader_compiler = CLI::detail::split_up(*text);
    if (text->find("{input}") == std::string::npos || text->find("{output}") == std::string::npos)
      throw UsageError("--shader-compiler needs a command that has {input} and {output}");
    if (std::ranges::count(options.targets, compiler::Target::hlsl) == 0)
      throw UsageError("--shader-compiler compiles HLSL; add d3d11, d3d12 or hlsl to --target");
  }
  options.triple = word_of(verb, "--triple").value_or("");
  options.allows_readback = words_of(verb, "--no-readback").empty();
  options.depfile = word_of(verb, "--depfile").value_or("");
  options.name = word_of(verb, "--name").value_or("");
  if (word_of(verb, "--name") == "" || options.name.find('/') != std::string::npos)
    throw UsageError("--name needs a name that a file can have");
  const auto& formats = compiler::diagnostic_format_names;
  const auto* format = std::ranges::find(formats, word_of(verb, "--diagnostics").value_or("text"));
  if (format == formats.end()) throw UsageError("--diagnostics takes one of " + join(formats));
  options.diagnostic_format = static_cast<compiler::DiagnosticFormat>(format - formats.begin());
  options.optimize = word_of(verb, "-O") != "0";
  options.print_ir = word_of(verb, "--print-ir");
  if (options.print_ir == flag_without_value) options.print_ir = "";
}

void read_device_options(const CLI::App& verb, Command& command) {
  if (const auto profile = word_of(verb, "--profile")) {
    command.profile = true;
    if (*profile != flag_without_value) command.trace_file = *profile;
  }
  if (const auto seed = word_of(verb, "--seed")) command.seed = parse_count("--seed", *seed, 0, UINT64_MAX);
  if (const auto threads = word_of(verb, "--threads"))
    command.devices.threads = parse_count("--threads", *threads, 1, max_threads);
  command.devices.cpu_variant = word_of(verb, "--cpu-variant").value_or("");
  read_device_selections(words_of(verb, "--device"), command);
}

Step read_assignment(Step::Kind kind, const std::string& label, const std::string& word, const char* form) {
  const size_t equals = word.find('=');
  const std::string name = CLI::detail::trim_copy(word.substr(0, equals));
  const std::string value =
      equals == std::string::npos ? "" : CLI::detail::trim_copy(word.substr(equals + 1));
  if (name.empty() || value.empty()) throw UsageError(concat(label, ": expected ", form));
  return {kind, label, name, value};
}

void read_settings(const std::string& option, const std::string& word, std::vector<Assignment>& settings) {
  for (const std::string& part : CLI::detail::split(word, ',')) {
    const Step step =
        read_assignment(Step::Kind::resize, concat(option, " '", word, "'"), part, "NAME=VALUE");
    settings.push_back({step.name, step.value});
  }
}

std::vector<Step> read_steps(const CLI::App& verb) {
  std::vector<Step> steps;
  std::map<const CLI::Option*, size_t> words_read;
  std::optional<uint64_t> repeat;
  bool has_frames = false;
  for (const CLI::Option* option : verb.parse_order()) {
    if (option->get_group() != step_group) continue;
    const std::string name = option->get_name();
    if (name == "--frames" || name == "--show") {
      has_frames = true;
      continue;
    }
    const std::string& word = option->results().at(words_read[option]++);
    const std::string label = concat(name, " '", word, "'");
    if (name == "--hash") {
      steps.push_back({Step::Kind::hash, name});
    } else if (name == "--snapshot" || name == "--restore") {
      steps.push_back({name == "--snapshot" ? Step::Kind::snapshot : Step::Kind::restore, label, word});
    } else if (name == "--set") {
      steps.push_back(
          read_assignment(Step::Kind::set, label, word, "FIELD=VALUE, FIELD=FILE.npy or FIELD=FILE.png"));
    } else if (name == "--save") {
      steps.push_back(read_assignment(Step::Kind::save, label, word, "NAME=FILE.npy or NAME=FILE.png"));
    } else if (name == "--save-state" || name == "--load-state") {
      steps.push_back(
          {name == "--save-state" ? Step::Kind::save_state : Step::Kind::load_state, label, "", word});
    } else if (name == "--resize") {
      steps.push_back({Step::Kind::resize, label});
      read_settings(name, word, steps.back().settings);
    } else if (name == "--call") {
      steps.push_back({Step::Kind::call, label, "", word, repeat.value_or(1)});
      repeat.reset();
    } else {
      if (repeat) throw UsageError("--repeat is given twice for one --call");
      repeat = parse_count("--repeat", word, 0, UINT64_MAX);
      continue;
    }
    steps.back().is_in_frames = has_frames;
  }
  if (has_frames && std::ranges::none_of(steps, &Step::is_in_frames))
    for (Step& step : steps)
      step.is_in_frames = step.kind != Step::Kind::set && step.kind != Step::Kind::load_state &&
                          step.kind != Step::Kind::resize;
  if (repeat) throw UsageError("--repeat applies to the next --call, but none follows it");
  return steps;
}

void read_command(const CLI::App& verb, Command& command) {
  const std::map<std::string, Verb> verbs = {{"build", Verb::build},     {"run", Verb::run},
                                             {"test", Verb::test},       {"check", Verb::check},
                                             {"inspect", Verb::inspect}, {"doctor", Verb::doctor}};
  command.verb = verbs.at(verb.get_name());
  command.input = word_of(verb, "input").value_or("");
  command.test_filter = word_of(verb, "--filter").value_or("");
  command.smoke_bundle = word_of(verb, "--smoke").value_or("");
  if (const auto timeout = word_of(verb, "--timeout"))
    command.timeout = std::chrono::seconds(parse_count("--timeout", *timeout, 1, max_timeout));
  for (const std::string& word : words_of(verb, "--setting"))
    read_settings("--setting", word, command.settings);
  command.steps = read_steps(verb);
  command.compiler_options.hashes_state |=
      std::ranges::count(command.steps, Step::Kind::hash, &Step::kind) != 0;
  if (const auto frames = word_of(verb, "--frames"))
    command.frames = parse_count("--frames", *frames, 0, UINT64_MAX);
  if (word_of(verb, "--show") == "") throw UsageError("--show needs the name of a field or a texture");
  command.shown = word_of(verb, "--show").value_or("");
  read_targets(words_of(verb, "--target"), command);
  read_device_options(verb, command);
  read_compiler_options(verb, command);
}

bool is_subcommand(const CLI::App& app, const std::string& word) {
  return !app.get_subcommands([&](const CLI::App* verb) { return verb->get_name() == word; }).empty();
}

// Gives nothing after --help or --version.
std::optional<Command> parse(Program program, const char* program_name, std::vector<std::string> words) {
  Command command;
  CLI::App app("", program_name);
  app.get_formatter()->column_width(28);
  app.require_subcommand(1);
  app.allow_windows_style_options(false);
  app.set_version_flag("--version", concat(program_name, " ", tic_version()), "Print the version and exit");
  (program == Program::tic ? describe_tic : describe_tic_run)(app, command);

  if (words.empty()) throw UsageError("a subcommand is needed\n\n" + app.help());
  if (!is_subcommand(app, words.front()) && app.get_option_no_throw(words.front()) == nullptr) {
    if (program == Program::tic)
      throw UsageError(
          concat("'", words.front(),
                 "' is not a subcommand; start with build, run, test, check, inspect or doctor"));
    words.insert(words.begin(), "run");
  }
  std::ranges::reverse(words);  // as CLI11 takes them
  try {
    app.parse(words);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> verbs = app.get_subcommands();
    throw UsageError(concat(error.what(), "; see '", program_name,
                            verbs.empty() ? "" : " " + verbs.front()->get_name(), " --help'"));
  }
  read_command(*app.get_subcommands().front(), command);
  return command;
}

}  // namespace

int report_errors(const char* program_name, const std::function<int()>& body) {
  const auto report = [&](const char* message, int status) {
    std::cerr << program_name << ": error: " << message << '\n';
    return status;
  };
  try {
    const int status = body();
    if (!std::cout.flush()) fail("cannot write to standard output");
    return status;
  } catch (const UsageError& error) {
    return report(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return report("out of memory", 1);
  } catch (const std::exception& error) {
    return report(error.what(), 1);
  }
}

int run_program(Program program, int argc, char** argv, const std::function<bool(const Command&)>& execute) {
  const char* name = program == Program::tic ? "tic" : "tic-run";
  return report_errors(name, [&] {
    const std::optional<Command> command = parse(program, name, {argv + 1, argv + argc});
    return !command || execute(*command) ? 0 : 1;
  });
}

}  // namespace tic::cli

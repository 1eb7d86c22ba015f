#include "cli/commands/target_options.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>

#include "cli/error.h"

namespace tic::cli {
namespace {

using compiler::Target;

constexpr int oldest_cuda_architecture = 75;
constexpr int highest_cuda_architecture = 999;

std::string trim(const std::string& word) {
  const size_t start = word.find_first_not_of(" \t");
  return start == std::string::npos ? "" : word.substr(start, word.find_last_not_of(" \t") + 1 - start);
}

std::optional<Target> find_target(std::string_view name) {
  if (name == "d3d11" || name == "d3d12") return Target::hlsl;
  const auto* found = std::ranges::find(compiler::target_names, name);
  if (found == compiler::target_names.end()) return std::nullopt;
  return static_cast<Target>(found - compiler::target_names.begin());
}

void add_target(Target target, const std::string& name, bool is_named, Command& command) {
  const bool only_compiles = command.verb == Command::Verb::build || command.verb == Command::Verb::check;
  if ((name == "hlsl" || name == "msl") && !only_compiles)
    throw UsageError(concat(name, " cannot be run, since ",
                            name == "hlsl" ? "it needs the device d3d11 or d3d12" : "tic has no Metal loader",
                            "; 'tic build --target ", name,
                            "' exports the shaders for an engine to dispatch"));
  std::vector<TargetChoice>& targets = command.devices.targets;
  const auto earlier = std::ranges::find(targets, name, &TargetChoice::name);
  if (earlier != targets.end()) {
    earlier->is_named |= is_named;
    return;
  }
  targets.push_back({.name = name, .is_named = is_named});
  std::vector<Target>& built = command.compiler_options.targets;
  if (std::ranges::count(built, target) == 0) built.push_back(target);
}

// As in read=0,write=1,arguments=2.
void read_binding_set(const std::string& word, compiler::BindingSets& sets) {
  constexpr uint64_t max_set = 31;
  const size_t equals = word.find('=');
  const std::string kind = trim(word.substr(0, equals));
  if (equals == std::string::npos || (kind != "read" && kind != "write" && kind != "arguments"))
    throw UsageError(concat("--bindings: '", word, "' is not 'sdl3', read=SET, write=SET or arguments=SET"));
  const int set = static_cast<int>(parse_count("--bindings", trim(word.substr(equals + 1)), 0, max_set));
  if (kind == "arguments")
    sets.arguments = set;
  else
    (kind == "read" ? sets.read : sets.write) = set;
}

}  // namespace

// CLI11 would read -1 as the largest unsigned number, and 010 as 8.
uint64_t parse_count(const char* option, const std::string& text, uint64_t lowest, uint64_t highest) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || *end != '\0' || value < lowest || value > highest)
    throw UsageError(
        concat(option, " needs a whole number from ", lowest, " to ", highest, ", not '", text, "'"));
  return value;
}

void read_targets(const Words& words, Command& command) {
  for (const std::string& word : words.empty() ? Words{"all"} : words) {
    const std::string name = trim(word);
    if (name == "all") {
      for (size_t i = 0; i < compiler::targets_in_all; ++i)
        add_target(static_cast<Target>(i), std::string(compiler::target_names[i]), false, command);
      continue;
    }
    const std::optional<Target> target = find_target(name);
    if (!target)
      throw UsageError(concat("'", name, "' is not a target; give one or more of ",
                              join(compiler::target_names), ", d3d11, d3d12, or 'all' for the first four"));
    add_target(*target, name, true, command);
  }
  if (!words.empty() || command.verb != Command::Verb::doctor) return;
  for (const std::string& name : is_windows ? Words{"d3d11", "d3d12"} : Words{"gles"})
    add_target(name == "gles" ? Target::gles : Target::hlsl, name, false, command);
}

void read_device_selections(const Words& words, Command& command) {
  std::vector<TargetChoice>& targets = command.devices.targets;
  std::string for_every_target;
  for (const std::string& word : words) {
    const size_t equals = word.find('=');
    const std::string selection = trim(equals == std::string::npos ? word : word.substr(equals + 1));
    if (selection.empty()) throw UsageError("--device needs an index, part of a name or 'all'");
    if (equals == std::string::npos) {
      for_every_target = selection;
      continue;
    }
    const std::string name = trim(word.substr(0, equals));
    const auto target = std::ranges::find(targets, name, &TargetChoice::name);
    if (target == targets.end() || !target->is_gpu())
      throw UsageError(concat("--device '", word, "': '", name, "' is not a GPU target given to --target"));
    target->device = selection;
    target->is_named = true;
  }
  for (TargetChoice& target : targets)
    if (target.is_gpu() && target.device.empty()) target.device = for_every_target;
}

void read_capabilities(const Words& words, bool enable, Command& command) {
  for (const std::string& word : words) {
    const std::string name = trim(word);
    if (std::ranges::count(compiler::capability_names, name) == 0)
      throw UsageError(concat(enable ? "--enable" : "--disable", ": '", name,
                              "' is not a capability; give one or more of ",
                              join(compiler::capability_names)));
    if (command.compiler_options.capabilities.emplace(name, enable).first->second != enable)
      throw UsageError(concat(name, " is given to both --enable and --disable"));
  }
  const auto& chosen = command.compiler_options.capabilities;
  if (chosen.contains("int64_atomics") && chosen.at("int64_atomics") && chosen.contains("int64") &&
      !chosen.at("int64"))
    throw UsageError("--enable int64_atomics needs int64, which is given to --disable");
}

void read_binding_sets(const Words& words, Command& command) {
  if (words.empty()) return;
  compiler::BindingSets& sets = command.compiler_options.binding_sets.emplace();
  for (const std::string& word : words) {
    if (word == "sdl3")
      sets = {.read = 0, .write = 1, .arguments = 2};
    else
      read_binding_set(word, sets);
  }
}

void read_cuda_architectures(const Words& words, Command& command) {
  compiler::Options& options = command.compiler_options;
  if (!words.empty() && std::ranges::count(options.targets, Target::cuda) == 0)
    throw UsageError("--cuda-arch adds cubins to the cuda target; add cuda to --target");
  for (const std::string& word : words) {
    const std::string name = trim(word);
    const std::string digits = name.substr(name.starts_with("sm_") ? 3 : 0);
    int number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || *end != '\0' || number < 0 || number > highest_cuda_architecture)
      throw UsageError(concat("--cuda-arch: '", name, "' is not an architecture; write it as sm_90 or 90"));
    if (number < oldest_cuda_architecture)
      throw UsageError(
          concat("--cuda-arch: sm_", number, " is too old; the oldest is sm_", oldest_cuda_architecture));
    if (std::ranges::count(options.cuda_architectures, number) == 0)
      options.cuda_architectures.push_back(number);
  }
  std::ranges::sort(options.cuda_architectures);
}

}  // namespace tic::cli

// The command lines of tic and tic-run: what they can say, and the exit status of what they ask for.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/compiler.h"

namespace tic::cli {

enum class Program { tic, tic_run };

#ifdef _WIN32
constexpr bool is_windows = true;
#else
constexpr bool is_windows = false;
#endif

struct Assignment {
  std::string name, value;
};

// A --set, --call or --save, as typed.
struct Step {
  enum class Kind { set, call, save, save_state, load_state, resize, hash, snapshot, restore };

  Kind kind = Kind::call;
  std::string label;  // the option and its argument, for messages
  std::string name;   // before the `=`; a call has none
  std::string value;
  uint64_t repeat = 1;
  bool is_in_frames = false;
  std::vector<Assignment> settings;  // of a resize
};

struct TargetChoice {
  bool is_gpu() const { return name != "cpu" && name != "c"; }

  std::string name;
  bool is_named = false;  // rather than brought in by `all`
  std::string device;     // an index, part of a name or "all"; empty for the best
};

struct DeviceChoice {
  std::vector<TargetChoice> targets;
  std::string cpu_variant;
  uint32_t threads = 0;
  bool minimum_limits = false;

  bool has(const std::string& name) const {
    return std::ranges::count(targets, name, &TargetChoice::name) != 0;
  }
  // What --device said, if it singled out a device.
  std::string gpu_asked_for() const {
    for (const TargetChoice& target : targets)
      if (!target.device.empty() && target.device != "all") return target.device;
    return "";
  }
};

struct Command {
  enum class Verb { build, run, test, check, inspect, doctor };

  Verb verb = Verb::run;
  std::filesystem::path input;
  std::filesystem::path output;
  compiler::Options compiler_options;
  std::vector<std::string> compiler_flags_given;
  DeviceChoice devices;
  std::vector<Assignment> settings;
  std::vector<Step> steps;
  std::optional<uint64_t> frames;  // how many, if limited
  std::string shown;               // the field or texture in the window
  uint64_t seed = 0;
  bool profile = false;
  std::string trace_file;
  std::string test_filter;
  bool json = false;
  bool draws_trees = false;
  std::filesystem::path smoke_bundle;
  std::chrono::seconds timeout{30};
};

// Prints any error that `body` throws. Returns the exit status, which is `body`'s if it throws none.
int report_errors(const char* program_name, const std::function<int()>& body);

// Parses the command line, passes it to `execute`, which returns whether all went well, and prints any
// error that either throws. Returns the exit status.
int run_program(Program program, int argc, char** argv, const std::function<bool(const Command&)>& execute);

}  // namespace tic::cli

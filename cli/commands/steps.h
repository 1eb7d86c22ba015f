// Checks the steps of `run` against a bundle, and turns them into actions. Nothing runs here, so a typo in
// the last step costs no long run.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <tic/runtime.hpp>
#include <vector>

#include "cli/commands/command_line.h"
#include "cli/data/stream.h"
#include "cli/live/controls.h"

namespace tic::cli {

// What the steps change on one device.
struct RunState {
  struct Array {
    runtime::Buffer buffer;
    Shape shape;
  };

  const runtime::Device& device;
  runtime::Instance instance;
  // With several devices, each saves under a name of its own, and only the last also under the name given.
  std::string file_tag;
  bool is_last_device = true;
  std::map<std::filesystem::path, std::filesystem::path> own_files;  // by the name given, in full
  bool has_read_16_bit_picture = false;
  std::map<const TicParameter*, Array> latest_arrays;
  std::map<std::string, runtime::Snapshot> snapshots;
  Controls controls;
};

using Action = std::function<void(RunState&)>;

struct Actions {
  std::vector<Action> once, each_frame;
};

Stream stream_of(const TicField& field, RunState& state);

Actions plan_steps(const runtime::Bundle& bundle, const std::vector<Step>& steps);

}  // namespace tic::cli

#include "cli/commands/run.h"

#include <algorithm>
#include <iostream>

#include "cli/commands/devices.h"
#include "cli/commands/profile.h"
#include "cli/commands/settings.h"
#include "cli/data/bundle.h"
#include "cli/data/files.h"
#include "cli/error.h"
#include "cli/live/progress.h"
#include "cli/live/show.h"

namespace tic::cli {
namespace {

// Errors come back as statuses too, and are printed with their context.
void print_log(void*, TicLogLevel level, const char* message) {
  if (level == TIC_LOG_ERROR) return;
  Progress::erase();
  (level == TIC_LOG_PRINT ? std::cout : std::cerr) << message << '\n';
}

// Such as "vulkan", or "cpu-avx2" and "vulkan-2" where a target has several devices.
std::string file_tag(const runtime::Device& device, const std::vector<runtime::Device>& devices) {
  const TicDeviceInfo& info = device.info();
  const auto is_alike = [&](const runtime::Device& other) {
    return std::string_view(other.info().target) == info.target;
  };
  if (std::ranges::count_if(devices, is_alike) == 1) return info.target;
  if (info.cpu_variant != nullptr) return concat(info.target, "-", info.cpu_variant);
  return concat(info.target, "-", 1 + std::count_if(devices.data(), &device, is_alike));
}

void run_frames(const Actions& actions, uint64_t count, RunState& state) {
  Progress progress("frame", count);
  for (Controls& controls = state.controls; controls.frame < count; progress.show(++controls.frame)) {
    controls.time = static_cast<double>(controls.frame) * Controls::steady_dt;
    for (const Action& action : actions.each_frame) action(state);
  }
}

}  // namespace

void run_steps(const runtime::Bundle& loaded, const Command& command, Watch& watch) {
  const runtime::Bundle bundle = with_settings(loaded, command.settings);
  const Actions actions = plan_steps(bundle, command.steps);
  const bool has_window = !command.shown.empty();
  if (has_window) shown_field(bundle, command.shown);
  const std::vector<runtime::Device> devices = open_devices(loaded, command.devices, std::cerr);
  if (has_window && devices.size() > 1) throw UsageError("--show runs on one device; name one target");
  const bool traces = !command.trace_file.empty();
  if (traces) check_writable(command.trace_file);
  Trace trace;
  tic_set_log(print_log, nullptr);
  for (const runtime::Device& device : devices) {
    if (devices.size() > 1) std::cerr << "running on " << describe(device) << '\n';
    require_working_copies(device);
    trace.begin_device(device);
    RunState state{device, value_of(runtime::Instance::create(device, bundle,
                                                              {.seed = command.seed,
                                                               .profile = command.profile,
                                                               .trace = traces ? Trace::record : nullptr,
                                                               .trace_user = &trace}))};
    if (devices.size() > 1) state.file_tag = file_tag(device, devices);
    state.is_last_device = &device == &devices.back();
    for (const Action& action : actions.once) action(state);
    if (has_window)
      show(bundle, command, watch, actions, state);
    else
      run_frames(actions, command.frames.value_or(0), state);
    if (command.profile) print_profile(device, state.instance);
  }
  if (traces) trace.write(command.trace_file);
  if (command.steps.empty() && !has_window)
    std::cerr << "note: no step was given; add --call 'KERNEL(ARGUMENTS)' to run a kernel\n";
}

}  // namespace tic::cli

#include "cli/commands/doctor/doctor.h"

#include <algorithm>
#include <iostream>

#include "cli/commands/doctor/examine.h"
#include "cli/commands/doctor/smoke.h"
#include "cli/data/bundle.h"
#include "cli/error.h"

namespace tic::cli {
namespace {

// Gives an empty handle, and the reason in the report, if there is none. Also shows that the compiler works.
runtime::Bundle find_smoke(const Command& command, const Toolchain& toolchain, bool is_exact, Json& report) {
  if (!is_exact && !command.smoke_bundle.empty())
    return load_bundle(command.smoke_bundle, command.devices.has("c"));
  try {
    runtime::Bundle smoke = load_smoke(toolchain.build, command.compiler_options.targets, is_exact);
    if (!smoke && !is_exact)
      report["notes"].push_back(
          "no kernel was run, since this program was built without the compiler; give --smoke the bundle "
          "from 'tic build cli/commands/doctor/smoke.tk --target all,gles'");
    return smoke;
  } catch (const std::runtime_error& error) {
    report["problems"].push_back(concat("there is no smoke kernel to run: ", error.what()));
    return {};
  }
}

bool has_usable_device(const Json& target) {
  return std::ranges::any_of(target.at("devices"), [](const Json& device) {
    return device.at("status") == "passed" || device.at("status") == "untested";
  });
}

// A machine may lack any GPU driver. What is there must work, and what was asked for must be there.
void add_problems(const TargetChoice& choice, const Json& target, Json& problems) {
  const size_t earlier = problems.size();
  if (target.at("status") == "failed") problems.push_back(concat("the ", choice.name, " driver is broken"));
  for (const Json& device : target.at("devices"))
    if (device.at("status") == "failed")
      problems.push_back(concat(choice.name, " device ", device.at("select").get<std::string>(), " failed"));
  if (problems.size() == earlier && (choice.is_named || choice.name == "cpu") && !has_usable_device(target))
    problems.push_back(concat(choice.name, " has no usable device"));
}

}  // namespace

Json diagnose(const Command& command, const Toolchain& toolchain) {
  Json report = {{"versions", {{"tic", {{"version", tic_version()}}}}},
                 {"targets", Json::array()},
                 {"notes", Json::array()},
                 {"problems", Json::array()}};
  if (toolchain.versions) report["versions"].update(toolchain.versions());
  const runtime::Bundle smoke = find_smoke(command, toolchain, false, report);
  const runtime::Bundle exact = smoke ? find_smoke(command, toolchain, true, report) : runtime::Bundle();
  const Probe probe = make_probe(command.devices.minimum_limits, smoke, exact);
  serve_if_child(probe);
  bool has_gpu = false;
  for (const TargetChoice& choice : command.devices.targets) {
    const Json target = examine_target(choice, probe, smoke, command.timeout);
    add_problems(choice, target, report["problems"]);
    has_gpu |= choice.is_gpu() && has_usable_device(target);
    report["targets"].push_back(target);
  }
  const std::string selection = command.devices.gpu_asked_for();
  if (!selection.empty() && !has_gpu && report["problems"].empty())
    report["problems"].push_back(concat("no target has a device that matches '", selection, "'"));
  return report;
}

bool doctor(const Command& command, const Toolchain& toolchain) {
  const Json report = diagnose(command, toolchain);
  if (command.json)
    std::cout << to_text(report, 2) << '\n';
  else
    print_report(std::cout, report);
  return report.at("problems").empty();
}

}  // namespace tic::cli

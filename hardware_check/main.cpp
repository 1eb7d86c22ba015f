// The hardware check: runs the bundles packed beside it on every real device of this machine.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <list>
#include <thread>

#include "cli/commands/doctor/doctor.h"
#include "cli/commands/target_options.h"
#include "cli/error.h"
#include "hardware_check/report.h"

namespace tic::hardware_check {
namespace {

using cli::concat;
using Clock = std::chrono::steady_clock;
using std::chrono::seconds;

// Each costs a whole timeout, so a device that keeps hanging would leave no time for the others.
constexpr size_t most_hangs = 3;

struct Options {
  cli::Words targets, devices, only, skip;
  bool software = false;
  bool list = false;
  std::string output;
  unsigned jobs = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 8U);
  unsigned timeout = 60;
  // With unpacking and the summary, under nine minutes.
  unsigned time_limit = 520;
};

// Gives nothing after --help.
std::optional<Options> parse(int argc, char** argv) {
  Options options;
  CLI::App app("Runs tic's tests and workloads on every real device, the most informative first.", "check");
  const auto add_list = [&](const char* name, cli::Words& words, const char* description) {
    return app.add_option(name, words, description)->type_name("LIST")->delimiter(',');
  };
  const auto add_count = [&](const char* name, unsigned& count, const char* description) {
    app.add_option(name, count, description)->type_name("N")->check(CLI::Range(1, 86400).description(""));
  };
  add_list("--only", options.only, "Run only these groups, files or GROUP/FILE; * is a wildcard");
  add_list("--skip", options.skip, "Leave these out");
  add_list("--target", options.targets, "Use and require these of cpu, vulkan, opengl, cuda and gles");
  app.add_option("--device", options.devices, "Use only the GPU with this index or part of a name")
      ->type_name("[TARGET=]D");
  app.add_flag("--software", options.software, "Also use software drivers and the CUDA driver's double");
  app.add_option("-o,--output", options.output, "Also save the results in this folder")->type_name("DIR");
  add_count("--time-limit", options.time_limit, "Stop and sum up after N seconds (default: 520)");
  add_count("--timeout", options.timeout, "A test has hung after N seconds (default: 60)");
  add_count("--jobs", options.jobs, "Run N bundles at once (default: half the cores, at most 8)");
  app.add_flag("--list", options.list, "Name the checks, in order, and run none");
  app.footer("Exit status: 0 all passed, 1 a failure, a missing target or an unfinished run, 2 wrong usage.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    app.exit(help);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw cli::UsageError(concat(error.what(), "; see 'check --help'"));
  }
  return options;
}

// Runs several jobs at a time, but a workload alone, so that nothing disturbs its timing.
class Scheduler {
 public:
  Scheduler(const Options& options, Clock::time_point began, Report& report)
      : options(options), began(began), report(report) {}

  void add(const Check& check, const Device& device) {
    wait_until_running(check.checksum ? 0 : options.jobs - 1);
    running.emplace_back(check, device, seconds(options.timeout));
    if (check.checksum) wait_until_running(0);
  }

  void wait_until_running(size_t most) {
    while (running.size() > most) running.remove_if([&](Job& job) { return advance(job); });
  }

  bool is_out_of_time() const { return Clock::now() - began >= seconds(options.time_limit); }

 private:
  bool advance(Job& job) {
    if (is_out_of_time()) job.give_up("the time limit was reached");
    if (job.result().hangs + report.total(&Result::hangs, job.result().device) >= most_hangs)
      job.give_up(concat("the device has hung ", most_hangs, " times"));
    if (!job.has_ended()) return false;
    report.add(job.result());
    return true;
  }

  const Options& options;
  const Clock::time_point began;
  Report& report;
  std::list<Job> running;
};

std::vector<Device> choose_devices(const std::vector<Device>& found, const Options& options, Report& report) {
  std::vector<Device> devices;
  for (const Device& device : found) {
    if (device.is_real() || options.software)
      devices.push_back(device);
    else
      report.print(concat("left out ", device.label(), ", which is not a GPU; --software includes it\n"));
  }
  return devices;
}

// Without --target, only OpenGL ES may be missing.
std::vector<std::string> find_problems(const Json& doctors_report, const cli::DeviceChoice& choice,
                                       const std::vector<Device>& devices) {
  std::vector<std::string> problems = doctors_report.at("problems");
  for (const cli::TargetChoice& target : choice.targets)
    if ((target.is_named || target.name != "gles") &&
        std::ranges::count(devices, target.name, &Device::target) == 0)
      problems.push_back(concat("the target ", target.name, " is missing: it has no real device"));
  return problems;
}

// Prints the last line, and returns whether all went well.
bool conclude(Report& report, const std::vector<std::string>& problems, const std::vector<Device>& devices) {
  const bool has_checked_gpu = std::ranges::any_of(devices, [&](const Device& device) {
    return device.kind == Device::Kind::gpu &&
           report.total(&Result::passed, &device) + report.total(&Result::failed, &device) != 0;
  });
  const size_t passed = report.total(&Result::passed);
  const size_t failed = report.total(&Result::failed);
  const size_t not_run = report.total(&Result::not_run);
  for (const std::string& problem : problems) report.print(concat("problem: ", problem, "\n"));
  report.print(concat(passed, " passed, ", failed, " failed, ", report.total(&Result::skipped), " skipped, ",
                      not_run, " not run", has_checked_gpu ? "" : "; no real GPU was checked", "\n"));
  return passed != 0 && failed == 0 && not_run == 0 && problems.empty();
}

int run(const Options& options) {
  const Clock::time_point began = Clock::now();
  cli::Command doctor = {.verb = cli::Command::Verb::doctor};
  doctor.timeout = std::min(doctor.timeout, seconds(options.timeout));
  cli::read_targets(options.targets, doctor);
  cli::read_device_selections(options.devices, doctor);
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  const std::vector<Check> checks = read_checks(folder, options.only, options.skip);
  if (options.list) {
    for (const Check& check : checks) std::cout << check.name << '\n';
    return 0;
  }

  Report report(options.output);
  const Json doctors_report = cli::diagnose(doctor);
  report.add_doctor(doctors_report);
  const std::vector<Device> devices =
      choose_devices(list_devices(doctors_report, doctor.devices), options, report);
  Scheduler scheduler(options, began, report);
  for (const Check& check : checks)
    for (const Device& device : devices)
      if (std::ranges::count(check.targets, device.target) != 0) scheduler.add(check, device);
  scheduler.wait_until_running(0);

  report.print_summary(devices);
  if (scheduler.is_out_of_time() && report.total(&Result::not_run) != 0)
    report.print("the time limit was reached; --skip leaves out what has run already\n");
  const std::vector<std::string> problems = find_problems(doctors_report, doctor.devices, devices);
  return conclude(report, problems, devices) ? 0 : 1;
}

}  // namespace
}  // namespace tic::hardware_check

int main(int argc, char** argv) {
  return tic::cli::report_errors("check", [&] {
    const auto options = tic::hardware_check::parse(argc, argv);
    return options ? tic::hardware_check::run(*options) : 0;
  });
}

#include "cli/commands/doctor/examine.h"

#include <algorithm>
#include <span>

#include "cli/commands/devices.h"
#include "cli/commands/doctor/smoke.h"
#include "cli/data/bundle.h"
#include "cli/error.h"

namespace tic::cli {
namespace {

struct Remedies {
  const char* missing;
  const char* broken;
};

Remedies remedies_for(const std::string& target) {
  if (target == "cpu")
    return {"none is needed while another variant works; tic needs at least x86-64-v2 (SSE4.2)",
            "choose another variant with --cpu-variant; loading CPU code needs /proc and executable memory "
            "files"};
  if (target == "c") return {"none is needed", "name another C compiler with CC, or other flags with CFLAGS"};
  if (target.starts_with("d3d") || (is_windows && target != "cuda"))
    return {is_windows ? "install the GPU maker's driver" : "run tic-run.exe on Windows",
            "update the GPU's driver"};
  if (target == "vulkan")
    return {
        "install the Vulkan loader and a Vulkan 1.1 driver (Debian: libvulkan1, and mesa-vulkan-drivers "
        "or the GPU maker's)",
        "update or reinstall the driver; VK_DRIVER_FILES=FILE.json makes the loader use only that one"};
  if (target == "cuda")
    return {
        "install NVIDIA's driver, which provides libcuda.so.1, for a GPU of sm_75 or later; the toolkit "
        "is not needed",
        "update or reinstall NVIDIA's driver and restart; nvidia-smi shows whether it works"};
  return {
      "install EGL and a driver with OpenGL 4.3 or ES 3.1 (Debian: libegl1, and libegl-mesa0 with "
      "libgl1-mesa-dri or the GPU maker's)",
      "update or reinstall the driver; __EGL_VENDOR_LIBRARY_FILENAMES=FILE.json makes EGL use only that one"};
}

void set_fault(Json& entry, const char* status, const std::string& reason, const char* remedy) {
  entry.update({{"status", status}, {"reason", reason}, {"remedy", remedy}});
}

Json notes_on(const TicDeviceInfo& info) {
  Json notes = Json::array();
  if (info.is_software)
    notes.push_back("this is a software driver: it runs on the CPU, and says nothing of a GPU");
  if (std::string_view(info.name).find("llvmpipe") != std::string_view::npos)
    notes.push_back(
        "before Mesa 25, llvmpipe allows an invocation 65,535 loop trips in all; a launch that needs more "
        "fails");
  return notes;
}

Json facts_of(const TicDeviceInfo& info) {
  Json facts = {{"name", info.name},
                {"software", info.is_software},
                {"capabilities", std::span(info.capabilities, info.capability_count)},
                {"notes", notes_on(info)}};
  if (info.cpu_variant != nullptr) facts["threads"] = info.threads;
  if (info.driver != nullptr) facts["driver"] = info.driver;
  if (const TicLimits* limits = info.limits) {
    facts["limits"] = {{"buffer_size", limits->buffer_size},           {"buffer_count", limits->buffer_count},
                       {"offset_alignment", limits->offset_alignment}, {"group_size", limits->group_size},
                       {"group_count", limits->group_count},           {"push_size", limits->push_size}};
  }
  return facts;
}

void count_devices(const std::string& target, const Tell& tell) {
  size_t count = 0;
  const runtime::Status status = tic_device_count(target.c_str(), &count);
  tell({{"count", count}, {"is_missing", status.code() == TIC_NO_DEVICE}});
  require(status);
}

// Other bundles run well on a device that is refused, so that is no failure.
Json try_exact(const runtime::Device& device, const runtime::Bundle& exact) {
  const runtime::Status trial = runtime::Instance::create(device, exact);
  if (trial.code() == TIC_UNSUPPORTED) return {{"passed", false}, {"reason", trial.message()}};
  require(trial);
  return {{"passed", true}};
}

class Examiner {
 public:
  Examiner(const TargetChoice& target, const Probe& probe, const runtime::Bundle& smoke,
           std::chrono::seconds time_limit)
      : target(target), probe(probe), smoke(smoke), time_limit(time_limit) {}

  Json examine() const {
    Json entry = {{"target", target.name}, {"status", "present"}, {"devices", Json::array()}};
    const std::vector<std::string> selections = target.name == "cpu" ? cpu_variants() : list_gpus(entry);
    for (const std::string& selection : selections) entry["devices"].push_back(examine_device(selection));
    return entry;
  }

 private:
  // Those that this processor lacks too.
  std::vector<std::string> cpu_variants() const {
    const TicTarget* built = smoke ? find_target(smoke, "cpu") : nullptr;
    if (built == nullptr) return runtime::cpu_variants();
    return {built->variants, built->variants + built->variant_count};
  }

  // What `select` takes for each device.
  std::vector<std::string> list_gpus(Json& entry) const {
    const Outcome outcome = run_probe(probe, {{"target", target.name}}, time_limit);
    if (!outcome.output.empty()) entry["output"] = outcome.output;
    if (!outcome.death.empty())
      set_fault(entry, "failed", concat("the driver ", outcome.death, " while listing its devices"),
                remedies.broken);
    else if (outcome.facts.value("is_missing", false))
      set_fault(entry, "missing", outcome.error, remedies.missing);
    else if (!outcome.error.empty())
      set_fault(entry, "failed", outcome.error, remedies.broken);
    if (entry["status"] != "present") return {};

    if (!target.device.empty() && target.device != "all") return {target.device};
    std::vector<std::string> indices(outcome.facts.at("count").get<size_t>());
    for (size_t i = 0; i < indices.size(); ++i) indices[i] = std::to_string(i);
    return indices;
  }

  Json examine_device(const std::string& selection) const {
    const Outcome outcome = run_probe(probe, {{"target", target.name}, {"select", selection}}, time_limit);
    const std::string stage = concat(" while ", outcome.facts.value("stage", "starting"));
    Json entry = {{"select", selection}, {"status", smoke ? "passed" : "untested"}};
    entry.update(outcome.facts.value("device", Json::object()));
    if (outcome.facts.contains("exact")) entry["exact"] = outcome.facts["exact"];
    if (!outcome.death.empty())
      set_fault(entry, "failed", concat("the driver ", outcome.death, stage), remedies.broken);
    else if (outcome.facts.value("is_missing", false))
      set_fault(entry, "missing", outcome.error,
                selection == target.device ? "leave out --device to see every device" : remedies.missing);
    else if (!outcome.error.empty())
      set_fault(entry, "failed", concat(outcome.error, ",", stage), remedies.broken);
    if (!outcome.output.empty()) entry["output"] = outcome.output;
    return entry;
  }

  const TargetChoice& target;
  const Probe& probe;
  const runtime::Bundle& smoke;
  const std::chrono::seconds time_limit;
  const Remedies remedies = remedies_for(target.name);
};

}  // namespace

Probe make_probe(bool minimum_limits, const runtime::Bundle& smoke, const runtime::Bundle& exact) {
  return [minimum_limits, &smoke, &exact](const Json& request, const Tell& tell) {
    if (!request.contains("select")) return count_devices(request.at("target"), tell);
    tell({{"stage", "opening the device"}});
    const auto device =
        open_device(request.at("target"), request.at("select"), {.minimum_limits = minimum_limits});
    tell({{"is_missing", device.code() == TIC_NO_DEVICE}});
    require(device);
    tell({{"device", facts_of(device->info())}, {"stage", "running the smoke kernel"}});
    if (smoke) run_smoke_kernel(*device, smoke);
    tell({{"stage", "trying its arithmetic for --exact"}});
    if (exact) tell({{"exact", try_exact(*device, exact)}});
    tell({{"stage", "closing the device"}});
  };
}

Json examine_target(const TargetChoice& target, const Probe& probe, const runtime::Bundle& smoke,
                    std::chrono::seconds time_limit) {
  return Examiner(target, probe, smoke, time_limit).examine();
}

}  // namespace tic::cli

#include "hardware_check/comparison.h"

#include <cmath>
#include <utility>

#include "hardware_check/format.h"

namespace tic::hardware_check {
namespace {

using cli::concat;

constexpr double goal_over_tuned = 0.9, goal_of_bandwidth = 0.9;

// The groups that run the workloads at one size.
struct Groups {
  std::string ours, plain, tuned;
};

// OpenGL adds such as "/PCIe/SSE2" to the name.
bool is_same_model(const Device& a, const Device& b) {
  return a.name.substr(0, a.name.find('/')) == b.name.substr(0, b.name.find('/'));
}

class Comparison {
 public:
  Comparison(const std::vector<Result>& results, const Device& device, std::string ours)
      : results(results), device(device), ours(std::move(ours)) {}

  std::string speed_ups(const std::string& peers, const char* description, std::optional<double> goal) const {
    cli::Table table;
    double product = 1;
    size_t compared = 0;
    for (const Result& result : results) {
      if (!result.check->name.starts_with(ours + "/") || result.device != &device) continue;
      const std::string workload = result.check->name.substr(ours.size() + 1);
      const std::optional<double> ratio = speed_up(workload, concat(peers, "/", workload));
      table.push_back({workload, ratio ? fixed(*ratio, 2) + "x" : "-"});
      product *= ratio.value_or(1);
      compared += ratio.has_value();
    }
    if (compared == 0) return "";
    const std::string part = compared == table.size() ? "" : concat(" of only ", compared);
    table.push_back({"geometric mean" + part, fixed(std::pow(product, 1.0 / compared), 2) + "x"});
    if (goal) table.push_back({"goal", fixed(*goal, 2) + "x"});
    return format_table(concat("speed-up of ", ours, " on ", device.label(), " over ", description), table,
                        "lr");
  }

  // The copy moves the bytes that a step of stream must.
  std::string bandwidth_share(const std::string& peers) const {
    const std::optional<double> share = speed_up("stream", peers + "/copy");
    if (!share) return "";
    return concat("\n", ours, "/stream on ", device.label(), " reaches ", fixed(100 * *share, 0),
                  "% of the copy bandwidth; the goal is ", fixed(100 * goal_of_bandwidth, 0), "%\n");
  }

 private:
  const Result* find_passed(const std::string& check) const {
    const Result* on_same_model = nullptr;
    for (const Result& result : results) {
      if (result.check->name != check || result.passed == 0) continue;
      if (result.device == &device) return &result;
      if (result.device->target != device.target && is_same_model(*result.device, device))
        on_same_model = &result;
    }
    return on_same_model;
  }

  // By the devices' clocks if both have one, and else by the host's for both.
  std::optional<double> speed_up(const std::string& workload, const std::string& peer) const {
    const Result *own = find_passed(concat(ours, "/", workload)), *theirs = find_passed(peer);
    if (own == nullptr || own->device != &device || theirs == nullptr) return std::nullopt;
    if (own->device_ms && theirs->device_ms) return *theirs->device_ms / *own->device_ms;
    if (own->step_ms && theirs->step_ms) return *theirs->step_ms / *own->step_ms;
    return std::nullopt;
  }

  const std::vector<Result>& results;
  const Device& device;
  const std::string ours;
};

}  // namespace

std::string compare_with_peers(const std::vector<Result>& results, const Device& device) {
  std::string text;
  for (const Groups& groups : {Groups{"workloads-fast-math", "cuda-peers", "tuned-cuda-peers"},
                               Groups{"large", "large-cuda-peers", "large-tuned-cuda-peers"}}) {
    const Comparison comparison(results, device, groups.ours);
    text += comparison.speed_ups(groups.plain, "plain CUDA C++", std::nullopt);
    text += comparison.speed_ups(groups.tuned, "tuned CUDA C++", goal_over_tuned);
    text += comparison.bandwidth_share(groups.plain);
  }
  return text + Comparison(results, device, "algorithms").speed_ups("cub-peers", "CUB", std::nullopt);
}

}  // namespace tic::hardware_check

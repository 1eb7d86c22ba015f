#include "system/cpu_quota.h"

#include <algorithm>
#include <fstream>

namespace tic::rt::system {
namespace {

// Version 2 has both numbers in one file, and "max" for no limit. Version 1 has two files, and -1.
uint32_t quota_in(const std::string& folder) {
  int64_t quota = 0, period = 0;
  if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return UINT32_MAX;
  return static_cast<uint32_t>(std::min<int64_t>((quota - 1) / period + 1, UINT32_MAX));
}

}  // namespace

uint32_t cpu_quota(const std::string& root) {
  uint32_t cores = UINT32_MAX;
  std::ifstream groups(root + "/proc/self/cgroup");
  // Each line is NUMBER:CONTROLLERS:PATH.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    const std::string mount = (root + "/sys/fs/cgroup/").append(controllers);
    // Every group above has a say. In a container, the mount itself is the container's group.
    for (size_t end = path.size(); end != std::string::npos;
         end = end > 0 ? path.rfind('/', end - 1) : std::string::npos)
      cores = std::min(cores, quota_in(mount + path.substr(0, end)));
  }
  return cores;
}

}  // namespace tic::rt::system

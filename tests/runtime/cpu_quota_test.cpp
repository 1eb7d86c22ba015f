// Containers' CPU limits, read from imitations of /proc and /sys.
#include "system/cpu_quota.h"

#include <unistd.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <fstream>

namespace {

namespace fs = std::filesystem;

uint32_t quota_with(const char* groups, std::initializer_list<std::pair<const char*, const char*>> files) {
  const fs::path root = fs::temp_directory_path() / ("tic-quota-" + std::to_string(getpid()));
  auto write = [](const fs::path& path, const char* text) {
    fs::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  };
  write(root / "proc/self/cgroup", groups);
  for (auto [name, text] : files) write(root / "sys/fs/cgroup" / name, text);
  const uint32_t cores = tic::rt::system::cpu_quota(root);
  fs::remove_all(root);
  return cores;
}

}  // namespace

TEST_CASE("a container's CPU limit is rounded up to whole cores") {
  CHECK(quota_with("0::/", {{"cpu.max", "250000 100000"}}) == 3);
  CHECK(quota_with("0::/", {{"cpu.max", "10000 100000"}}) == 1);
  CHECK(quota_with("0::/", {{"cpu.max", "max 100000"}}) == UINT32_MAX);
  CHECK(quota_with("", {}) == UINT32_MAX);
}

TEST_CASE("the strictest group above the process decides") {
  CHECK(quota_with("0::/a/b/c", {{"a/cpu.max", "200000 100000"}, {"a/b/c/cpu.max", "800000 100000"}}) == 2);
  CHECK(quota_with("0::/a", {{"other/cpu.max", "100000 100000"}}) == UINT32_MAX);
}

TEST_CASE("the first version of control groups is read too") {
  const char* groups = "5:cpuset:/docker/x\n4:cpu,cpuacct:/docker/x";
  CHECK(quota_with(groups, {{"cpu,cpuacct/cpu.cfs_quota_us", "400000"},
                            {"cpu,cpuacct/cpu.cfs_period_us", "100000"}}) == 4);
  CHECK(quota_with(groups, {{"cpu,cpuacct/cpu.cfs_quota_us", "-1"},
                            {"cpu,cpuacct/cpu.cfs_period_us", "100000"}}) == UINT32_MAX);
}

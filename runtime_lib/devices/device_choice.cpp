#include "devices/device_choice.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <utility>
#include <vector>

#include "error.h"

namespace tic::rt {
namespace {

bool is_selected(std::string_view select, size_t index, std::string_view name) {
  if (select.empty()) return true;
  const char *begin = select.data(), *end = begin + select.size();
  size_t wanted = SIZE_MAX;
  if (std::from_chars(begin, end, wanted).ptr == end) return wanted == index;
  auto same_letter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  return !std::ranges::search(name, select, same_letter).empty();
}

}  // namespace

size_t choose_device(std::span<const DeviceCandidate> candidates, std::string_view api, const char* select) {
  const std::string_view wanted = select ? select : "";
  auto rank = [](const DeviceCandidate& device) {
    return std::pair(device.fault.empty(), device.preference);
  };
  const DeviceCandidate* best = nullptr;
  std::vector<std::string> names;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const DeviceCandidate& candidate = candidates[i];
    names.push_back(concat(i, " '", candidate.name, "'"));
    if (is_selected(wanted, i, candidate.name) && (!best || rank(candidate) > rank(*best))) best = &candidate;
  }
  if (!best) {
    fail(TIC_NO_DEVICE, "no ", api, " device matches '", wanted, "'; the devices are: ", comma_list(names));
  }
  if (!best->fault.empty()) fail(TIC_NO_DEVICE, api, " device '", best->name, "' ", best->fault);
  return best - candidates.data();
}

}  // namespace tic::rt

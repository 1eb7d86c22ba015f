#include "cli/live/watch.h"

#include <algorithm>

#include "cli/data/bundle.h"

namespace tic::cli {
namespace {

namespace fs = std::filesystem;

// The earliest time if it is missing, as it is for a moment when an editor saves.
fs::file_time_type time_of(const fs::path& path) {
  std::error_code ignored;
  return fs::last_write_time(path, ignored);
}

}  // namespace

// A build writes the manifest last.
Watch Watch::of_bundle(const fs::path& folder, bool runs_c) {
  return Watch([folder, runs_c](Paths& read) {
    read.insert(folder / "manifest.json");
    return load_bundle(folder, runs_c);
  });
}

runtime::Bundle Watch::load() {
  // Before loading, so that a save during it is noticed, and a failure is not tried again.
  for (auto& [path, time] : times_) time = time_of(path);
  Paths read;
  runtime::Bundle bundle = load_(read);
  for (const fs::path& path : read) times_.emplace(path, time_of(path));
  return bundle;
}

bool Watch::has_changed() const {
  return std::ranges::any_of(times_, [](const auto& entry) {
    const fs::file_time_type now = time_of(entry.first);
    return now != entry.second && now != fs::file_time_type::min();
  });
}

}  // namespace tic::cli

// Gives a bundle again whenever the files that it comes from have been saved.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <tic/runtime.hpp>

namespace tic::cli {

class Watch {
 public:
  using Paths = std::set<std::filesystem::path>;
  // Adds the files that it reads to its argument. Gives an empty handle if it has reported a fault.
  using Load = std::function<runtime::Bundle(Paths&)>;

  explicit Watch(Load load) : load_(std::move(load)) {}
  static Watch of_bundle(const std::filesystem::path& folder, bool runs_c);

  runtime::Bundle load();
  bool has_changed() const;

 private:
  Load load_;
  std::map<std::filesystem::path, std::filesystem::file_time_type> times_;
};

}  // namespace tic::cli

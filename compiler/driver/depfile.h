// Tells Make, Ninja and CMake what a bundle was built from.
#pragma once

#include <filesystem>
#include <set>

namespace tic::compiler {

// Throws std::runtime_error for a path that a rule cannot hold.
void write_depfile(const std::filesystem::path& path, const std::filesystem::path& target,
                   const std::set<std::filesystem::path>& inputs);

}  // namespace tic::compiler

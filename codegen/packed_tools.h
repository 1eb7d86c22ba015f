// The tarball brings its own LLVM, Clang and headers, so that a machine needs none.
#pragma once

#include <filesystem>
#include <optional>

namespace tic::codegen {

inline std::filesystem::path installation() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

// Where they lie, if this installation has them.
inline std::optional<std::filesystem::path> packed_tools() {
  std::filesystem::path folder = installation() / "lib" / "tic";
  return exists(folder / "bin") ? std::optional(folder) : std::nullopt;
}

}  // namespace tic::codegen

// Reading and replacing files, and scratch folders.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>

namespace tic::cli {

std::ifstream open_file(const std::filesystem::path& path);
std::string read_file(const std::filesystem::path& path);

// Fails if `write_file` is bound to, without touching the file.
void check_writable(const std::filesystem::path& path);

// Takes a file's contents, a piece at a time.
using Output = std::function<void(std::string_view)>;

// A reader sees the old file or the new one, never a part.
void write_file(const std::filesystem::path& path, const std::function<void(const Output&)>& write);
void write_file(const std::filesystem::path& path, std::string_view contents);

// A new, empty folder that is removed with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return folder; }

 private:
  std::filesystem::path folder;
};

}  // namespace tic::cli

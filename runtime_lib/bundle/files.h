// Reading and replacing files. A failure is an Error. The command line uses these too.
#pragma once

#include <tic/runtime.h>

#include <cstdio>
#include <filesystem>
#include <fstream>

namespace tic::rt {

// On Windows a plain string would be read in the local code page.
std::filesystem::path utf8_path(std::string_view text);

// Each fails with `status`, and calls the file `name`. The first gives its size.
uint64_t open_file(std::ifstream& file, const std::filesystem::path& path, std::string_view name,
                   TicStatus status);
std::string read_file(const std::filesystem::path& path, std::string_view name, TicStatus status);

// Where a bundle's file is. A build that was stopped may have left some in a subfolder, on the way to their
// places.
std::filesystem::path bundle_file(const std::filesystem::path& folder, std::string_view name);

// Writes a file a piece at a time. It leaves either the old file or all of the new one, even if the power
// fails.
class FileReplacement {
 public:
  explicit FileReplacement(std::string_view path);
  FileReplacement(const FileReplacement&) = delete;
  ~FileReplacement();

  void write(const void* data, size_t size);
  // Goes back, to write over something near the start.
  void seek(int offset);
  void commit();

 private:
  [[noreturn]] void refuse(std::error_code error) const;
  void require(bool succeeded) const;

  std::string name_;
  std::filesystem::path target_, draft_;
  std::FILE* file_ = nullptr;
};

}  // namespace tic::rt

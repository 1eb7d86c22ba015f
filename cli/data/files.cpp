#include "cli/data/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <random>
#include <sstream>
#include <utility>

#include "cli/error.h"
#include "runtime_lib/bundle/files.h"
#include "runtime_lib/error.h"

namespace tic::cli {

namespace fs = std::filesystem;

std::ifstream open_file(const fs::path& path) {
  if (fs::is_directory(path)) fail("cannot read '", path.string(), "': it is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot read '", path.string(), "': ", std::strerror(errno));
  return file;
}

std::string read_file(const fs::path& path) {
  std::ostringstream contents;
  contents << open_file(path).rdbuf();
  return std::move(contents).str();
}

void check_writable(const fs::path& path) {
  if (fs::exists(path) && !fs::is_regular_file(path))
    fail("cannot write '", path.string(), "': it exists and is not a regular file");
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  if (!fs::is_directory(folder))
    fail("cannot write '", path.string(), "': there is no folder '", folder.string(), "'");
  if (access(folder.string().c_str(), W_OK) != 0)
    fail("cannot write in '", folder.string(), "': ", std::strerror(errno));
}

void write_file(const fs::path& path, const std::function<void(const Output&)>& write) {
  try {
    rt::FileReplacement file(path.string());
    write([&](std::string_view piece) { file.write(piece.data(), piece.size()); });
    file.commit();
  } catch (const rt::Error& error) {
    fail(error.message);
  }
}

void write_file(const fs::path& path, std::string_view contents) {
  write_file(path, [&](const Output& output) { output(contents); });
}

TemporaryFolder::TemporaryFolder() {
  const fs::path parent = fs::temp_directory_path();
#ifdef _WIN32
  // Each user has a temporary folder of their own.
  do folder = parent / concat("tic-", std::random_device()());
  while (!fs::create_directory(folder));
#else
  std::string name = parent / "tic-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    fail("cannot make a temporary folder in '", parent.string(), "': ", std::strerror(errno));
  folder = name;
#endif
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

}  // namespace tic::cli

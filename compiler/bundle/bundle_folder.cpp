#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "compiler/bundle/bundle.h"

namespace tic::compiler {
namespace fs = std::filesystem;
namespace {

std::string quoted(const fs::path& path) { return "'" + path.string() + "'"; }

[[noreturn]] void fail(const std::string& action, const fs::path& path) {
  throw std::system_error(errno, std::generic_category(), "cannot " + action + " " + quoted(path));
}

// New files are written into the first of these subfolders. Renaming it to the second is the one step that
// replaces the bundle, since the runtime looks there first. They then move to their places.
constexpr const char *draft_name = ".tic-draft", *pending_name = ".tic-pending";

// Holds off other builds into the same folder, and leaves no draft behind.
class Workspace {
 public:
  explicit Workspace(const fs::path& folder)
      : draft(folder / draft_name), descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (descriptor < 0) fail("open", folder);
    if (flock(descriptor, LOCK_EX) != 0) {
      close(descriptor);
      fail("lock", folder);
    }
    remove_draft();
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    remove_draft();
    close(descriptor);
  }

  const fs::path draft;

 private:
  void remove_draft() const {
    std::error_code ignored;
    fs::remove_all(draft, ignored);
  }

  int descriptor;
};

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot make the folder " + quoted(folder));
}

void move(const fs::path& from, const fs::path& to) {
  make_folder(to.parent_path());
  if (std::rename(from.c_str(), to.c_str()) != 0) fail("write", to);
}

[[noreturn]] void refuse_to_replace(const fs::path& path) {
  throw std::runtime_error(
      quoted(path) +
      " was not written by tic and would be replaced; move it, or choose another folder with -o");
}

std::set<std::string> listed_files(const fs::path& folder, bool force) {
  fs::path path = folder / manifest_name;
  if (!fs::exists(fs::symlink_status(path))) return {};
  nlohmann::json manifest =
      fs::is_regular_file(path) ? nlohmann::json::parse(std::ifstream(path), nullptr, false) : nullptr;
  if (!manifest.contains("format_version") || !manifest.contains("compiler") ||
      !manifest["files"].is_object()) {
    if (force) return {};
    refuse_to_replace(path);
  }
  std::set<std::string> names{manifest_name};
  for (const auto& entry : manifest["files"].items()) {
    fs::path name = fs::path(entry.key()).lexically_normal();
    if (!name.empty() && name.is_relative() && *name.begin() != "..") names.insert(name);
  }
  return names;
}

bool holds(const fs::path& path, const std::string& content) {
  std::error_code error;
  if (fs::file_size(path, error) != content.size()) return false;
  std::ifstream stream(path, std::ios::binary);
  return std::equal(content.begin(), content.end(), std::istreambuf_iterator<char>(stream), {});
}

bool write_file(const fs::path& path, const std::string& content) {
  std::ofstream stream(path, std::ios::binary);
  if (stream << content) stream.close();
  return !stream.fail();
}

// Can be interrupted anywhere and run again, because the manifest moves last.
void install_pending(const fs::path& folder) {
  const fs::path pending = folder / pending_name;
  std::error_code ignored;
  if (const std::set<std::string> names = listed_files(pending, true); !names.empty()) {
    for (const std::string& name : names)
      if (name != manifest_name && fs::exists(pending / name)) move(pending / name, folder / name);
    for (const fs::path name : listed_files(folder, true)) {
      if (names.contains(name)) continue;
      // Neither call removes a folder that still holds something.
      fs::remove(folder / name, ignored);
      if (name.has_parent_path()) rmdir((folder / name.parent_path()).c_str());
    }
    move(pending / manifest_name, folder / manifest_name);
  }
  fs::remove_all(pending, ignored);
}

}  // namespace

void write_if_changed(const fs::path& path, const std::string& content) {
  if (!holds(path, content) && !write_file(path, content)) fail("write", path);
}

void write_bundle(const fs::path& folder, const Files& files, bool force) {
  make_folder(folder);
  const Workspace workspace(folder);
  install_pending(folder);
  const std::set<std::string> earlier = listed_files(folder, force);
  for (const auto& [name, content] : files) {
    const fs::path path = folder / name;
    const bool was_ours = earlier.contains(name) || force;
    if (fs::is_directory(path) || (!was_ours && fs::exists(fs::symlink_status(path))))
      refuse_to_replace(path);
    if (fs::exists(path.parent_path()) && !fs::is_directory(path.parent_path()))
      refuse_to_replace(path.parent_path());
    if (name != manifest_name && holds(path, content)) continue;
    make_folder((workspace.draft / name).parent_path());
    if (!write_file(workspace.draft / name, content)) fail("write", path);
  }
  move(workspace.draft, folder / pending_name);
  install_pending(folder);
}

}  // namespace tic::compiler

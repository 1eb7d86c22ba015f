#include "bundle/files.h"

#include <cerrno>
#include <chrono>
#include <fstream>

#include "error.h"
#include "system/system.h"

namespace tic::rt {

namespace fs = std::filesystem;

fs::path utf8_path(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string read_file(const fs::path& path, std::string_view name, TicStatus status) {
  std::error_code error;
  // Also refuses pipes and devices, which might never end.
  const uintmax_t size = fs::file_size(path, error);
  if (error) fail(status, "cannot read ", name, ": ", error.message());

  std::ifstream file(path, std::ios::binary);
  if (!file) fail(status, "cannot read ", name, ": ", std::generic_category().message(errno));
  std::string contents(size, '\0');
  if (!file.read(contents.data(), std::ssize(contents))) fail(status, "cannot read all of ", name);
  return contents;
}

fs::path bundle_file(const fs::path& folder, std::string_view name) {
  std::error_code ignored;
  fs::path pending = folder / utf8_path(concat(".tic-pending/", name));
  return fs::exists(pending, ignored) ? pending : folder / utf8_path(name);
}

void replace_file(std::string_view path, std::string_view contents) {
  std::error_code error;
  // Through a link, the file that it names is replaced.
  const fs::path target = fs::weakly_canonical(utf8_path(path), error);
  if (error) fail(TIC_SYSTEM_ERROR, "cannot write '", path, "': ", error.message());
  std::error_code ignored;
  const fs::file_status old = fs::status(target, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old))
    fail(TIC_INVALID_ARGUMENT, "cannot write '", path, "': it is not a regular file");
  // The address keeps apart two threads that read the same time.
  const fs::path draft =
      target.parent_path() / concat(".tic-", std::chrono::steady_clock::now().time_since_epoch().count(), "-",
                                    reinterpret_cast<uintptr_t>(&error), ".part");
  error = system::write_new_file(draft, contents);
  if (!error && fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
  if (!error) fs::rename(draft, target, error);
  if (!error) return;
  fs::remove(draft, ignored);
  fail(TIC_SYSTEM_ERROR, "cannot write '", path, "': ", error.message());
}

}  // namespace tic::rt

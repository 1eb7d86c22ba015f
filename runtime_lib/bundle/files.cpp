#include "bundle/files.h"

#include <cerrno>
#include <chrono>
#include <utility>

#include "error.h"
#include "system/system.h"

namespace tic::rt {

namespace fs = std::filesystem;

fs::path utf8_path(std::string_view text) { return std::u8string(text.begin(), text.end()); }

uint64_t open_file(std::ifstream& file, const fs::path& path, std::string_view name, TicStatus status) {
  std::error_code error;
  // Also refuses pipes and devices, which might never end.
  const uintmax_t size = fs::file_size(path, error);
  if (error) fail(status, "cannot read ", name, ": ", error.message());
  file.open(path, std::ios::binary);
  if (!file) fail(status, "cannot read ", name, ": ", std::generic_category().message(errno));
  return size;
}

std::string read_file(const fs::path& path, std::string_view name, TicStatus status) {
  std::ifstream file;
  std::string contents(open_file(file, path, name, status), '\0');
  if (!file.read(contents.data(), std::ssize(contents))) fail(status, "cannot read all of ", name);
  return contents;
}

fs::path bundle_file(const fs::path& folder, std::string_view name) {
  std::error_code ignored;
  fs::path pending = folder / utf8_path(concat(".tic-pending/", name));
  return fs::exists(pending, ignored) ? pending : folder / utf8_path(name);
}

FileReplacement::FileReplacement(std::string_view path) : name_(path) {
  std::error_code error;
  // Through a link, the file that it names is replaced.
  target_ = fs::weakly_canonical(utf8_path(path), error);
  if (error) refuse(error);
  const fs::file_status old = fs::status(target_, error);
  if (fs::exists(old) && !fs::is_regular_file(old))
    fail(TIC_INVALID_ARGUMENT, "cannot write '", path, "': it is not a regular file");
  // The address keeps apart two threads that read the same time.
  draft_ =
      target_.parent_path() / concat(".tic-", std::chrono::steady_clock::now().time_since_epoch().count(),
                                     "-", reinterpret_cast<uintptr_t>(this), ".part");
  file_ = system::create_file(draft_);
  require(file_);
  if (fs::exists(old)) fs::permissions(draft_, old.permissions(), error);
}

FileReplacement::~FileReplacement() {
  if (file_) std::fclose(file_);
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

void FileReplacement::refuse(std::error_code error) const {
  fail(TIC_SYSTEM_ERROR, "cannot write '", name_, "': ", error.message());
}

void FileReplacement::require(bool succeeded) const {
  if (!succeeded) refuse({errno, std::generic_category()});
}

void FileReplacement::write(const void* data, size_t size) {
  require(size == 0 || std::fwrite(data, 1, size, file_) == size);
}

void FileReplacement::seek(int offset) { require(std::fseek(file_, offset, SEEK_SET) == 0); }

void FileReplacement::commit() {
  require(system::flush_to_disk(file_));
  require(std::fclose(std::exchange(file_, nullptr)) == 0);
  if (const std::error_code error = system::rename_on_disk(draft_, target_)) refuse(error);
}

}  // namespace tic::rt

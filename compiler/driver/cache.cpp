#include "compiler/driver/cache.h"

#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include <filesystem>

#include "codegen/codegen.h"
#include "compiler/bundle/signatures.h"

namespace tic::compiler {
namespace {

constexpr uint64_t max_bytes = uint64_t{512} << 20;
// llvm::pruneCache touches no other files.
constexpr const char* entry_prefix = "/llvmcache-";

std::string chosen_folder() {
  if (std::optional<std::string> given = llvm::sys::Process::GetEnv("TIC_CACHE_DIR")) return *given;
  llvm::SmallString<0> usual;
  return llvm::sys::path::cache_directory(usual) ? std::string(usual) + "/tic" : "";
}

}  // namespace

Cache::Cache() : folder(chosen_folder()) {
  if (folder.empty() || llvm::sys::fs::create_directories(folder, true, llvm::sys::fs::owner_all)) {
    folder.clear();
    return;
  }
  const std::filesystem::path program = "/proc/self/exe";
  compiler = std::to_string(file_size(program)) + " " +
             std::to_string(last_write_time(program).time_since_epoch().count()) + " " +
             codegen::llvm_version();
}

// An entry starts with the hash of its key and its content.
std::string Cache::get_or_make(const std::string& description,
                               const std::function<std::string()>& make) const {
  if (folder.empty()) return make();
  std::string key = long_hash_of(compiler + "\n" + description), path = folder + entry_prefix + key;
  if (auto entry = llvm::MemoryBuffer::getFile(path, false, false, true)) {
    llvm::StringRef all = (*entry)->getBuffer();
    std::string content = all.substr(key.size()).str();
    if (all.starts_with(long_hash_of(key + content))) return content;
  }
  std::string content = make();
  llvm::consumeError(llvm::writeToOutput(path, [&](llvm::raw_ostream& file) {
    file << long_hash_of(key + content) << content;
    return llvm::Error::success();
  }));
  return content;
}

void Cache::prune() const {
  llvm::CachePruningPolicy policy;
  policy.MaxSizeBytes = max_bytes;
  policy.MaxSizePercentageOfAvailableSpace = 0;
  if (!folder.empty()) llvm::pruneCache(folder, policy);
}

}  // namespace tic::compiler

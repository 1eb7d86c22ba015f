#include "codegen/llvm/scratch_folder.h"

#include <llvm/Support/MemoryBuffer.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace tic::codegen {

ScratchFolder::ScratchFolder() {
  // LLVM's call for this would replace each '%' in the path of the temporary folder too.
  std::string made = std::filesystem::temp_directory_path() / "tic-XXXXXX";
  if (mkdtemp(made.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
  folder = made;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

std::string ScratchFolder::write(const std::string& name, const std::string& content) const {
  std::ofstream stream(path_of(name), std::ios::binary);
  if (stream << content) stream.close();
  if (!stream)
    throw std::system_error(errno, std::generic_category(), "cannot write '" + path_of(name) + "'");
  return path_of(name);
}

std::string ScratchFolder::read(const std::string& name) const {
  auto file = llvm::MemoryBuffer::getFile(path_of(name));
  if (!file) throw std::system_error(file.getError(), "cannot read " + path_of(name));
  return (*file)->getBuffer().str();
}

}  // namespace tic::codegen

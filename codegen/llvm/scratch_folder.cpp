#include "codegen/llvm/scratch_folder.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>
#include <fstream>
#include <system_error>

namespace tic::codegen {

ScratchFolder::ScratchFolder() {
  llvm::SmallString<128> made;
  if (std::error_code error = llvm::sys::fs::createUniqueDirectory("tic", made))
    throw std::system_error(error, "cannot make a temporary folder");
  folder = made.str();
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

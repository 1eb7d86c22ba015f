// The names in a CPU object, and the edits that fit an object of an earlier build into this one.
#include <llvm/ObjCopy/ConfigManager.h>
#include <llvm/ObjCopy/ObjCopy.h>
#include <llvm/Object/ObjectFile.h>

#include <cstring>
#include <stdexcept>

#include "codegen/codegen.h"
#include "codegen/llvm/emit.h"

namespace tic::codegen {
namespace {

void require(llvm::Error error) {
  if (error) throw std::logic_error("a CPU object is malformed: " + llvm::toString(std::move(error)));
}

template <class T>
T required(llvm::Expected<T> result) {
  require(result.takeError());
  return std::move(*result);
}

std::unique_ptr<llvm::object::ObjectFile> open(const std::string& object) {
  return required(llvm::object::ObjectFile::createObjectFile({object, "object"}));
}

}  // namespace

std::string task_symbol(const ir::Function& task) {
  return task.name + ".line" + std::to_string(task.location.line);
}

std::string helper_symbol(const HelperForm& helper, const std::string& variant) {
  return helper.name + ".x" + std::to_string(helper.lanes) + "." + variant;
}

std::set<HelperForm> imports_of(const std::string& object) {
  std::set<HelperForm> imports;
  std::unique_ptr<llvm::object::ObjectFile> file = open(object);
  for (const llvm::object::SymbolRef& symbol : file->symbols()) {
    if ((required(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined) == 0) continue;
    auto [name, form] = required(symbol.getName()).rsplit(".x");
    if (int lanes = 0; !form.consumeInteger(10, lanes)) imports.insert({name.str(), lanes});
  }
  return imports;
}

std::string relabel_object(const std::string& object, const std::map<std::string, std::string>& names,
                           const std::vector<uint32_t>& messages) {
  llvm::objcopy::ConfigManager edits;
  for (const auto& [from, to] : names) edits.Common.SymbolsToRename[from] = to;
  std::string filled = object;
  std::unique_ptr<llvm::object::ObjectFile> file = open(filled);
  for (const llvm::object::SectionRef& section : file->sections())
    if (required(section.getName()) == message_section)
      std::memcpy(&filled[required(section.getContents()).data() - filled.data()], messages.data(),
                  messages.size() * sizeof(uint32_t));
  std::string edited;
  llvm::raw_string_ostream stream(edited);
  require(llvm::objcopy::executeObjcopyOnBinary(edits, *file, stream));
  return edited;
}

}  // namespace tic::codegen

#include "compiler/frontend/clang/macro_shield.h"

#include <clang/Lex/Preprocessor.h>

namespace tic::compiler {
using namespace clang;
namespace {

class MacroShield : public PPCallbacks {
 public:
  MacroShield(Preprocessor& preprocessor, std::string folder)
      : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), folder(std::move(folder)) {}

  void MacroDefined(const Token& name, const MacroDirective*) override {
    SourceLocation where = name.getLocation();
    IdentifierInfo* identifier = name.getIdentifierInfo();
    bool is_setting = identifier->getName().starts_with("_") || identifier->getName() == "NDEBUG";
    if (!is_setting && (sources.isWrittenInCommandLineFile(where) || !sources.isInSystemHeader(where)))
      defined.insert(identifier);
  }

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind,
                        FileID previous, SourceLocation where) override {
    if (reason == LexedFileChangeReason::ExitFile && previous == outermost) {
      for (auto [name, macro] : std::exchange(hidden, {})) preprocessor.appendDefMacroDirective(name, macro);
      outermost = {};
    } else if (reason == LexedFileChangeReason::EnterFile && outermost.isInvalid() && is_ours(file)) {
      outermost = file;
      for (IdentifierInfo* name : defined) hide(name, where);
    }
  }

 private:
  bool is_ours(FileID file) const {
    OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
    return entry && entry->getName().starts_with(folder);
  }

  void hide(IdentifierInfo* name, SourceLocation where) {
    MacroInfo* macro = preprocessor.getMacroInfo(name);
    if (macro == nullptr) return;
    hidden.emplace_back(name, macro);
    preprocessor.appendMacroDirective(
        name, new (preprocessor.getPreprocessorAllocator()) UndefMacroDirective(where));
  }

  Preprocessor& preprocessor;
  const SourceManager& sources;
  std::string folder;
  FileID outermost;  // the first of tic's headers that is open
  llvm::SetVector<IdentifierInfo*> defined;
  std::vector<std::pair<IdentifierInfo*, MacroInfo*>> hidden;
};

}  // namespace

void shield_from_macros(Preprocessor& preprocessor, const std::filesystem::path& headers) {
  preprocessor.addPPCallbacks(std::make_unique<MacroShield>(preprocessor, headers / "tic" / ""));
}

}  // namespace tic::compiler

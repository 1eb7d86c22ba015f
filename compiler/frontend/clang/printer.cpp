#include "compiler/frontend/clang/printer.h"

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/LangOptions.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/TextDiagnostic.h>

#include <regex>

#include "compiler/frontend/clang/settings.h"

namespace tic::compiler {
using namespace clang;
namespace {

bool is_in_library(const StoredDiagnostic& diagnostic) {
  const FullSourceLoc& location = diagnostic.getLocation();
  return location.isValid() && location.getExpansionLoc().isInSystemHeader();
}

// The library's assertions and deleted functions carry messages that are written to stand alone.
std::string library_message(llvm::StringRef text) {
  static const std::regex preamble(
      "^(static assertion failed( due to requirement '.*?')?|attempt to use a deleted function|"
      "(call to|overload resolution selected) deleted .*?'): ");
  return std::regex_replace(text.str(), preamble, "");
}

const ValueDecl* subject_of(const Diagnostic& diagnostic) {
  for (unsigned k = 0; k < diagnostic.getNumArgs(); ++k)
    if (diagnostic.getArgKind(k) == DiagnosticsEngine::ak_nameddecl)
      // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Clang keeps it.
      return dyn_cast<ValueDecl>(reinterpret_cast<const NamedDecl*>(diagnostic.getRawArg(k)));
  return nullptr;
}

// The setting that a note blames, in Clang's own terms, for an expression's not being constant.
const VarDecl* blamed_setting(const Diagnostic& note) {
  constexpr unsigned reasons[] = {diag::note_constexpr_var_init_weak, diag::note_constexpr_ltor_non_constexpr,
                                  diag::note_constexpr_ltor_non_integral,
                                  diag::note_constexpr_ltor_non_const_int,
                                  diag::note_constexpr_var_init_non_constant};
  if (!llvm::is_contained(reasons, note.getID())) return nullptr;
  const auto* variable = dyn_cast_or_null<VarDecl>(subject_of(note));
  return variable != nullptr ? find_setting(*variable) : nullptr;
}

const ValueDecl* assigned_setting(const Diagnostic& error) {
  const ValueDecl* target = error.getID() == diag::err_typecheck_assign_const ? subject_of(error) : nullptr;
  return target != nullptr && !isa<ParmVarDecl>(target) && holds_settings(target->getType()) ? target
                                                                                             : nullptr;
}

void reword(StoredDiagnostic& old, const std::string& text) {
  old = StoredDiagnostic(old.getLevel(), old.getID(), text, old.getLocation(), old.getRanges(), {});
}

class Printer : public DiagnosticConsumer {
 public:
  explicit Printer(Diagnostics& sink) : sink(sink) { options.ShowColors = llvm::errs().has_colors(); }

  void BeginSourceFile(const LangOptions& language, const Preprocessor*) override {
    renderer = std::make_unique<TextDiagnostic>(llvm::errs(), language, options);
  }

  void EndSourceFile() override {
    flush();
    renderer.reset();
  }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    if (level != DiagnosticsEngine::Note) flush();
    if (const VarDecl* setting = blamed_setting(diagnostic); setting != nullptr && !group.empty())
      return reword(group.front(), group.front().getMessage().str() + ": " + why_unknown(*setting));
    group.emplace_back(level, diagnostic);
    if (const ValueDecl* setting = assigned_setting(diagnostic))
      reword(group.back(), "only the host can change the setting '" + setting->getNameAsString() +
                               "'; keep what kernels change in a Field");
    if (!renderer) flush();
  }

 private:
  void flush() {
    std::vector<StoredDiagnostic> pending = std::exchange(group, {});
    if (pending.empty()) return;
    const StoredDiagnostic& first = pending.front();
    auto cause = llvm::find_if_not(pending, is_in_library);
    bool is_about_library = cause != pending.end() && llvm::any_of(pending, is_in_library);
    std::string message = is_about_library ? library_message(first.getMessage()) : first.getMessage().str();
    if (is_about_library && (cause != pending.begin() || message != first.getMessage())) {
      print(*cause, first.getLevel(), message);
      pending.erase(pending.begin(), cause + 1);
      llvm::erase_if(pending, is_in_library);
    }
    for (const StoredDiagnostic& each : pending) print(each, each.getLevel(), each.getMessage());
  }

  void print(const StoredDiagnostic& at, DiagnosticsEngine::Level level, llvm::StringRef message) {
    bool is_located = renderer && at.getLocation().isValid();
    if (is_located && sink.is_text())
      return renderer->emitDiagnostic(at.getLocation(), level, message, at.getRanges(), at.getFixIts());
    const char* lesser = level == DiagnosticsEngine::Warning ? "warning" : "note";
    Diagnostics::Entry entry{level >= DiagnosticsEngine::Error ? "error" : lesser, message.str()};
    if (PresumedLoc place = is_located ? at.getLocation().getFileLoc().getPresumedLoc() : PresumedLoc();
        place.isValid())
      entry = {entry.severity, entry.text, place.getFilename(), place.getLine(), place.getColumn()};
    sink.add(entry);
  }

  Diagnostics& sink;
  DiagnosticOptions options;
  std::unique_ptr<TextDiagnostic> renderer;
  std::vector<StoredDiagnostic> group;  // a diagnostic and its notes
};

}  // namespace

std::unique_ptr<DiagnosticConsumer> make_diagnostic_printer(Diagnostics& sink) {
  return std::make_unique<Printer>(sink);
}

}  // namespace tic::compiler

#include "compiler/frontend/frontend.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <clang/Tooling/Tooling.h>

#include "compiler/frontend/clang/attributes.h"
#include "compiler/frontend/clang/macro_shield.h"
#include "compiler/frontend/clang/printer.h"
#include "compiler/frontend/clang/settings.h"
#include "compiler/frontend/clang/source_limits.h"
#include "compiler/frontend/clang/watchdog.h"
#include "compiler/frontend/unit.h"
#include "compiler/names.h"
#include "ir/activity.h"

namespace tic::compiler {
using namespace clang;
namespace {

struct Outcome {
  std::set<std::filesystem::path>& inputs;
  std::unique_ptr<ir::Module> module = std::make_unique<ir::Module>();
  std::vector<EngineCandidate> candidates;
  std::exception_ptr internal_error;  // Clang's own frames cannot be unwound
};

class LoweringAction : public ASTFrontendAction {
 public:
  LoweringAction(const Options& options, Outcome& outcome) : options(options), outcome(outcome) {}

 private:
  struct Consumer : SemaConsumer {
    explicit Consumer(LoweringAction& action) : action(action) {}

    void InitializeSema(Sema& sema) override {
      enforce_source_limits(sema,
                            [marker = SettingMarker(sema)]() mutable { marker.mark_new_declarations(); });
    }

    void HandleTranslationUnit(ASTContext& context) override {
      if (context.getDiagnostics().hasErrorOccurred()) return;
      try {
        Unit unit(action.getCompilerInstance().getSema(), context, action.options, *action.outcome.module);
        unit.lower();
        if (!context.getDiagnostics().hasErrorOccurred())
          action.outcome.candidates = unit.engine_types.candidates();
      } catch (...) {
        action.outcome.internal_error = std::current_exception();
      }
    }

    LoweringAction& action;
  };

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, llvm::StringRef) override {
    shield_from_macros(compiler.getPreprocessor(), language_headers());
    return std::make_unique<Consumer>(*this);
  }

  // Clang reports a main file that it cannot read, and then crashes on it.
  void ExecuteAction() override {
    const SourceManager& sources = getCompilerInstance().getSourceManager();
    std::optional<llvm::MemoryBufferRef> text = sources.getBufferOrNone(sources.getMainFileID());
    if (!text) return;
    if (!text->getBuffer().take_front(2).contains('\0')) return ASTFrontendAction::ExecuteAction();
    DiagnosticsEngine& engine = sources.getDiagnostics();
    engine.Report(
        engine.getCustomDiagID(DiagnosticsEngine::Error, "'%0' is UTF-16 or not text; save it as UTF-8"))
        << options.source.string();
  }

  void EndSourceFileAction() override {
    const SourceManager& sources = getCompilerInstance().getSourceManager();
    for (const auto& [file, content] : llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
      outcome.inputs.insert(std::filesystem::absolute(file.getName().str()));
  }

  const Options& options;
  Outcome& outcome;
};

std::vector<std::string> clang_arguments(const Options& options) {
  std::vector<std::string> arguments{
      "-std=c++23", "-isystem", language_headers() / "tic" / "overlay", "-D__TIC__",
      options.debug ? "-D__TIC_DEBUG__" : "-DNDEBUG", "-fwrapv", "-Werror=return-type",
      "-Werror=return-stack-address", "-Werror=unknown-attributes", "-Werror=array-bounds",
      // A bundle depends neither on when nor on where it was built.
      "-Werror=date-time", "-fmacro-prefix-map=" + (options.source.parent_path() / "").string() + "=",
      // The language defines these.
      "-Wno-division-by-zero", "-Wno-shift-count-overflow", "-Wno-shift-count-negative",
      "-Wno-integer-overflow", "-Wno-shift-overflow", "-Wno-shift-negative-value"};
  if (options.unchecked) arguments.emplace_back("-D__TIC_UNCHECKED__");
  if (options.exact) arguments.emplace_back("-D__TIC_EXACT__");
  if (options.fast_math) arguments.emplace_back("-D__TIC_FAST_MATH__");
  std::vector<std::string> start = parsing_arguments(options);
  arguments.insert(arguments.begin(), start.begin(), start.end());
  arguments.insert(arguments.end(), {"-x", "c++", "--", options.source});
  return arguments;
}

}  // namespace

std::unique_ptr<ir::Module> read_program(const Options& options, Diagnostics& diagnostics,
                                         std::set<std::filesystem::path>& inputs) {
  register_attributes();
  Outcome outcome{inputs};
  auto files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions());
  std::unique_ptr<DiagnosticConsumer> printer = make_diagnostic_printer(diagnostics);
  tooling::ToolInvocation invocation(clang_arguments(options),
                                     std::make_unique<LoweringAction>(options, outcome), files.get());
  invocation.setDiagnosticConsumer(printer.get());
  Watchdog watchdog(options.source, diagnostics);
  bool succeeded = false;
  ir::run_activity("the front end", [&] {
    succeeded = invocation.run();
    if (outcome.internal_error) std::rethrow_exception(outcome.internal_error);
  });
  if (!succeeded || printer->getNumErrors() != 0) return nullptr;
  ir::run_activity("the front end", [&] {
    outcome.module->engine_types =
        find_engine_types(options, bundle_identifier(options.bundle_name()), outcome.candidates);
  });
  return std::move(outcome.module);
}

}  // namespace tic::compiler

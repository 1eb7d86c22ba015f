#include "compiler/frontend/clang/host_probe.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/Tooling.h>

#include "compiler/engine_layout.h"

namespace tic::compiler {
using namespace clang;
namespace {

struct Standard {
  const char *flag, *condition;
};
constexpr Standard standards[] = {{"-std=c++17", nullptr},
                                  {"-std=c++20", "__cplusplus >= 202002L"},
                                  {"-std=c++23", "__cplusplus > 202002L"}};

struct Findings : DiagnosticConsumer {
  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    if (level < DiagnosticsEngine::Error) return;
    SourceLocation where = diagnostic.getLocation();
    const SourceManager* sources = where.isValid() ? &diagnostic.getSourceManager() : nullptr;
    if (sources == nullptr || level == DiagnosticsEngine::Fatal ||
        !sources->isInMainFile(sources->getExpansionLoc(where))) {
      has_faults = true;
      return;
    }
    bool is_false = diagnostic.getID() == diag::err_static_assert_failed ||
                    diagnostic.getID() == diag::err_static_assert_requirement_failed;
    (is_false ? false_lines : bad_lines).insert(sources->getExpansionLineNumber(where));
  }

  bool has_faults = false;  // which another standard might mend
  bool is_unfit = false;
  std::set<unsigned> bad_lines, false_lines;
  std::vector<std::string> conditions;
};

bool has_lone_definition(const ASTContext& ast, const DeclContext& context) {
  return llvm::any_of(context.decls(), [&](const Decl* each) {
    if (ast.getSourceManager().isInSystemHeader(each->getLocation()) || each->isTemplated()) return false;
    if (const auto* function = dyn_cast<FunctionDecl>(each))
      return function->doesThisDeclarationHaveABody() &&
             ast.GetGVALinkageForFunction(function) == GVA_StrongExternal;
    if (const auto* variable = dyn_cast<VarDecl>(each))
      return variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly &&
             ast.GetGVALinkageForVariable(variable) == GVA_StrongExternal;
    return isa<NamespaceDecl, LinkageSpecDecl>(each) && has_lone_definition(ast, *cast<DeclContext>(each));
  });
}

class Probe : public ASTFrontendAction {
 public:
  Probe(const Options& options, const EngineHeader& header, Findings& findings)
      : options(options), header(header), findings(findings) {}

 private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance&, llvm::StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  bool has_read(const std::filesystem::path& path) {
    CompilerInstance& compiler = getCompilerInstance();
    OptionalFileEntryRef file = compiler.getFileManager().getOptionalFileRef(path.string());
    return file && compiler.getPreprocessor().alreadyIncluded(*file);
  }

  void EndSourceFileAction() override {
    CompilerInstance& compiler = getCompilerInstance();
    const ASTContext& ast = compiler.getASTContext();
    findings.is_unfit = !has_read(header.file) || has_read(language_headers() / "tic" / "lang.h") ||
                        (!findings.has_faults && has_lone_definition(ast, *ast.getTranslationUnitDecl()));
    Preprocessor& preprocessor = compiler.getPreprocessor();
    for (const std::string& define : options.defines) {
      std::string name = define.substr(0, define.find_first_of("=("));
      const MacroInfo* macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
      if (macro != nullptr && macro->isUsed() && name != "NDEBUG")
        findings.conditions.push_back("defined(" + name + ")");
    }
  }

  const Options& options;
  const EngineHeader& header;
  Findings& findings;
};

// Each assertion has a line, so that an error tells which one a host cannot make.
class Trial {
 public:
  Trial(const EngineHeader& header, const std::vector<const EngineCandidate*>& candidates)
      : header(header), candidates(candidates) {
    for (const char* each : {"<cstddef>", "<type_traits>", "<utility>", "<tic/math.h>"})
      add_line("#include " + std::string(each));
    add_line("#include " + header.spelling);
    add_line("#include " + header.spelling);
    for (const EngineCandidate* candidate : candidates) {
      std::string alias = "tic_probed_" + std::to_string(lines);
      first_lines.push_back(lines + 1);
      add_line("using " + alias + " = " + candidate->type.spelling + "; static_assert(" +
               layout_condition(alias, candidate->size) + ");");
      for (const EngineType::Member& member : candidate->type.members)
        add_line("static_assert(" + layout_condition(alias, member) + ");");
    }
  }

  void run(const Options& options, std::map<std::string, EngineType>& found) const {
    for (const Standard& standard : standards) {
      Findings findings;
      compile(options, standard, findings);
      if (findings.is_unfit) return;
      if (findings.has_faults) continue;
      if (standard.condition != nullptr) findings.conditions.emplace_back(standard.condition);
      for (auto [candidate, first] : llvm::zip(candidates, first_lines))
        if (std::optional<EngineType> type = accepted(*candidate, first, findings))
          found.emplace(candidate->declared_name, *type);
      return;
    }
  }

 private:
  void add_line(const std::string& line) {
    text += line + "\n";
    ++lines;
  }

  void compile(const Options& options, const Standard& standard, Findings& findings) const {
    // Beside the source, so that it finds what the source does.
    std::string path = std::filesystem::absolute(options.source).string() + ".host.cpp";
    auto in_memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    auto both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
    both->pushOverlay(in_memory);
    in_memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(text));
    auto files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), both);
    std::vector<std::string> arguments = parsing_arguments(options);
    arguments.insert(arguments.end(), {standard.flag, "-w", "-ferror-limit=0", "-x", "c++", "--", path});
    tooling::ToolInvocation invocation(arguments, std::make_unique<Probe>(options, header, findings),
                                       files.get());
    invocation.setDiagnosticConsumer(&findings);
    invocation.run();
  }

  std::optional<EngineType> accepted(const EngineCandidate& candidate, unsigned line,
                                     const Findings& findings) const {
    if (findings.bad_lines.contains(line) || findings.false_lines.contains(line)) return std::nullopt;
    EngineType type{candidate.type.spelling, header.spelling, findings.conditions, {}};
    for (const EngineType::Member& member : candidate.type.members) {
      if (findings.false_lines.contains(++line)) return std::nullopt;
      if (!findings.bad_lines.contains(line)) type.members.push_back(member);
    }
    return type;
  }

  const EngineHeader& header;
  const std::vector<const EngineCandidate*>& candidates;
  std::string text;
  unsigned lines = 0;
  std::vector<unsigned> first_lines;
};

}  // namespace

std::filesystem::path language_headers() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "include";
}

std::vector<std::string> parsing_arguments(const Options& options) {
  std::vector<std::string> arguments{
      "clang++",  "-fsyntax-only",    "-resource-dir",         TIC_CLANG_RESOURCE_DIR,
      "-isystem", language_headers(), "-fno-caret-diagnostics"};
  for (const std::string& folder : options.include_folders) arguments.insert(arguments.end(), {"-I", folder});
  for (const std::string& define : options.defines) arguments.insert(arguments.end(), {"-D", define});
  return arguments;
}

std::map<std::string, EngineType> find_engine_types(const Options& options,
                                                    const std::vector<EngineCandidate>& candidates) {
  std::map<std::string, EngineType> found;
  for (size_t choice = 0;; ++choice) {
    std::map<std::string, std::vector<const EngineCandidate*>> by_header;
    for (const EngineCandidate& each : candidates)
      if (choice < each.headers.size() && !found.contains(each.declared_name))
        by_header[each.headers[choice].spelling].push_back(&each);
    if (by_header.empty()) return found;
    for (const auto& [spelling, group] : by_header)
      Trial(group[0]->headers[choice], group).run(options, found);
  }
}

}  // namespace tic::compiler

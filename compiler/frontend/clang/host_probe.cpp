#include "compiler/frontend/clang/host_probe.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/Tooling.h>

#include "codegen/packed_tools.h"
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
  std::set<std::string> conditions, names;
};

// A host that lacks an include folder cannot compile the headers that use it.
struct IncludeWatcher : PPCallbacks {
  IncludeWatcher(const Options& options, const SourceManager& sources, Findings& findings)
      : options(options), sources(sources), findings(findings) {}

  void InclusionDirective(SourceLocation where, const Token&, StringRef name, bool is_angled, CharSourceRange,
                          OptionalFileEntryRef, StringRef folder, StringRef, const Module*, bool,
                          SrcMgr::CharacteristicKind) override {
    if (sources.isInMainFile(where) || !llvm::is_contained(options.include_folders, folder.str()) ||
        sources.getFilename(where).starts_with(folder.str() + "/") || !folders.insert(folder.str()).second)
      return;
    findings.conditions.insert(is_angled ? "__has_include(<" + name.str() + ">)"
                                         : "__has_include(\"" + name.str() + "\")");
  }

  const Options& options;
  const SourceManager& sources;
  Findings& findings;
  std::set<std::string> folders;
};

// Gives false if something other than a namespace has that name.
bool find_names_in(ASTContext& ast, const std::string& space, std::set<std::string>& names) {
  for (const NamedDecl* found : ast.getTranslationUnitDecl()->lookup(&ast.Idents.get(space))) {
    const auto* first = dyn_cast<NamespaceDecl>(found);
    if (first == nullptr) return false;
    for (const NamespaceDecl* part : first->redecls())
      for (const Decl* each : part->decls()) {
        if (const auto* named = dyn_cast<NamedDecl>(each)) names.insert(named->getNameAsString());
        if (const auto* plain = dyn_cast<EnumDecl>(each); plain != nullptr && !plain->isScoped())
          for (const NamedDecl* enumerator : plain->enumerators())
            names.insert(enumerator->getNameAsString());
      }
  }
  return true;
}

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
  Probe(const Options& options, const std::string& space, const EngineHeader& header, Findings& findings)
      : options(options), space(space), header(header), findings(findings) {}

 private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, llvm::StringRef) override {
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<IncludeWatcher>(options, compiler.getSourceManager(), findings));
    return std::make_unique<ASTConsumer>();
  }

  bool has_read(const std::filesystem::path& path) {
    CompilerInstance& compiler = getCompilerInstance();
    OptionalFileEntryRef file = compiler.getFileManager().getOptionalFileRef(path.string());
    return file && compiler.getPreprocessor().alreadyIncluded(*file);
  }

  void EndSourceFileAction() override {
    CompilerInstance& compiler = getCompilerInstance();
    ASTContext& ast = compiler.getASTContext();
    findings.is_unfit = !has_read(header.file) || has_read(language_headers() / "tic" / "lang.h") ||
                        !find_names_in(ast, space, findings.names) ||
                        (!findings.has_faults && has_lone_definition(ast, *ast.getTranslationUnitDecl()));
    Preprocessor& preprocessor = compiler.getPreprocessor();
    for (const std::string& define : options.defines) {
      std::string name = define.substr(0, define.find_first_of("=("));
      const MacroInfo* macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
      if (macro != nullptr && macro->isUsed() && name != "NDEBUG")
        findings.conditions.insert("defined(" + name + ")");
    }
  }

  const Options& options;
  const std::string& space;
  const EngineHeader& header;
  Findings& findings;
};

// Each assertion has a line, so that an error tells which one a host cannot make.
class Trial {
 public:
  Trial(const std::string& space, const EngineHeader& header,
        const std::vector<const EngineCandidate*>& candidates)
      : space(space), header(header), candidates(candidates) {
    for (const char* each : {"<cstddef>", "<type_traits>", "<utility>", "<tic/math.h>"})
      add_line("#include " + std::string(each));
    add_line("#include " + header.spelling);
    add_line("#include " + header.spelling);
    add_line("template <bool Holds> struct tic_hidden { static_assert(Holds); };");
    hidden_line = lines;
    for (const EngineCandidate* candidate : candidates) {
      std::string alias = "tic_probed_" + std::to_string(lines);
      first_lines.push_back(lines + 1);
      add_line("using " + alias + " = " + candidate->type.spelling + "; static_assert(" +
               layout_condition(alias, candidate->size) + ");");
      for (const EngineType::Member& member : candidate->type.members)
        add_line(member.kind == EngineType::Member::Kind::hidden
                     ? "extern template struct tic_hidden<" + offset_condition(alias, member) + ">;"
                     : "static_assert(" + layout_condition(alias, member) + ");");
    }
  }

  void run(const Options& options, std::map<std::string, EngineType>& found) const {
    for (const Standard& standard : standards) {
      Findings findings;
      compile(options, standard, findings);
      if (findings.is_unfit || findings.false_lines.contains(hidden_line)) return;
      if (findings.has_faults) continue;
      if (standard.condition != nullptr) findings.conditions.emplace(standard.condition);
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
    // GCC has fewer of a later standard's features than Clang.
    arguments.insert(arguments.end(), {standard.flag, "-Wno-everything", "-Werror=c++20-extensions",
                                       "-Werror=c++23-extensions", "-Wno-c++20-attribute-extensions",
                                       "-Wno-c++23-attribute-extensions", "-Wno-c++20-designator",
                                       "-ferror-limit=0", "-x", "c++", "--", path});
    tooling::ToolInvocation invocation(arguments, std::make_unique<Probe>(options, space, header, findings),
                                       files.get());
    invocation.setDiagnosticConsumer(&findings);
    invocation.run();
  }

  std::optional<EngineType> accepted(const EngineCandidate& candidate, unsigned line,
                                     const Findings& findings) const {
    if (findings.bad_lines.contains(line) || findings.false_lines.contains(line)) return std::nullopt;
    EngineType type{candidate.type.spelling, header, {}};
    type.header.conditions.assign(findings.conditions.begin(), findings.conditions.end());
    type.header.names = findings.names;
    for (const EngineType::Member& member : candidate.type.members) {
      if (findings.false_lines.contains(++line)) return std::nullopt;
      if (!findings.bad_lines.contains(line)) type.members.push_back(member);
    }
    return type;
  }

  const std::string& space;
  const EngineHeader& header;
  const std::vector<const EngineCandidate*>& candidates;
  std::string text;
  unsigned lines = 0, hidden_line = 0;
  std::vector<unsigned> first_lines;
};

}  // namespace

std::filesystem::path language_headers() { return codegen::installation() / "include"; }

std::vector<std::string> parsing_arguments(const Options& options) {
  std::optional<std::filesystem::path> tools = codegen::packed_tools();
  std::vector<std::string> arguments{"clang++",
                                     "-fsyntax-only",
                                     "-resource-dir",
                                     tools ? *tools / "clang" : TIC_CLANG_RESOURCE_DIR,
                                     "-isystem",
                                     language_headers(),
                                     "-fno-caret-diagnostics"};
  if (tools)
    // The system's folders come last, for libraries such as GLM.
    arguments.insert(arguments.end(), {"-nostdlibinc", "-stdlib++-isystem", *tools / "include" / "c++",
                                       "-idirafter", *tools / "include" / "c", "-idirafter",
                                       "/usr/local/include", "-idirafter", "/usr/include"});
  for (const std::string& folder : options.include_folders) arguments.insert(arguments.end(), {"-I", folder});
  for (const std::string& define : options.defines) arguments.insert(arguments.end(), {"-D", define});
  return arguments;
}

std::map<std::string, EngineType> find_engine_types(const Options& options, const std::string& space,
                                                    const std::vector<EngineCandidate>& candidates) {
  std::map<std::string, EngineType> found;
  for (size_t choice = 0;; ++choice) {
    std::map<std::string, std::vector<const EngineCandidate*>> by_header;
    for (const EngineCandidate& each : candidates)
      if (choice < each.headers.size() && !found.contains(each.declared_name))
        by_header[each.headers[choice].spelling].push_back(&each);
    if (by_header.empty()) return found;
    for (const auto& [spelling, group] : by_header)
      Trial(space, group[0]->headers[choice], group).run(options, found);
  }
}

}  // namespace tic::compiler

#include "compiler/frontend/unit.h"

#include <clang/Lex/Lexer.h>

#include <regex>

#include "compiler/frontend/function.h"
#include "compiler/frontend/kernels.h"
#include "compiler/frontend/watchdog.h"
#include "ir/activity.h"

namespace tic::compiler {
using namespace clang;
namespace {

// Whether anything has instantiated tic::detail::differentiate.
bool differentiates(ASTContext& ast) {
  const Decl* found = ast.getTranslationUnitDecl();
  for (const char* name : {"tic", "detail", "differentiate"}) {
    const auto* scope = dyn_cast<DeclContext>(found);
    DeclContext::lookup_result members =
        scope != nullptr ? scope->lookup(&ast.Idents.get(name)) : DeclContext::lookup_result();
    if (members.empty()) return false;
    found = members.front();
  }
  const auto* function = dyn_cast<FunctionTemplateDecl>(found);
  return function != nullptr && !function->specializations().empty();
}

}  // namespace

llvm::StringRef annotation_of(const Decl* declaration) {
  if (declaration == nullptr) return {};
  for (const auto* attribute : declaration->specific_attrs<AnnotateAttr>())
    if (llvm::StringRef name = attribute->getAnnotation(); name.consume_front("tic.")) return name;
  // A specialisation gets its template's attributes only once something needs it complete.
  const auto* specialization = dyn_cast<ClassTemplateSpecializationDecl>(declaration);
  return specialization != nullptr
             ? annotation_of(specialization->getSpecializedTemplate()->getTemplatedDecl())
             : "";
}

void Unit::lower() {
  module.settings.checks_bounds = options.debug ? 1 : 0;
  uses_gradients = differentiates(ast);
  std::vector<const FunctionDecl*> kernels;
  collect(ast.getTranslationUnitDecl(), kernels);
  for (const FunctionDecl* kernel : kernels) attempt([&] { lower_kernel(*this, *kernel); });
  for (; !jobs.empty(); jobs.pop_front()) {
    Job job = jobs.front();
    user_call = job.user_call;
    note_function(*module.functions[job.id]);
    attempt([&] {
      FunctionLowering(*this, *module.functions[job.id], *job.definition, job.in_parallel).lower();
    });
  }
  user_call = {};
  ir::note_whole_module();
  globals.finish();
  if (kernels.empty() && !ast.getDiagnostics().hasErrorOccurred()) {
    const SourceManager& sources = ast.getSourceManager();
    report(DiagnosticsEngine::Error, sources.getLocForStartOfFile(sources.getMainFileID()),
           "this file has no kernel; put [[tic::kernel]] in front of each function that the host will call");
  }
}

void Unit::collect(const DeclContext* context, std::vector<const FunctionDecl*>& kernels) {
  for (const Decl* declaration : context->decls()) {
    if (is_library(declaration->getLocation()) || declaration->isTemplated()) continue;
    if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
      if (annotation_of(function) == "kernel" && !llvm::is_contained(kernels, function->getCanonicalDecl()))
        kernels.push_back(function->getCanonicalDecl());
    } else if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
      if (variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly)
        attempt([&] {
          Watchdog::reach(ast.getSourceManager().getPresumedLoc(variable->getLocation()));
          globals.declare(*variable);
        });
    } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration)) {
      collect(cast<DeclContext>(declaration), kernels);
    }
  }
}

int Unit::function_id(const FunctionDecl* declaration, bool in_parallel, SourceLocation use) {
  const FunctionDecl* definition = declaration->getDefinition();
  if (definition == nullptr) {
    bool is_standard = is_library(declaration->getLocation()) || declaration->getBuiltinID() != 0;
    refuse(use, "'" + name_of(declaration) + "' has no definition that a kernel can use; " +
                    (is_standard ? "<tic/lang.h> has the math functions and 'print'"
                                 : "define it in this file or a header"));
  }
  if (definition->isVariadic())
    refuse(use, "C-style variadic functions are not supported; use a parameter pack");
  auto [entry, is_new] = function_ids.emplace(std::pair(definition, in_parallel), module.functions.size());
  if (is_new) {
    module.add_function(ir::FunctionKind::helper, name_of(definition)).location =
        location_of(definition->getLocation());
    jobs.push_back({definition, in_parallel, entry->second, is_library(use) ? user_call : use});
  }
  return entry->second;
}

void Unit::report(DiagnosticsEngine::Level level, SourceLocation where, const std::string& text) {
  if (is_library(where) && user_call.isValid()) where = user_call;
  if (!reported.emplace(where.getRawEncoding(), text).second) return;
  DiagnosticsEngine& engine = ast.getDiagnostics();
  engine.Report(where, engine.getCustomDiagID(level, "%0")) << text;
}

void Unit::refuse(SourceLocation where, const std::string& text) {
  report(DiagnosticsEngine::Error, where, text);
  throw Refused();
}

bool Unit::attempt(llvm::function_ref<void()> work) {
  try {
    work();
    return true;
  } catch (const Refused&) {
    return false;
  }
}

int Unit::message_id(const Expr& source, Message message) {
  auto [entry, is_new] = message_ids.emplace(&source, program.messages.size());
  if (is_new) program.messages.push_back(std::move(message));
  return entry->second;
}

std::string Unit::text_of(const Expr& expression) const {
  static const std::regex blanks(R"((\s|\\\r?\n)+)");
  const SourceManager& sources = ast.getSourceManager();
  CharSourceRange range = CharSourceRange::getTokenRange(expression.getSourceRange());
  llvm::StringRef text = Lexer::getSourceText(range, sources, ast.getLangOpts());
  if (text.empty()) text = Lexer::getSourceText(sources.getExpansionRange(range), sources, ast.getLangOpts());
  return std::regex_replace(text.str(), blanks, " ");
}

bool Unit::is_library(SourceLocation where) const {
  return where.isInvalid() || ast.getSourceManager().isInSystemHeader(where);
}

ir::Location Unit::location_of(SourceLocation where) {
  if (is_library(where)) return {};
  const SourceManager& sources = ast.getSourceManager();
  PresumedLoc presumed = sources.getPresumedLoc(sources.getFileLoc(where));
  Watchdog::reach(presumed);
  auto [file, is_new] = file_ids.emplace(presumed.getFilename(), module.files.size());
  if (is_new) module.files.push_back(file->first);
  return {file->second, presumed.getLine(), presumed.getColumn()};
}

std::string Unit::name_of(const NamedDecl* declaration) const {
  if (const auto* method = dyn_cast<CXXMethodDecl>(declaration);
      method != nullptr && method->getParent()->isLambda())
    return "lambda";
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  if (const auto* function = dyn_cast<FunctionDecl>(declaration->getDeclContext()))
    name = name_of(function) + "::";
  llvm::raw_string_ostream stream(name);
  declaration->getNameForDiagnostic(stream, policy, true);
  return name;
}

}  // namespace tic::compiler

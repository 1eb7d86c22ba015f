#include "compiler/frontend/unit.h"

#include <clang/Lex/Lexer.h>

#include <cstring>
#include <regex>

#include "compiler/frontend/bodies/function.h"
#include "compiler/frontend/clang/settings.h"
#include "compiler/frontend/clang/watchdog.h"
#include "compiler/frontend/declarations/kernels.h"
#include "ir/activity.h"

namespace tic::compiler {
using namespace clang;
namespace {

// Whether anything has instantiated tic::detail::differentiate.
bool differentiates(ASTContext& ast) {
  const auto* function = find_declaration<FunctionTemplateDecl>(ast, {"tic", "detail", "differentiate"});
  return function != nullptr && !function->specializations().empty();
}

}  // namespace

void Unit::lower() {
  module.options = {.checks_bounds = options.unchecked ? 0 : 1,
                    .watches_races = options.debug ? 1 : 0,
                    .names_lines = options.debug ? 1 : 0,
                    .optimizes = options.optimize ? 1 : 0,
                    .fast_math = options.fast_math ? 1 : 0,
                    .exact = options.exact ? 1 : 0,
                    .hashes_state = options.hashes_state || options.exact ? 1 : 0,
                    .has_gradients = differentiates(ast) ? 1 : 0,
                    .checkpoint_mebibytes = options.checkpoint_mebibytes};
  std::vector<const NamedDecl*> kernels;
  collect(ast.getTranslationUnitDecl(), kernels);
  lower_kernels(*this, kernels);
  types.records.settle();
  for (; !jobs.empty(); jobs.pop_front()) {
    Job job = jobs.front();
    user_call = job.user_call;
    chain = job.chain;
    note_function(*module.functions[job.id]);
    attempt([&] { job.lower(*module.functions[job.id]); });
  }
  user_call = {};
  chain = nullptr;
  ir::note_whole_module();
  // After a refused tree, its fields would only add noise.
  if (!ast.getDiagnostics().hasErrorOccurred()) {
    trees.finish();
    fields.finish();
    settings.refuse_derived_with_effects();
  }
  if (kernels.empty() && !ast.getDiagnostics().hasErrorOccurred()) {
    const SourceManager& sources = ast.getSourceManager();
    report(DiagnosticsEngine::Error, sources.getLocForStartOfFile(sources.getMainFileID()),
           "this file has no kernel; put [[tic::kernel]] in front of each function that the host will call");
  }
}

void Unit::collect(const DeclContext* context, std::vector<const NamedDecl*>& kernels) {
  for (const Decl* declaration : context->decls()) {
    if (is_library(declaration->getLocation())) continue;
    const auto* generic = dyn_cast<FunctionTemplateDecl>(declaration);
    if (annotation_of(generic != nullptr ? generic->getTemplatedDecl() : declaration) == "kernel") {
      const auto* kernel = cast<NamedDecl>(declaration->getCanonicalDecl());
      if (!llvm::is_contained(kernels, kernel)) kernels.push_back(kernel);
    } else if (declaration->isTemplated()) {
      continue;
    } else if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
      // A static member that is given its value in its class needs no other definition.
      if (variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly ||
          (variable->hasInit() && is_setting(variable->getType())))
        attempt([&] {
          Watchdog::reach(ast.getSourceManager().getPresumedLoc(variable->getLocation()));
          globals.declare(*variable);
        });
    } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration)) {
      collect(cast<DeclContext>(declaration), kernels);
    }
  }
}

int Unit::function_id(const FunctionDecl* declaration, Nesting nesting, SourceLocation use) {
  const FunctionDecl* definition = declaration->getDefinition();
  if (definition == nullptr) {
    bool is_standard = is_library(declaration->getLocation()) || declaration->getBuiltinID() != 0;
    std::string name = name_of(declaration);
    if (name.starts_with("__builtin_")) name.erase(0, std::strlen("__builtin_"));
    refuse(use,
           "'" + name + "' has no definition that a kernel can use; " +
               (is_standard ? "kernels link no library, and <tic/lang.h> has the math functions and 'print'"
                            : "define it in this file or a header"));
  }
  auto [entry, is_new] = function_ids.emplace(std::pair(definition, nesting), module.functions.size());
  if (is_new)
    add_helper(*definition, use, [this, definition, nesting](ir::Function& function) {
      lower_function(*this, function, *definition, nesting);
    });
  return entry->second;
}

int Unit::add_helper(const NamedDecl& source, SourceLocation use, std::function<void(ir::Function&)> lower) {
  ir::Function& helper = module.add_function(ir::FunctionKind::helper, name_of(&source));
  helper.location = location_of(source.getLocation());
  if (source.hasAttr<NoInlineAttr>()) helper.inlining = ir::Inlining::unwanted;
  if (source.hasAttr<ColdAttr>()) helper.inlining = ir::Inlining::rare;
  jobs.push_back({std::move(lower), helper.id, is_library(use) ? user_call : use,
                  &chains.emplace_back(source, use, chain)});
  return helper.id;
}

void Unit::report(DiagnosticsEngine::Level level, SourceLocation where, const std::string& text) {
  std::optional<Entrance> entrance =
      level == DiagnosticsEngine::Error ? entrance_of(chain, ast.getSourceManager()) : std::nullopt;
  bool is_in_library = is_library(where) && user_call.isValid();
  if (is_in_library) where = user_call;
  // One reason is enough for a function that the user cannot mend.
  std::string subject = is_in_library && entrance && entrance->call == where
                            ? "'" + entrance->first + "' cannot be used here: "
                            : "";
  if (!reported.emplace(where.getRawEncoding(), subject.empty() ? text : subject).second) return;
  DiagnosticsEngine& engine = ast.getDiagnostics();
  auto say = [&](DiagnosticsEngine::Level kind, SourceLocation at, const std::string& words) {
    engine.Report(at, engine.getCustomDiagID(kind, "%0")) << words;
  };
  say(level, where, subject + text + types.member_being_examined());
  if (entrance) say(DiagnosticsEngine::Note, entrance->call, "this calls " + entrance->path);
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
  auto [entry, is_new] = message_ids.emplace(&source, module.messages.size());
  if (is_new) module.messages.push_back(std::move(message));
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

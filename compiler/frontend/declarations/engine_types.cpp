#include "compiler/frontend/declarations/engine_types.h"

#include <clang/AST/QualTypeNames.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include "compiler/frontend/unit.h"

namespace tic::compiler {
using namespace clang;
namespace {

namespace fs = std::filesystem;
using Kind = DataType::Kind;

// More would only lengthen the header.
constexpr size_t max_members = 256;

void add_members(const DataType& type, const std::string& path, int64_t offset,
                 std::vector<EngineType::Member>& members) {
  if (type.kind == Kind::array && type.count > 0) {
    const DataType& item = type.parts[0];
    if (item.kind != Kind::scalar) add_members(item, path + "[0]", offset, members);
    return;
  }
  if (type.kind != Kind::structure) return;
  for (const DataType& part : type.parts) {
    if (members.size() >= max_members) return;
    std::string designator = path + (path.empty() ? "" : ".") + part.member_name;
    members.push_back(
        {designator, offset + part.member_offset, part.size, part.scalar == "f16" ? "" : part.scalar});
    add_members(part, designator, offset + part.member_offset, members);
  }
}

void find_named(const DataType& type, std::map<std::string, const DataType*>& named) {
  if (!type.declared_name.empty()) named.emplace(type.declared_name, &type);
  for (const DataType& part : type.parts) find_named(part, named);
}

// Empty unless the file lies in the folder.
std::string path_within(const fs::path& file, const fs::path& folder) {
  fs::path relative =
      fs::absolute(file).lexically_normal().lexically_relative(fs::absolute(folder).lexically_normal());
  return relative.empty() || *relative.begin() == ".." ? "" : relative.generic_string();
}

}  // namespace

// From the one that the source includes to the one with the definition. An outer one is likelier to be
// public.
std::vector<EngineHeader> EngineTypes::headers_with(const TagDecl& definition) const {
  const SourceManager& sources = unit.ast.getSourceManager();
  const fs::path beside = fs::absolute(unit.options.source).parent_path();
  std::vector<EngineHeader> headers;
  for (FileID id = sources.getFileID(sources.getExpansionLoc(definition.getLocation()));
       id.isValid() && id != sources.getMainFileID(); id = sources.getFileID(sources.getIncludeLoc(id))) {
    OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
    if (!file) break;
    fs::path path = file->getName().str();
    if (!path_within(path, language_headers()).empty() || path.extension() == ".tk") continue;
    bool is_system = unit.is_library(sources.getLocForStartOfFile(id));
    std::string name;
    for (const std::string& folder : unit.options.include_folders)
      if (name.empty()) name = path_within(path, folder);
    if (is_system)
      name = unit.sema.getPreprocessor().getHeaderSearchInfo().suggestPathToFileForDiagnostics(*file, "");
    if (name.empty())
      name = fs::absolute(path)
                 .lexically_normal()
                 .lexically_relative(beside.lexically_normal())
                 .generic_string();
    bool is_plain =
        llvm::none_of(name, [](unsigned char c) { return c < ' ' || llvm::is_contained("\"<>\\?", c); });
    if (is_plain && !fs::path(name).is_absolute())
      headers.insert(headers.begin(), {is_system ? "<" + name + ">" : '"' + name + '"', path});
  }
  return headers;
}

std::vector<EngineCandidate> EngineTypes::candidates() const {
  const ir::Module& module = unit.module;
  std::map<std::string, const DataType*> named;
  for (const auto& [id, type] : module.field_types) find_named(type, named);
  for (const ir::Setting& setting : module.settings) find_named(setting.described, named);
  for (const Kernel& kernel : module.kernels) {
    for (const Parameter& parameter : kernel.parameters) find_named(parameter.type, named);
    if (kernel.result) find_named(*kernel.result, named);
  }
  std::vector<EngineCandidate> found;
  for (const auto& [name, described] : named) {
    QualType type = types.at(name).getCanonicalType().getUnqualifiedType();
    const TagDecl& definition = *type->getAsTagDecl();
    if (name.starts_with("tic::") || !definition.isExternallyVisible() || !definition.hasNameForLinkage())
      continue;
    EngineCandidate candidate{name, described->size, {}, headers_with(definition)};
    PrintingPolicy policy = unit.ast.getPrintingPolicy();
    policy.SuppressInlineNamespace = llvm::to_underlying(PrintingPolicy::SuppressInlineNamespaceMode::All);
    candidate.type.spelling = TypeName::getFullyQualifiedName(type, unit.ast, policy, true);
    add_members(*described, "", 0, candidate.type.members);
    if (!candidate.headers.empty()) found.push_back(std::move(candidate));
  }
  return found;
}

}  // namespace tic::compiler

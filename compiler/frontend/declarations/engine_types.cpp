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
using Kind = EngineType::Member::Kind;

// More would only lengthen the header.
constexpr size_t max_members = 256;

// What a host can assert of a type. A library's insides may differ on the host, and are left out.
class MemberList {
 public:
  MemberList(const Unit& unit, QualType type) : unit(unit) {
    if (const EnumDecl* enumeration = type->getAsEnumDecl())
      for (const EnumConstantDecl* each : enumeration->enumerators())
        add({Kind::enumerator, each->getNameAsString(), each->getInitVal().extOrTrunc(64).getSExtValue(), 0});
    add_parts(type, {});
  }

  std::vector<EngineType::Member> members;

 private:
  struct Path {
    std::string designator;
    int64_t offset = 0;
    bool is_hidden = false;
    std::set<std::string> shadowed = {};  // by the members of derived classes
  };

  void add(EngineType::Member member) {
    if (members.size() < max_members) members.push_back(std::move(member));
  }

  void add_parts(QualType type, Path path) {
    if (const ConstantArrayType* array = unit.ast.getAsConstantArrayType(type)) {
      path.designator += "[0]";
      return add_parts(array->getElementType(), path);
    }
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr || members.size() == max_members || record->isInStdNamespace() ||
        unit.types.spelling(type.getCanonicalType()).starts_with("tic::"))
      return;
    for (const FieldDecl* member : record->fields()) add_member(*member, path);
    for (const Decl* each : record->decls())
      if (const auto* named = dyn_cast<NamedDecl>(each)) path.shadowed.insert(named->getNameAsString());
    for (const CXXBaseSpecifier& base : record->bases())
      add_parts(
          base.getType(),
          {path.designator,
           path.offset + unit.types.base_offset(type, *base.getType()->getAsCXXRecordDecl()).value_or(0),
           path.is_hidden || base.getAccessSpecifier() != AS_public, path.shadowed});
  }

  void add_member(const FieldDecl& member, Path path) {
    QualType type = member.getType();
    int64_t first_bit = 8 * path.offset + static_cast<int64_t>(unit.ast.getFieldOffset(&member));
    path.offset = first_bit / 8;
    path.is_hidden |= member.getAccess() != AS_public;
    if (member.isAnonymousStructOrUnion()) return add_parts(type, path);
    if (member.getName().empty() || member.isZeroSize(unit.ast) ||
        std::exchange(path.shadowed, {}).contains(member.getNameAsString()))
      return;
    path.designator += (path.designator.empty() ? "" : ".") + member.getNameAsString();
    if (member.isBitField()) {
      int64_t width = std::min<int64_t>(member.getBitWidthValue(), unit.ast.getIntWidth(type));
      if (!path.is_hidden) add({Kind::bit_field, path.designator, first_bit, width});
      return;
    }
    bool is_number = type->isArithmeticType() && !type->isFloat16Type();
    add({path.is_hidden ? Kind::hidden : Kind::plain, path.designator, path.offset, unit.types.size_of(type),
         is_number ? std::optional(type->isFloatingType()) : std::nullopt});
    add_parts(type, path);
  }

  const Unit& unit;
};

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
    bool is_beside_source = name.empty();
    if (is_beside_source)
      name = fs::absolute(path)
                 .lexically_normal()
                 .lexically_relative(beside.lexically_normal())
                 .generic_string();
    bool is_plain =
        llvm::none_of(name, [](unsigned char c) { return c < ' ' || llvm::is_contained("\"<>\\?", c); });
    if (is_plain && !fs::path(name).is_absolute())
      headers.insert(headers.begin(), {is_system ? "<" + name + ">" : '"' + name + '"',
                                       fs::absolute(path).string(), is_beside_source});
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
    if (const std::optional<DataType>& result = kernel.result) find_named(*result, named);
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
    candidate.type.members = MemberList(unit, type).members;
    if (!candidate.headers.empty()) found.push_back(std::move(candidate));
  }
  return found;
}

}  // namespace tic::compiler

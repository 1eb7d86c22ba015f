#include "compiler/frontend/declarations/storage_types.h"

#include "compiler/frontend/unit.h"

namespace tic::compiler {
using namespace clang;
namespace {

std::string format_of(QualType texture) {
  const TemplateArgument& format = template_argument(texture, "format");
  for (const EnumConstantDecl* named : format.getIntegralType()->getAsEnumDecl()->enumerators())
    if (llvm::APSInt::isSameValue(named->getInitVal(), format.getAsIntegral()))
      return named->getNameAsString();
  throw std::logic_error("a texture has no format");
}

QualType texel_of(ASTContext& ast, QualType texture) {
  const CXXRecordDecl& record = *texture->getAsCXXRecordDecl()->getDefinition();
  const auto* texel = record.lookup(&ast.Idents.get("Texel")).find_first<TypedefNameDecl>();
  return texel->getUnderlyingType().getCanonicalType();
}

}  // namespace

StorageType read_storage_type(Unit& unit, QualType type, SourceLocation where) {
  auto rank = static_cast<int>(integer_argument(type, "Rank"));
  if (kind_of(type) != LibraryKind::texture) return {type_argument(type, "T"), rank};
  unit.types.validate(type, where);
  return {texel_of(unit.ast, type), rank, TextureType{format_of(type)}};
}

}  // namespace tic::compiler

#include "compiler/frontend/clang/library.h"

#include <llvm/ADT/StringSwitch.h>

#include <stdexcept>

namespace tic::compiler {
using namespace clang;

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

LibraryKind kind_of(QualType type) {
  return llvm::StringSwitch<LibraryKind>(annotation_of(type->getAsCXXRecordDecl()))
      .Case("handle", LibraryKind::handle)
      .Case("field", LibraryKind::field)
      .Case("array", LibraryKind::array)
      .Case("texture", LibraryKind::texture)
      .Case("root", LibraryKind::root)
      .Case("node", LibraryKind::node)
      .Case("cursor", LibraryKind::cursor)
      .Case("cells", LibraryKind::cells)
      .Case("groups", LibraryKind::groups)
      .Case("temporary", LibraryKind::temporary)
      .Default(LibraryKind::none);
}

bool is_library_template(QualType type, llvm::StringRef name) {
  const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  const auto* space = record != nullptr ? dyn_cast<NamespaceDecl>(record->getDeclContext()) : nullptr;
  return space != nullptr && space->getName() == "tic" && record->getName() == name;
}

bool is_std_class(QualType type, llvm::StringRef name) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record != nullptr && record->isInStdNamespace() && record->getName() == name;
}

const ClassTemplateSpecializationDecl& specialization_of(QualType type) {
  return *cast<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
}

const TemplateArgument& template_argument(QualType type, llvm::StringRef parameter) {
  const ClassTemplateSpecializationDecl& record = specialization_of(type);
  // A forward declaration may name the parameters otherwise, or not at all.
  for (const RedeclarableTemplateDecl* declared : record.getSpecializedTemplate()->redecls())
    for (auto [position, each] : llvm::enumerate(*declared->getTemplateParameters()))
      if (each->getName() == parameter) return record.getTemplateArgs()[position];
  throw std::logic_error("'" + record.getNameAsString() + "' has no parameter '" + parameter.str() + "'");
}

int64_t integer_argument(QualType type, llvm::StringRef parameter) {
  return template_argument(type, parameter).getAsIntegral().getExtValue();
}

QualType type_argument(QualType type, llvm::StringRef parameter) {
  return template_argument(type, parameter).getAsType();
}

}  // namespace tic::compiler

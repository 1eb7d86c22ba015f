// C++ types as the IR sees them: a scalar, or scalars at the offsets that the host gives them.
#pragma once

#include "compiler/frontend/clang/library.h"
#include "compiler/frontend/declarations/record_storage.h"
#include "compiler/interface.h"

namespace tic::compiler {

// A pointer to data. One to a function is a scalar.
inline bool is_pointer(clang::QualType type) {
  return (type->isPointerType() && !type->isFunctionPointerType()) || type->isNullPtrType();
}
// Whether it is several scalars, and so is passed by its place.
inline bool is_aggregate(clang::QualType type) {
  return type->isRecordType() || type->isArrayType() || is_pointer(type);
}
inline bool is_signed(clang::QualType type) { return type->isSignedIntegerOrEnumerationType(); }
// Whether no part of the object can change.
bool is_constant(const clang::ASTContext& ast, clang::QualType type);
// Whether a global of this type has cells of its own.
inline bool is_storage(clang::QualType type) {
  return kind_of(type) == LibraryKind::field || kind_of(type) == LibraryKind::texture;
}

class Types {
 public:
  using Scalars = std::vector<std::pair<int64_t, ir::Type>>;

  explicit Types(Unit& unit) : records(unit), unit(unit) {}

  // Refuses a type that kernels cannot hold, or that contains one.
  void validate(clang::QualType type, clang::SourceLocation where);
  // References, handles and pointers are `ref`.
  ir::Type scalar(clang::QualType type, clang::SourceLocation where) const;
  int64_t size_of(clang::QualType type) const;
  int64_t offset_of(const clang::FieldDecl& member) const;
  std::optional<int64_t> base_offset(clang::QualType derived, const clang::CXXRecordDecl& base) const;
  // A class's bases, and then what holds its members.
  std::vector<Subobject> subobjects(clang::QualType type) const;
  // A member of a library class or of one of its bases.
  Subobject member_named(clang::QualType type, llvm::StringRef name) const;
  // The whole object, for a constructor that delegates.
  Subobject initialized_by(const clang::CXXConstructorDecl& constructor,
                           const clang::CXXCtorInitializer& initializer) const;
  // An array's element type and length.
  std::pair<clang::QualType, int64_t> elements(clang::QualType type) const;
  // An array that is declared without a size has that of its definition.
  static clang::QualType array_type_of(const clang::Expr& array);
  // The offset and type of every scalar in an object, or of those that have a byte from `first` to `end`.
  Scalars scalars_in(clang::QualType type, clang::SourceLocation where, int64_t first = 0,
                     int64_t end = INT32_MAX) const;
  bool holds_references(clang::QualType type) const;
  // How many objects of type `part` lie side by side from the start of `whole`, with the same scalars.
  int64_t count_alike(clang::QualType whole, clang::QualType part, clang::SourceLocation where);
  struct Contents {
    bool fields = false, textures = false, settings = false, data = false;
  };
  Contents contents_of(clang::QualType type) const;
  std::string spelling(clang::QualType type) const;

  // For types that the host exchanges with kernels; refuses others, saying that `role` needs plain data.
  DataType describe(clang::QualType type, clang::SourceLocation where, const std::string& role);

  // For a message about a type that is being validated or described: where in the user's type it lies, if not
  // at the top.
  std::string member_being_examined() const;

  RecordStorage records;

 private:
  class Inside;

  void refuse_volatile(clang::QualType type, clang::SourceLocation where) const;
  void validate_class(const clang::CXXRecordDecl& record, clang::QualType type, clang::SourceLocation where);

  Unit& unit;
  llvm::DenseSet<const clang::Type*> valid;
  std::vector<std::pair<clang::QualType, const clang::FieldDecl*>>
      examined;  // each class, and its member or null for a base
};

}  // namespace tic::compiler

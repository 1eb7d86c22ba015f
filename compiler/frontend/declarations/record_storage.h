// What holds a class's members. Each byte has one scalar type for good, so bit-fields lie in unsigned
// integers, and a union is stored as one of its members.
#pragma once

#include <map>

#include "compiler/frontend/clang/ast.h"

namespace tic::compiler {

class Unit;

struct Subobject {
  clang::QualType type;
  int64_t offset;
  const clang::FieldDecl* member;  // null for a base
  std::string suffix = {};         // of the name, if this holds the bits of that member and of others

  // Such as "fluid.velocity". A base's members are named as the object's own.
  std::string name_in(const std::string& object) const {
    return member == nullptr ? object : object + "." + member->getNameAsString();
  }
};

class RecordStorage {
 public:
  explicit RecordStorage(Unit& unit) : unit(unit) {}

  std::vector<Subobject> parts_of(const clang::CXXRecordDecl& record) const;
  // An opaque pointer is stored as words, a SIMD vector as an array, and a captured `this` as a reference.
  clang::QualType stored_type(const clang::FieldDecl& member) const;
  // Whether the member lies in scalars of other types, and so needs a view or is a bit-field.
  bool is_view(const clang::FieldDecl& member) const;

  // The pointer members of a type that the host exchanges with kernels are only ever copied.
  void make_pointers_opaque(clang::QualType type);
  bool is_opaque(const clang::FieldDecl& member) const { return opaque.contains(&member); }
  // From now on code relies on the layouts, so no more pointers become opaque.
  void settle() { is_settled = true; }

 private:
  struct Union {
    std::vector<Subobject> parts;
    llvm::DenseSet<const clang::FieldDecl*> views;
  };

  const Union& layout_of_union(const clang::RecordDecl& record) const;
  Union choose_storage(const clang::RecordDecl& record) const;
  void add_words(std::vector<Subobject>& parts, llvm::ArrayRef<const clang::FieldDecl*> bit_fields,
                 int64_t limit) const;
  clang::QualType unsigned_array(int64_t item_bytes, int64_t bytes) const;

  Unit& unit;
  llvm::DenseSet<const clang::CXXRecordDecl*> exchanged;
  llvm::DenseSet<const clang::FieldDecl*> opaque;
  mutable std::map<const clang::RecordDecl*, Union> unions;
  bool is_settled = false;
};

}  // namespace tic::compiler

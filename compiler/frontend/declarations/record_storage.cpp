#include "compiler/frontend/declarations/record_storage.h"

#include <set>

#include "compiler/frontend/unit.h"

namespace tic::compiler {
using namespace clang;
namespace {

// Wider ones would ask a device for 64-bit integers.
constexpr int64_t max_word_bytes = 4;
constexpr int64_t max_union_bytes = 1 << 16;

bool is_captured_this(const FieldDecl& member) {
  const auto* record = dyn_cast<CXXRecordDecl>(member.getParent());
  if (record == nullptr || !record->isLambda() || !member.getType()->isPointerType()) return false;
  llvm::DenseMap<const ValueDecl*, FieldDecl*> variables;
  FieldDecl* captured = nullptr;
  record->getCaptureFields(variables, captured);
  return captured == &member;
}

bool is_standard(const CXXRecordDecl& record) {
  return record.getEnclosingNamespaceContext()->isStdNamespace();
}

std::set<int64_t> bytes_of(const Types::Scalars& scalars) {
  std::set<int64_t> bytes;
  for (auto [offset, type] : scalars)
    for (int k = 0; k < type.bytes(); ++k) bytes.insert(offset + k);
  return bytes;
}

bool keeps_any_bits(const Types::Scalars& scalars) {
  return llvm::none_of(scalars,
                       [](auto scalar) { return scalar.second.is_bool() || scalar.second == ir::f16; });
}

using Classes = llvm::DenseSet<const CXXRecordDecl*>;

// The classes with data that lie in an object, and those of them that are bases.
void find_classes(const ASTContext& ast, QualType type, Classes& all, Classes& bases) {
  const CXXRecordDecl* record = ast.getBaseElementType(type)->getAsCXXRecordDecl();
  if (record == nullptr || record->isEmpty() || !all.insert(record).second) return;
  for (const CXXBaseSpecifier& base : record->bases()) {
    bases.insert(base.getType()->getAsCXXRecordDecl());
    find_classes(ast, base.getType(), all, bases);
  }
  for (const FieldDecl* member : record->fields()) find_classes(ast, member->getType(), all, bases);
}

// A downcast leads from a base in one member to the rest of another, so they must be read alike.
void view_shared_bases(const ASTContext& ast, llvm::ArrayRef<const FieldDecl*> members,
                       llvm::DenseSet<const FieldDecl*>& views) {
  if (views.empty()) return;
  Classes bases;
  std::map<const FieldDecl*, Classes> held;
  for (const FieldDecl* member : members) find_classes(ast, member->getType(), held[member], bases);
  for (const FieldDecl* member : members)
    if (llvm::any_of(held[member], [&](const CXXRecordDecl* each) { return bases.contains(each); }))
      views.insert(member);
}

}  // namespace

QualType RecordStorage::unsigned_array(int64_t item_bytes, int64_t bytes) const {
  QualType item = unit.ast.getIntTypeForBitwidth(8 * item_bytes, 0);
  if (bytes == item_bytes) return item;
  return unit.ast.getConstantArrayType(item, llvm::APInt(64, bytes / item_bytes), nullptr,
                                       ArraySizeModifier::Normal, 0);
}

QualType RecordStorage::stored_type(const FieldDecl& member) const {
  QualType type = member.getType();
  if (is_opaque(member)) return unsigned_array(max_word_bytes, unit.types.size_of(type));
  if (const auto* vector = type->getAs<VectorType>())
    return unit.ast.getConstantArrayType(vector->getElementType(), llvm::APInt(64, vector->getNumElements()),
                                         nullptr, ArraySizeModifier::Normal, 0);
  return is_captured_this(member) ? unit.ast.getLValueReferenceType(type->getPointeeType()) : type;
}

// The words stay below the byte `limit`, where other data begins.
void RecordStorage::add_words(std::vector<Subobject>& parts, llvm::ArrayRef<const FieldDecl*> bit_fields,
                              int64_t limit) const {
  int64_t at = 0;
  for (const FieldDecl* member : bit_fields) {
    auto first_bit = static_cast<int64_t>(unit.ast.getFieldOffset(member));
    int64_t alignment = unit.ast.getASTRecordLayout(member->getParent()).getAlignment().getQuantity();
    at = std::max(at, first_bit / 8);
    for (int word = 0; 8 * at < first_bit + member->getBitWidthValue(); ++word) {
      int64_t bytes = std::min(alignment, max_word_bytes);
      while (bytes > 1 && (at % bytes != 0 || at + bytes > limit)) bytes /= 2;
      parts.push_back(
          {unsigned_array(bytes, bytes), at, member, "_bits" + (word > 0 ? std::to_string(word) : "")});
      at += bytes;
    }
  }
}

std::vector<Subobject> RecordStorage::parts_of(const CXXRecordDecl& record) const {
  if (record.isUnion()) return layout_of_union(record).parts;
  const ASTRecordLayout& layout = unit.ast.getASTRecordLayout(&record);
  std::vector<Subobject> parts;
  for (const CXXBaseSpecifier& base : record.bases())
    parts.push_back({base.getType(),
                     layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity(), nullptr});
  std::vector<const FieldDecl*> bit_fields;
  for (const FieldDecl* member : record.fields()) {
    if (member->isBitField()) {
      if (!member->isUnnamedBitField()) bit_fields.push_back(member);
      continue;
    }
    int64_t offset = unit.types.offset_of(*member);
    if (!member->isZeroSize(unit.ast)) add_words(parts, std::exchange(bit_fields, {}), offset);
    parts.push_back({stored_type(*member), offset, member});
  }
  add_words(parts, bit_fields, layout.getDataSize().getQuantity());
  return parts;
}

// The first member that has all the others' bytes, or else unsigned integers.
RecordStorage::Union RecordStorage::choose_storage(const RecordDecl& record) const {
  SourceLocation where = record.getLocation();
  std::vector<const FieldDecl*> members;
  for (const FieldDecl* member : record.fields()) {
    const CXXRecordDecl* inner = member->getType()->getAsCXXRecordDecl();
    if (!member->isUnnamedBitField() && (inner == nullptr || !inner->isEmpty())) members.push_back(member);
  }
  if (members.empty()) return {};
  if (members.size() == 1 && !members[0]->isBitField())
    return {{{stored_type(*members[0]), 0, members[0]}}, {}};
  const ASTRecordLayout& layout = unit.ast.getASTRecordLayout(&record);
  int64_t size = layout.getDataSize().getQuantity();
  if (size > max_union_bytes)
    unit.refuse(where, "a union can have at most " + std::to_string(max_union_bytes) + " bytes");
  // The host sees the member that is chosen, and has more use for any other than for a SIMD vector.
  if (members[0]->getType()->isVectorType()) std::ranges::rotate(members, members.begin() + 1);
  std::map<const FieldDecl*, Types::Scalars> scalars;
  std::set<int64_t> used;
  for (const FieldDecl* member : members)
    used.merge(bytes_of(scalars[member] = unit.types.scalars_in(stored_type(*member), where)));
  auto stored_as = [&](const Subobject& part) {
    Types::Scalars own = unit.types.scalars_in(part.type, where);
    std::set held(own.begin(), own.end());
    Union chosen{{part}, {}};
    for (const FieldDecl* member : members)
      if (member->isBitField() ||
          !llvm::all_of(scalars[member], [&](auto each) { return held.contains(each); }))
        chosen.views.insert(member);
    view_shared_bases(unit.ast, members, chosen.views);
    return chosen;
  };
  bool has_references = llvm::any_of(
      members, [&](const FieldDecl* each) { return unit.types.holds_references(stored_type(*each)); });
  for (const FieldDecl* member : members) {
    if (member->isBitField() || bytes_of(scalars[member]) != used) continue;
    Union chosen = stored_as({stored_type(*member), 0, member});
    if (chosen.views.empty() || (keeps_any_bits(scalars[member]) && !has_references)) return chosen;
  }
  int64_t word = std::min({layout.getAlignment().getQuantity(), max_word_bytes, size & -size});
  Union words = stored_as({unsigned_array(word, size), 0, members[0], "_bits"});
  // A pointer's two words lie in those, and its reference beside them.
  std::set<int64_t> references;
  for (const FieldDecl* member : members)
    for (auto [offset, type] : scalars[member])
      if (type.is_ref() && references.insert(offset).second)
        words.parts.push_back({unit.ast.getLValueReferenceType(unit.ast.CharTy), offset, member});
  return words;
}

const RecordStorage::Union& RecordStorage::layout_of_union(const RecordDecl& record) const {
  auto found = unions.find(&record);
  return (found != unions.end() ? found : unions.emplace(&record, choose_storage(record)).first)->second;
}

bool RecordStorage::is_view(const FieldDecl& member) const {
  const RecordDecl& record = *member.getParent();
  return member.isBitField() || (record.isUnion() && layout_of_union(record).views.contains(&member));
}

void RecordStorage::make_pointers_opaque(QualType type) {
  type = unit.ast.getBaseElementType(type);
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (is_settled || record == nullptr || !record->hasDefinition() || record->isLambda() ||
      !exchanged.insert(record).second)
    return;
  for (const CXXBaseSpecifier& base : record->bases()) make_pointers_opaque(base.getType());
  for (const FieldDecl* member : record->fields()) {
    make_pointers_opaque(member->getType());
    // A std::span is there to be followed, so it is better refused.
    if (unit.ast.getBaseElementType(member->getType())->isPointerType() && !is_standard(*record) &&
        opaque.insert(member).second)
      unions.clear();
  }
}

}  // namespace tic::compiler

#include "compiler/frontend/declarations/types.h"

#include "compiler/frontend/bodies/memory.h"
#include "compiler/frontend/clang/settings.h"
#include "compiler/frontend/unit.h"

namespace tic::compiler {
using namespace clang;
namespace {

constexpr int64_t max_object_bytes = INT32_MAX, max_members = 65'536;

// Code for an object is written member by member, and so is that for a short array. Stops counting past the
// limit.
int64_t count_members(const Types& types, QualType type) {
  if (type->isArrayType()) {
    auto [element, count] = types.elements(type);
    return (count > Memory::max_unlooped ? 1 : count) * count_members(types, element);
  }
  int64_t members = 1;
  if (type->isRecordType())
    for (const Subobject& part : types.subobjects(type))
      if (members <= max_members) members += count_members(types, part.type);
  return members;
}

std::string scalar_name(ir::Type type, bool is_signed) {
  std::string name = ir::to_string(type);
  if (type.is_integer() && !is_signed) name[0] = 'u';
  return name;
}

// vec3, ivec2, dmat4 and the like, where the library has such an alias.
std::optional<std::string> alias_of(const DataType& type) {
  static const std::map<std::string, std::string> prefixes{
      {"f32", ""}, {"f64", "d"}, {"i32", "i"}, {"u32", "u"}};
  bool is_matrix = type.kind == DataType::Kind::matrix;
  const std::string& scalar = type.parts[0].scalar;
  if (!prefixes.contains(scalar) || type.count < 2 || type.count > 4) return std::nullopt;
  if (is_matrix && (type.rows != type.count || scalar[0] != 'f')) return std::nullopt;
  return prefixes.at(scalar) + (is_matrix ? "mat" : "vec") + std::to_string(type.count);
}

}  // namespace

bool is_constant(const ASTContext& ast, QualType type) {
  QualType element = ast.getBaseElementType(type);
  const CXXRecordDecl* record = element->getAsCXXRecordDecl();
  return element.isConstQualified() &&
         !(record != nullptr && record->hasDefinition() && record->hasMutableFields());
}

class Types::Inside {
 public:
  Inside(Types& types, QualType whole, const FieldDecl* member) : types(types) {
    types.examined.emplace_back(whole, member);
  }
  Inside(const Inside&) = delete;
  Inside& operator=(const Inside&) = delete;
  ~Inside() { types.examined.pop_back(); }

 private:
  Types& types;
};

// A library's own members would mean nothing to the user.
std::string Types::member_being_examined() const {
  std::string path;
  for (auto [whole, member] : examined) {
    if (unit.is_library(whole->getAsCXXRecordDecl()->getLocation()))
      return " (in '" + spelling(whole) + "'" +
             (path.empty() ? "" : ", the member '" + path + "' of '" + spelling(examined[0].first) + "'") +
             ")";
    if (member != nullptr && !member->getName().empty())
      path += (path.empty() ? "" : ".") + member->getNameAsString();
  }
  return path.empty() ? "" : " (in the member '" + path + "' of '" + spelling(examined[0].first) + "')";
}

// A volatile local is like any other, since nothing else can change it.
void Types::refuse_volatile(QualType type, SourceLocation where) const {
  if (unit.ast.getBaseElementType(type).isVolatileQualified())
    unit.refuse(where,
                "only a local can be 'volatile' in kernels; use the atomic_ functions for shared data");
}

void Types::validate(QualType type, SourceLocation where) {
  const Type* canonical = type.getCanonicalType().getTypePtr();
  if (valid.contains(canonical)) return;
  if (type->isReferenceType() || type->isPointerType()) {
    refuse_volatile(type->getPointeeType(), where);
  } else if (type->isArrayType()) {
    const VariableArrayType* variable = unit.ast.getAsVariableArrayType(type);
    if (const VarDecl* setting = variable != nullptr ? find_setting(variable->getSizeExpr()) : nullptr)
      unit.refuse(where,
                  "an array's size must be a constant, and " + why_unknown(*setting) + "; use a Field");
    if (!type->isConstantArrayType()) unit.refuse(where, "an array's size must be known at compile time");
    validate(elements(type).first, where);
  } else if (const CXXRecordDecl* record = type->getAsCXXRecordDecl()) {
    validate_class(*record, type, where);
  } else if (!type->isVoidType() && !is_pointer(type)) {
    scalar(type, where);
  }
  if (is_aggregate(type) && size_of(type) > max_object_bytes)
    unit.refuse(where, "'" + spelling(type) + "' takes 2 GiB or more; keep large data in a Field");
  if (is_aggregate(type) && count_members(*this, type) > max_members)
    unit.refuse(where, "'" + spelling(type) + "' has more than " + std::to_string(max_members) +
                           " members, counting those of its members; use one long array");
  valid.insert(canonical);
}

void Types::validate_class(const CXXRecordDecl& record, QualType type, SourceLocation where) {
  if (!record.hasDefinition()) unit.refuse(where, "'" + spelling(type) + "' is declared but not defined");
  if (is_std_class(type, "function"))
    unit.refuse(where,
                "'std::function' hides its callee and may allocate; take the lambda as an 'auto' parameter");
  if (record.getNumVBases() != 0)
    unit.refuse(
        where, "'" + spelling(type) + "' has a virtual base, and virtual bases are not supported in kernels");
  if (record.isPolymorphic())
    unit.refuse(where, "'" + spelling(type) +
                           "' is polymorphic, and virtual functions are not supported in kernels; use a "
                           "template, or switch on an enum");
  for (const FieldDecl* member : record.fields()) {
    Inside inside(*this, type, member);
    refuse_volatile(member->getType(), where);
    validate(records.stored_type(*member), where);
  }
  for (const Subobject& part : subobjects(type)) {
    Inside inside(*this, type, part.member);
    validate(part.type, where);
    if (!part.type->isReferenceType() &&
        part.offset % unit.ast.getTypeAlignInChars(part.type).getQuantity() != 0)
      unit.refuse(where,
                  "'" + spelling(type) + "' is packed; GPUs need each member at its natural alignment");
  }
}

ir::Type Types::scalar(QualType type, SourceLocation where) const {
  if (type->isReferenceType() || type->isPointerType() || type->isNullPtrType() ||
      kind_of(type) == LibraryKind::handle)
    return ir::ref;
  if (const EnumDecl* enumeration = type->getAsEnumDecl())
    return scalar(enumeration->getIntegerType(), where);
  if (type->isBooleanType()) return ir::boolean;
  if (type->isIntegerType() && !type->isBitIntType() && size_of(type) <= 8)
    return ir::integer_of_bytes(static_cast<int>(size_of(type)));
  if (type->isFloat16Type()) return ir::f16;
  if (type->isSpecificBuiltinType(BuiltinType::Float)) return ir::f32;
  if (type->isSpecificBuiltinType(BuiltinType::Double)) return ir::f64;
  if (type->isVectorType())
    unit.refuse(
        where,
        "the type '" + spelling(type) +
            "' is not supported in kernels, which tic vectorises itself; most libraries take plain code "
            "after '#undef __SSE__' and '#undef __SSE2__'");
  if (type->isMemberPointerType())
    unit.refuse(where, "pointers to members are not supported in kernels; pass a lambda");
  unit.refuse(where, "the type '" + spelling(type) +
                         "' is not supported in kernels; the scalars are bool, i8 to i64, " +
                         "u8 to u64, f16, float and double");
}

int64_t Types::size_of(QualType type) const {
  return type->isReferenceType() ? ir::ref.bytes() : unit.ast.getTypeSizeInChars(type).getQuantity();
}

int64_t Types::offset_of(const FieldDecl& member) const {
  return static_cast<int64_t>(unit.ast.getFieldOffset(&member) / 8);
}

std::optional<int64_t> Types::base_offset(QualType derived, const CXXRecordDecl& base) const {
  if (!derived->isRecordType()) return std::nullopt;
  if (declaresSameEntity(derived->getAsCXXRecordDecl(), &base)) return 0;
  for (const Subobject& part : subobjects(derived))
    if (auto inner = part.member == nullptr ? base_offset(part.type, base) : std::nullopt)
      return part.offset + *inner;
  return std::nullopt;
}

std::vector<Subobject> Types::subobjects(QualType type) const {
  return records.parts_of(*type->getAsCXXRecordDecl()->getDefinition());
}

Subobject Types::member_named(QualType type, llvm::StringRef name) const {
  std::vector<Subobject> parts = subobjects(type);
  for (size_t k = 0; k < parts.size(); ++k) {
    Subobject part = parts[k];
    if (part.member != nullptr && part.member->getName() == name) return part;
    if (part.member != nullptr) continue;
    for (const Subobject& inherited : subobjects(part.type))
      parts.push_back({inherited.type, part.offset + inherited.offset, inherited.member});
  }
  throw std::logic_error("'" + spelling(type) + "' has no member '" + name.str() + "'");
}

Subobject Types::initialized_by(const CXXConstructorDecl& constructor,
                                const CXXCtorInitializer& initializer) const {
  if (initializer.isAnyMemberInitializer()) {
    const ValueDecl* member = initializer.getMember();
    if (member == nullptr) member = initializer.getIndirectMember();
    return {member->getType(), static_cast<int64_t>(unit.ast.getFieldOffset(member) / 8),
            initializer.getAnyMember()};
  }
  QualType type = initializer.getInit()->getType();
  if (!initializer.isBaseInitializer()) return {type, 0, nullptr};
  const ASTRecordLayout& layout = unit.ast.getASTRecordLayout(constructor.getParent());
  return {type, layout.getBaseClassOffset(initializer.getBaseClass()->getAsCXXRecordDecl()).getQuantity(),
          nullptr};
}

std::pair<QualType, int64_t> Types::elements(QualType type) const {
  const ConstantArrayType* array = unit.ast.getAsConstantArrayType(type);
  return {array->getElementType(), static_cast<int64_t>(array->getZExtSize())};
}

QualType Types::array_type_of(const Expr& array) {
  const auto* variable = dyn_cast_or_null<VarDecl>(array.getReferencedDeclOfCallee());
  if (!array.getType()->isIncompleteArrayType() || variable == nullptr ||
      variable->getDefinition() == nullptr || !variable->getType()->isArrayType())
    return array.getType();
  return variable->getDefinition()->getType();
}

Types::Scalars Types::scalars_in(QualType type, SourceLocation where, int64_t first, int64_t end) const {
  if (end <= 0 || first >= size_of(type)) return {};
  if (!is_aggregate(type) || is_pointer(type)) return {{0, scalar(type, where)}};
  std::vector<Subobject> parts;
  if (type->isRecordType()) {
    parts = subobjects(type);
  } else {
    auto [element, count] = elements(type);
    int64_t size = std::max<int64_t>(size_of(element), 1);
    for (int64_t k = std::max<int64_t>(first, 0) / size; k < count && k * size < end; ++k)
      parts.push_back({element, k * size, nullptr});
  }
  Scalars scalars;
  for (const Subobject& part : parts)
    for (auto [offset, leaf] : scalars_in(part.type, where, first - part.offset, end - part.offset))
      scalars.emplace_back(part.offset + offset, leaf);
  return scalars;
}

bool Types::holds_references(QualType type) const {
  type = unit.ast.getBaseElementType(type);
  if (!type->isRecordType()) return type->isReferenceType() || type->isPointerType() || type->isNullPtrType();
  return llvm::any_of(subobjects(type), [&](const Subobject& part) { return holds_references(part.type); });
}

int64_t Types::count_alike(QualType whole, QualType part, SourceLocation where) {
  validate(whole, where);
  validate(part, where);
  int64_t size = size_of(part);
  if (unit.ast.hasSameUnqualifiedType(whole, part)) return 1;
  if (whole->isArrayType()) {
    auto [element, length] = elements(whole);
    if (int64_t inner = count_alike(element, part, where); inner * size == size_of(element))
      return inner * length;
  }
  if (size == 0 || holds_references(part)) return unit.ast.hasSimilarType(whole, part) ? 1 : 0;
  Scalars wanted = scalars_in(part, where);
  int64_t count = 0;
  for (; (count + 1) * size <= size_of(whole); ++count) {
    Scalars found = scalars_in(whole, where, count * size, (count + 1) * size);
    for (auto& scalar : found) scalar.first -= count * size;
    if (found != wanted) break;
  }
  return count;
}

Types::Contents Types::contents_of(QualType type) const {
  if (type->isConstantArrayType()) return contents_of(elements(type).first);
  if (is_setting(type)) return {.settings = true};
  if (!type->isRecordType() || type->isIncompleteType() || type->isUnionType()) return {.data = true};
  if (kind_of(type) == LibraryKind::field) return {.fields = true};
  if (kind_of(type) == LibraryKind::temporary) return {.data = true};
  if (kind_of(type) == LibraryKind::texture) return {.textures = true};
  Contents contents;
  for (const Subobject& part : subobjects(type)) {
    Contents inner = contents_of(part.type);
    contents = {contents.fields || inner.fields, contents.textures || inner.textures,
                contents.settings || inner.settings, contents.data || inner.data};
  }
  // A lambda's members are copies.
  if (type->getAsCXXRecordDecl()->isLambda()) contents.data |= std::exchange(contents.settings, false);
  return contents;
}

std::string Types::spelling(QualType type) const {
  PrintingPolicy policy = unit.ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.AnonymousTagLocations = false;
  return type.getUnqualifiedType().getAsString(policy);
}

DataType Types::describe(QualType type, SourceLocation where, const std::string& role) {
  records.make_pointers_opaque(type);
  validate(type, where);
  refuse_volatile(type, where);
  if (is_pointer(type)) {
    // Only the standard library's pointers are not opaque.
    std::string held = examined.empty() ? " cannot be or hold the pointer '" + spelling(type) + "'"
                                        : " cannot refer to memory outside itself";
    unit.refuse(where, role + held + "; use an Array, or an index into one");
  }
  bool is_plain = is_aggregate(type)
                      ? kind_of(type) == LibraryKind::none && type.isTriviallyCopyableType(unit.ast)
                      : !type->isVoidType() && scalar(type, where) != ir::ref;
  // A member that is not plain is the better thing to name.
  if (const CXXRecordDecl* record = type->getAsCXXRecordDecl();
      !is_plain && record != nullptr && !unit.is_library(record->getLocation())) {
    for (const Subobject& part : subobjects(type)) {
      Inside inside(*this, type, part.member);
      describe(part.type, where, role);
    }
  }
  if (!is_plain)
    unit.refuse(where,
                role + " must be plain data, and '" + spelling(type) +
                    "' is not; use scalars, vectors, matrices, and trivially copyable structs of those");
  DataType described{.name = spelling(type), .size = size_of(type)};
  if (type->isRecordType() || type->isEnumeralType()) {
    described.declared_name = spelling(type.getCanonicalType());
    unit.engine_types.note(described.declared_name, type);
  }
  if (const EnumDecl* enumeration = type->getAsEnumDecl())
    for (const EnumConstantDecl* named : enumeration->enumerators())
      described.enumerators.emplace_back(named->getName(), named->getInitVal().extOrTrunc(64).getZExtValue());
  if (bool is_matrix = is_library_template(type, "mat"); is_matrix || is_library_template(type, "vec")) {
    described.kind = is_matrix ? DataType::Kind::matrix : DataType::Kind::vector;
    described.parts = {describe(type_argument(type, "T"), where, role)};
    described.rows = is_matrix ? integer_argument(type, "R") : 1;
    described.count = integer_argument(type, is_matrix ? "C" : "N");
    described.name = alias_of(described).value_or(described.name);
  } else if (type->isArrayType()) {
    described.kind = DataType::Kind::array;
    described.parts = {describe(elements(type).first, where, role)};
    described.count = elements(type).second;
  } else if (type->isRecordType()) {
    described.kind = DataType::Kind::structure;
    for (const Subobject& part : subobjects(type)) {
      Inside inside(*this, type, part.member);
      DataType inner = describe(part.type, where, role);
      inner.member_name = part.member != nullptr ? part.member->getNameAsString() + part.suffix : inner.name;
      bool is_merged =
          inner.kind == DataType::Kind::structure && (part.member == nullptr || inner.member_name.empty());
      for (DataType& member : is_merged ? std::move(inner.parts) : std::vector{inner}) {
        member.member_offset += part.offset;
        if (part.member == nullptr && member.member_base.empty()) member.member_base = inner.declared_name;
        described.parts.push_back(std::move(member));
      }
    }
  } else {
    described.scalar = scalar_name(scalar(type, where), is_signed(type));
  }
  return described;
}

}  // namespace tic::compiler

#include "compiler/frontend/declarations/globals.h"

#include "compiler/frontend/bodies/memory.h"
#include "compiler/frontend/clang/settings.h"
#include "compiler/frontend/unit.h"

namespace tic::compiler {
using namespace clang;
namespace {

// What the constructor of a Field or a Texture was given.
std::vector<Extent> declared_extents(const Types& types, const Constants::Leaf& storage) {
  auto member = [&](llvm::StringRef name) -> const APValue& {
    return storage.value.getStructField(types.member_named(storage.type, name).member->getFieldIndex());
  };
  int64_t rank = member("declared_rank").getInt().getExtValue();
  std::vector<Extent> extents;
  extents.reserve(rank);
  for (int64_t axis = 0; axis < rank; ++axis)
    extents.emplace_back(array_element(member("declared_extents"), axis).getInt().getExtValue());
  return extents;
}

std::vector<Extent> declared_extents(const Initializer& construction, QualType type) {
  std::vector<Extent> extents, stack(kind_of(type) == LibraryKind::texture ? 2 : 0, Extent(1));
  for (const Expr* argument : cast<CXXConstructExpr>(construction.expression)->arguments()) {
    Initializer extent = construction.with(argument);
    std::optional<APValue> constant = extent.constant();
    const EnumDecl* named = argument->getType()->getAsEnumDecl();
    llvm::StringRef role = named != nullptr && !stack.empty() ? annotation_of(named) : "";
    (role.empty() ? extents.emplace_back() : stack[role == "mips" ? 0 : 1]) =
        constant ? Extent(constant->getInt().getExtValue()) : extent;
  }
  extents.insert(extents.end(), stack.begin(), stack.end());
  return extents;
}

bool follows_settings(const VarDecl& variable) {
  return variable.hasInit() && !variable.hasConstantInitialization() && find_setting(variable) != nullptr;
}

bool is_part_of_texture(const VarDecl& variable) {
  const auto* call = variable.hasInit()
                         ? dyn_cast<CXXMemberCallExpr>(variable.getInit()->IgnoreUnlessSpelledInSource())
                         : nullptr;
  return call != nullptr && kind_of(variable.getType()) == LibraryKind::texture &&
         kind_of(call->getObjectType()) == LibraryKind::texture;
}

// All zeros but for its handle, a texture is the whole of its storage.
void zero_textures(Unit& unit, ir::Builder& b, ir::Value* place, QualType type) {
  if (!unit.types.contents_of(type).textures) return;
  Memory memory(unit, b);
  if (kind_of(type) == LibraryKind::texture) return memory.zero(place, type);
  if (type->isArrayType()) {
    auto [element, count] = unit.types.elements(type);
    for (int64_t k = 0; k < count; ++k)
      zero_textures(unit, b, memory.element(place, type, b.word(k)), element);
    return;
  }
  for (const Subobject& part : unit.types.subobjects(type))
    zero_textures(unit, b, b.member(place, part.offset), part.type);
}

}  // namespace

void Globals::declare(const VarDecl& variable) {
  auto [entry, is_new] = globals.try_emplace(variable.getCanonicalDecl());
  Global& global = entry->second;
  if (!is_new && !global.is_accepted) throw Refused();
  if (!is_new) return;
  QualType type = variable.getType();
  SourceLocation where = variable.getLocation();
  if (variable.getTLSKind() != VarDecl::TLS_None)
    unit.refuse(where, "'thread_local' is not supported; use a Field");
  if (kind_of(unit.ast.getBaseElementType(type)) == LibraryKind::temporary)
    unit.refuse(where,
                "a Temporary lasts for part of one launch; declare it in a function, or make it a Field");
  Types::Contents contents = unit.types.contents_of(type);
  bool has_storage = contents.fields || contents.textures;
  if ((has_storage || contents.settings) && contents.data)
    unit.refuse(where, std::string("a struct of ") + (has_storage ? "fields" : "settings") +
                           " cannot hold other data; make each other member 'static constexpr', or a " +
                           (has_storage ? "Field" : "Setting"));
  if (is_part_of_texture(variable))
    unit.refuse(
        where,
        "a global cannot be a part of a texture; take the part in the kernel, or return it from a function");
  if (kind_of(type) == LibraryKind::node)
    global.fields[0] = unit.trees.declare(variable);
  else if (contents.settings || (has_storage && follows_settings(variable)))
    declare_with_settings(variable, global);
  else if (has_storage)
    declare_constant_fields(variable, global);
  else
    declare_data(variable, global);
  global.is_accepted = true;
}

void Globals::declare_data(const VarDecl& variable, Global& global) {
  QualType type = variable.getType();
  SourceLocation where = variable.getLocation();
  // A write to a table is refused where it stands.
  bool is_table = (type->isConstantArrayType() || is_std_class(type, "array")) && variable.hasInit() &&
                  !isa<CXXConstructExpr>(variable.getInit()) && !isa<DecompositionDecl>(variable) &&
                  variable.hasConstantInitialization() && !unit.types.holds_references(type);
  if (unit.types.contents_of(type).data && !type->isReferenceType() && !is_constant(unit.ast, type) &&
      !is_table) {
    if (isa<DecompositionDecl>(variable))
      unit.refuse(where, "these global bindings are mutable; make them 'const'");
    unit.refuse(where, (variable.isStaticLocal() ? "the static '" : "the global '") +
                           variable.getNameAsString() + "' is mutable; make it '" +
                           (follows_settings(variable) ? "const" : "constexpr") +
                           "', or a Field if kernels change it");
  }
  if (follows_settings(variable) && type->isReferenceType())
    unit.refuse(where,
                "a global that follows from settings cannot be a reference; declare it as a 'const' value");
  if (follows_settings(variable))
    global.derivation = unit.settings.add_derived(variable);
  else if (variable.hasInit() && !variable.hasConstantInitialization())
    // Nothing runs before a kernel, so a constructor's effects would be lost.
    unit.constants.value_of(variable, where);
}

void Globals::declare_with_settings(const VarDecl& variable, Global& global) {
  QualType type = variable.getType();
  SourceLocation where = variable.getLocation();
  // Clang may have folded the defaults of one that SettingMarker never saw.
  if (holds_settings(type) && is_constant(unit.ast, type) && !variable.isWeak())
    unit.refuse(where, misplaced_setting);
  unit.types.validate(type, where);
  for_each_part(unit, variable, [&](const GlobalPart& part) {
    if (is_storage(part.type))
      global.fields[part.offset] =
          unit.fields.add(part.name, part.type, declared_extents(part.initializer, part.type), where);
    else
      global.settings[part.offset] = unit.settings.add(part);
  });
}

void Globals::declare_constant_fields(const VarDecl& variable, Global& global) {
  SourceLocation where = variable.getLocation();
  unit.types.validate(variable.getType(), where);
  Constants::Leaf whole{unit.constants.value_of(variable, where), variable.getType(), 0,
                        unit.name_of(&variable)};
  unit.constants.for_each_leaf(whole, [&](const Constants::Leaf& leaf) {
    global.fields[leaf.offset] =
        unit.fields.add(leaf.name, leaf.type, declared_extents(unit.types, leaf), where);
  });
}

std::optional<int> Globals::field_named_by(const Expr& expression) {
  Expr::EvalResult result;
  if (!expression.EvaluateAsLValue(result, unit.ast)) return std::nullopt;
  const auto* variable = dyn_cast_or_null<VarDecl>(result.Val.getLValueBase().dyn_cast<const ValueDecl*>());
  if (variable == nullptr) return std::nullopt;
  declare(*variable);
  const auto& inside = globals[variable->getCanonicalDecl()].fields;
  auto found = inside.find(result.Val.getLValueOffset().getQuantity());
  return found != inside.end() ? std::optional(found->second) : std::nullopt;
}

ir::Value* Globals::address_of(ir::Builder& builder, const ValueDecl& declaration, SourceLocation use) {
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration))
    return builder.make(ir::Op::function, ir::ref, {},
                        {unit.function_id(function, Nesting::serial, use),
                         unit.function_id(function, Nesting::parallel, use)});
  if (const auto* object = dyn_cast<TemplateParamObjectDecl>(&declaration))
    return unit.constants.address_of(builder, object->getValue(), object->getType(), use);
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  if (variable == nullptr)
    unit.refuse(use, "'" + declaration.getNameAsString() + "' cannot be used in a kernel");
  if (variable->getDefinition() != nullptr) variable = variable->getDefinition();
  if (variable->hasGlobalStorage()) declare(*variable);
  QualType type = variable->getType();
  if (type->isReferenceType())
    return unit.constants.scalar(builder, unit.constants.value_of(*variable, use), type, use);
  if (auto found = globals.find(variable->getCanonicalDecl()); found != globals.end())
    if (ir::Value* copy = copy_of(builder, found->second, type)) return copy;
  return unit.constants.address_of(builder, unit.constants.value_of(*variable, use), type, use);
}

// A table can hold neither a handle nor what follows from a setting, so each use gets a local copy, which
// promotion then removes. Gives null for a plain constant.
ir::Value* Globals::copy_of(ir::Builder& builder, const Global& global, QualType type) {
  if (global.fields.empty() && global.settings.empty() && !global.derivation) return nullptr;
  ir::Value* copy = builder.local(unit.types.size_of(type));
  zero_textures(unit, builder, copy, type);
  for (auto [offset, id] : global.fields) builder.store(builder.member(copy, offset), builder.field(id));
  for (auto [offset, id] : global.settings)
    builder.store(builder.member(copy, offset),
                  builder.make(ir::Op::setting, unit.module.settings[id].type, {}, {id}));
  if (global.derivation) builder.emit(ir::Op::call, {copy}, {*global.derivation});
  return copy;
}

}  // namespace tic::compiler

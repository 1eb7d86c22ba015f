#include "compiler/frontend/globals.h"

#include <llvm/ADT/ScopeExit.h>

#include <cstring>

#include "compiler/frontend/unit.h"

namespace tic::compiler {
using namespace clang;
namespace {

constexpr int64_t max_table_bytes = 4 << 20;
constexpr size_t max_fields = 16'384;

int64_t smallest_scalar(const DataType& type) {
  int64_t smallest = type.kind == DataType::Kind::scalar ? type.size : INT64_MAX;
  for (const DataType& part : type.parts) smallest = std::min(smallest, smallest_scalar(part));
  return smallest;
}

const APValue& array_element(const APValue& array, int64_t index) {
  return index < array.getArrayInitializedElts() ? array.getArrayInitializedElt(index)
                                                 : array.getArrayFiller();
}

}  // namespace

void Globals::declare(const VarDecl& variable) {
  const VarDecl* key = variable.getCanonicalDecl();
  auto [entry, is_new] = accepted.emplace(key, false);
  if (!is_new && !entry->second) throw Refused();
  if (!is_new) return;
  QualType type = variable.getType();
  SourceLocation where = variable.getLocation();
  if (variable.getTLSKind() != VarDecl::TLS_None)
    unit.refuse(where, "'thread_local' is not supported; use a Field");
  Types::Contents contents = unit.types.contents_of(type);
  bool has_storage = contents.fields || contents.textures;
  if (has_storage && contents.data)
    unit.refuse(
        where,
        "a struct of fields cannot hold other data; make each other member 'static constexpr', or a Field");
  if (builtin_class(type) == "node") {
    handles[key] = {{0, trees.declare(variable)}};
  } else if (has_storage) {
    unit.types.validate(type, where);
    for_each_leaf(value_of(variable, where), type, 0, unit.name_of(&variable),
                  [&](const APValue& value, QualType leaf, int64_t offset, const std::string& name) {
                    handles[key][offset] = add_field(value, leaf, name, where);
                  });
  } else if (contents.data && !type->isReferenceType() && !is_constant(unit.ast, type)) {
    if (isa<DecompositionDecl>(variable))
      unit.refuse(where, "these global bindings are mutable; make them 'const'");
    unit.refuse(where, "the global '" + variable.getNameAsString() +
                           "' is mutable; make it 'constexpr', or a Field if kernels change it");
  } else if (variable.hasInit() && !variable.hasConstantInitialization()) {
    // Nothing runs before a kernel, so a constructor's effects would be lost.
    value_of(variable, where);
  }
  entry->second = true;
}

int Globals::add_field(const APValue& value, QualType type, const std::string& name, SourceLocation where) {
  if (unit.module.fields.size() >= max_fields)
    unit.refuse(where, "a file can have at most " + std::to_string(max_fields) +
                           " fields; give one field another axis instead");
  bool is_texture = builtin_class(type) == "texture";
  QualType element = unit.types.element_of(type, where);
  DataType described = unit.types.describe(element, where, "a field's element");
  if (smallest_scalar(described) == INT64_MAX)
    unit.refuse(where, "a field's element must hold at least one scalar");
  if (!field_names.insert(name).second)
    unit.refuse(where, "another field is also named '" + name + "'; the host finds fields by name");
  int64_t rank = template_argument(type, 1).getAsIntegral().getExtValue();
  ir::Field field{.name = name,
                  .element_size = described.size,
                  .element_alignment = unit.ast.getTypeAlignInChars(element).getQuantity(),
                  .smallest_scalar = smallest_scalar(described),
                  .shape = std::vector<int64_t>(rank, 1),
                  .origin = std::vector<int64_t>(rank, 0),
                  .location = unit.location_of(where)};
  // The last two members are `declared_rank` and `declared_extents`.
  unsigned last = value.getStructNumFields() - 1;
  int64_t declared_rank = value.getStructField(last - 1).getInt().getExtValue();
  for (int axis = 0; axis < declared_rank; ++axis)
    field.shape[axis] =
        trees.checked_extent(array_element(value.getStructField(last), axis).getInt().getExtValue(), where);
  if (unit.uses_gradients && declared_rank == rank) field.scalars = unit.types.scalars_in(element, where);
  int id = static_cast<int>(unit.module.fields.size());
  if (declared_rank != rank) unshaped[id] = where;
  if (is_texture) {
    unit.program.field_formats[id] = format_of(type);
    std::ranges::reverse(field.shape);
    // One scalar to the layout passes, so that texels stay whole and rows packed, as in an image.
    field.smallest_scalar = field.element_alignment = field.element_size;
  }
  unit.module.fields.push_back(std::move(field));
  unit.program.field_types[id] = std::move(described);
  return id;
}

void Globals::finish() {
  // After a refused tree, its fields would only add noise.
  if (unit.ast.getDiagnostics().hasErrorOccurred()) return;
  trees.finish();
  for (auto [id, where] : unshaped)
    if (const ir::Field& field = unit.module.fields[id]; field.node == ir::no_node)
      unit.report(DiagnosticsEngine::Error, where,
                  "the field '" + field.name +
                      "' has no shape; give it extents in braces, or place it in a layout tree");
}

std::optional<int> Globals::field_named_by(const Expr& expression) {
  Expr::EvalResult result;
  if (!expression.EvaluateAsLValue(result, unit.ast)) return std::nullopt;
  const auto* variable = dyn_cast_or_null<VarDecl>(result.Val.getLValueBase().dyn_cast<const ValueDecl*>());
  if (variable == nullptr) return std::nullopt;
  declare(*variable);
  Handles& inside = handles[variable->getCanonicalDecl()];
  auto found = inside.find(result.Val.getLValueOffset().getQuantity());
  if (found == inside.end()) return std::nullopt;
  if (!unshaped.contains(found->second))
    unit.refuse(expression.getExprLoc(),
                "the field '" + unit.module.fields[found->second].name +
                    "' already has its shape; declare it with a rank and no extents to place it");
  return found->second;
}

const APValue& Globals::value_of(const VarDecl& variable, SourceLocation use) {
  const VarDecl* initialized = nullptr;
  const APValue* value =
      variable.getAnyInitializer(initialized) != nullptr ? initialized->evaluateValue() : nullptr;
  // Clang also folds what is not a constant expression, by rules other than the language's.
  if (value == nullptr || (initialized->hasGlobalStorage() && !initialized->hasConstantInitialization()))
    unit.refuse(use, "the initial value of '" + variable.getNameAsString() +
                         "' must be a constant expression; make what it depends on 'constexpr'");
  return *value;
}

// A leaf is a scalar, a reference, a field or a texture.
void Globals::for_each_leaf(const APValue& value, QualType type, int64_t offset, const std::string& name,
                            LeafVisitor visit) {
  if (!value.hasValue()) return;
  if (type->isArrayType()) {
    auto [element, count] = unit.types.elements(type);
    for (int64_t k = 0; k < count; ++k)
      for_each_leaf(array_element(value, k), element, offset + k * unit.types.size_of(element),
                    name + "[" + std::to_string(k) + "]", visit);
  } else if (type->isRecordType() && builtin_class(type) != "field" && builtin_class(type) != "texture") {
    unsigned bases = 0;
    for (const Subobject& part : unit.types.subobjects(type)) {
      if (part.member == nullptr)
        for_each_leaf(value.getStructBase(bases++), part.type, offset + part.offset, name, visit);
      else
        for_each_leaf(value.getStructField(part.member->getFieldIndex()), part.type, offset + part.offset,
                      name + "." + part.member->getNameAsString(), visit);
    }
  } else {
    visit(value, type, offset, name);
  }
}

ir::Value* Globals::address_of(ir::Builder& builder, const ValueDecl& declaration, SourceLocation use) {
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration))
    return builder.make(ir::Op::function, ir::ref, {},
                        {unit.function_id(function, false, use), unit.function_id(function, true, use)});
  if (const auto* object = dyn_cast<TemplateParamObjectDecl>(&declaration))
    return address_of_constant(builder, object->getValue(), object->getType(), use);
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  if (variable == nullptr)
    unit.refuse(use, "'" + declaration.getNameAsString() + "' cannot be used in a kernel");
  if (variable->getDefinition() != nullptr) variable = variable->getDefinition();
  if (variable->hasGlobalStorage()) declare(*variable);
  QualType type = variable->getType();
  if (type->isReferenceType()) return scalar_constant(builder, value_of(*variable, use), type, use);
  auto found = handles.find(variable->getCanonicalDecl());
  if (found == handles.end() || found->second.empty())
    return address_of_constant(builder, value_of(*variable, use), type, use);
  // Tables cannot hold handles, so each use gets a local copy, which promotion then removes.
  ir::Value* copy = builder.local(unit.types.size_of(type));
  for (auto [offset, id] : found->second) builder.store(builder.member(copy, offset), builder.field(id));
  return copy;
}

ir::Value* Globals::address_of_constant(ir::Builder& builder, const APValue& value, QualType type,
                                        SourceLocation use) {
  if (auto found = table_ids.find(&value); found != table_ids.end())
    return builder.make(ir::Op::table, ir::ref, {}, {found->second});
  unit.types.validate(type, use);
  int64_t size = unit.types.size_of(type);
  if (size > max_table_bytes)
    unit.refuse(use, "a constant can have at most " + std::to_string(max_table_bytes >> 20) +
                         " MiB; fill a Field from the host instead");
  if (llvm::is_contained(open_constants, &value))
    unit.refuse(use, "these constants refer to each other in a cycle; link them by index");
  open_constants.push_back(&value);
  llvm::scope_exit close([&] { open_constants.pop_back(); });
  std::vector<std::pair<int64_t, ir::Value*>> scalars;
  for_each_leaf(value, type, 0, "",
                [&](const APValue& leaf, QualType leaf_type, int64_t offset, const std::string&) {
                  scalars.emplace_back(offset, scalar_constant(builder, leaf, leaf_type, use));
                });
  if (llvm::any_of(scalars, [](const auto& scalar) { return scalar.second->type.is_ref(); })) {
    ir::Value* copy = builder.local(size);
    for (auto [offset, scalar] : scalars) builder.store(builder.member(copy, offset), scalar);
    return copy;
  }
  int id = table_ids[&value] = static_cast<int>(unit.module.tables.size());
  std::vector<uint8_t>& bytes = unit.module.tables.emplace_back(size);
  for (auto [offset, scalar] : scalars) std::memcpy(&bytes[offset], &scalar->bits, scalar->type.bytes());
  return builder.make(ir::Op::table, ir::ref, {}, {id});
}

ir::Value* Globals::address_of_string(ir::Builder& builder, const StringLiteral& text) {
  unit.module.tables.emplace_back(text.getBytes().begin(), text.getBytes().end())
      .resize(unit.types.size_of(text.getType()));
  return builder.make(ir::Op::table, ir::ref, {}, {std::ssize(unit.module.tables) - 1});
}

ir::Value* Globals::scalar_constant(ir::Builder& builder, const APValue& value, QualType type,
                                    SourceLocation use) {
  ir::Type scalar = unit.types.scalar(type, use);
  if (value.isInt()) return builder.constant(scalar, value.getInt().getZExtValue());
  if (value.isFloat()) return builder.constant(scalar, value.getFloat().bitcastToAPInt().getZExtValue());
  unit.types.validate(type, use);
  if (value.isLValue()) {
    APValue::LValueBase base = value.getLValueBase();
    const auto* temporary = dyn_cast_or_null<MaterializeTemporaryExpr>(base.dyn_cast<const Expr*>());
    ir::Value* whole = nullptr;
    if (const auto* declaration = base.dyn_cast<const ValueDecl*>())
      whole = address_of(builder, *declaration, use);
    else if (temporary != nullptr && temporary->getType().isConstQualified() &&
             temporary->getStorageDuration() == SD_Static)
      whole = address_of_constant(builder, *temporary->getOrCreateValue(false), temporary->getType(), use);
    if (whole != nullptr) return builder.member(whole, value.getLValueOffset().getQuantity());
  }
  unit.refuse(use, "this constant must name a function, a field or another constant");
}

}  // namespace tic::compiler

#include "compiler/frontend/declarations/fields.h"

#include "compiler/frontend/declarations/storage_types.h"
#include "compiler/frontend/unit.h"

namespace tic::compiler {
using namespace clang;
namespace {

constexpr size_t max_fields = 16'384;

int64_t smallest_scalar(const DataType& type) {
  int64_t smallest = type.kind == DataType::Kind::scalar ? type.size : INT64_MAX;
  for (const DataType& part : type.parts) smallest = std::min(smallest, smallest_scalar(part));
  return smallest;
}

DataType describe_element(Unit& unit, QualType type, SourceLocation where) {
  DataType element = unit.types.describe(type, where, "a field's element");
  if (smallest_scalar(element) == INT64_MAX)
    unit.refuse(where, "a field's element must hold at least one scalar");
  return element;
}

// With one index on each axis.
ir::Field field_of(Unit& unit, const StorageType& storage, const DataType& element) {
  return {.element_size = element.size,
          .element_alignment = unit.ast.getTypeAlignInChars(storage.element).getQuantity(),
          .smallest_scalar = annotation_of(storage.element->getAsCXXRecordDecl()) == "whole"
                                 ? element.size
                                 : smallest_scalar(element),
          .shape = ir::Sizes(storage.rank, 1),
          .origin = std::vector<int64_t>(storage.rank, 0)};
}

bool is_one(const Extent& extent) {
  const auto* constant = std::get_if<int64_t>(&extent);
  return constant != nullptr && *constant == 1;
}

}  // namespace

int64_t checked_extent(Unit& unit, int64_t extent, SourceLocation where) {
  if (extent < 1 || extent > INT32_MAX)
    unit.refuse(where, "an extent must be from 1 to " + std::to_string(INT32_MAX) + ", and this one is " +
                           std::to_string(extent));
  return extent;
}

int Fields::add(const std::string& name, QualType type, const std::vector<Extent>& extents,
                SourceLocation where) {
  if (unit.module.fields.size() >= max_fields)
    unit.refuse(where, "a file can have at most " + std::to_string(max_fields) +
                           " fields; give one field another axis instead");
  StorageType storage = read_storage_type(unit, type, where);
  DataType element = describe_element(unit, storage.element, where);
  if (!names.insert(name).second)
    unit.refuse(where, "another field is also named '" + name + "'; the host finds fields by name");
  ir::Field field = field_of(unit, storage, element);
  field.name = name;
  field.location = unit.location_of(where);
  int id = static_cast<int>(unit.module.fields.size());
  using Of = ir::PendingSize::Of;
  std::vector<std::pair<const Initializer*, ir::PendingSize>> pending;
  auto set = [&](ir::Size& size, const Extent& extent, Of of, int axis) {
    const auto* constant = std::get_if<int64_t>(&extent);
    if (constant != nullptr && *constant < 1 && of != Of::field)
      unit.refuse(where,
                  std::string("a texture needs at least one ") + (of == Of::levels ? "level" : "layer"));
    if (constant != nullptr)
      size = checked_extent(unit, *constant, where);
    else
      pending.push_back({&std::get<Initializer>(extent), {.of = of, .id = id, .axis = axis}});
  };
  int rank = static_cast<int>(extents.size()) - (storage.texture ? 2 : 0);
  for (int position = 0; position < rank; ++position) {
    // A texture is declared as (x, y) and stored as (y, x).
    int axis = storage.texture ? rank - 1 - position : position;
    set(field.shape[axis], extents[position], Of::field, axis);
  }
  if (storage.texture && !(is_one(extents[rank]) && is_one(extents[rank + 1]))) {
    set(field.stack.emplace().levels, extents[rank], Of::levels, 0);
    set(field.stack->layers, extents[rank + 1], Of::layers, 0);
    if (pending.empty()) add_stack_to_shape(field);
    checked_extent(unit, field.shape[0].constant(), where);
  }
  if (rank != storage.rank)
    unshaped[id] = where;
  else if (unit.module.options.has_gradients != 0)
    field.scalars = unit.types.scalars_in(storage.element, where);
  if (storage.texture) {
    unit.module.field_formats[id] = storage.texture->format;
    // One scalar to the layout passes, so that texels stay whole and rows packed, as in an image.
    field.smallest_scalar = field.element_alignment = field.element_size;
  }
  unit.module.fields.push_back(std::move(field));
  unit.module.field_types[id] = std::move(element);
  for (auto [extent, home] : pending) unit.settings.add_size(*extent, home);
  return id;
}

int Fields::model_of_temporary(QualType element, int rank, bool is_whole, SourceLocation where) {
  std::tuple key(element.getCanonicalType().getTypePtr(), rank, is_whole);
  if (auto found = models.find(key); found != models.end()) return found->second;
  ir::Field field = field_of(unit, {element, rank}, describe_element(unit, element, where));
  field.name = "a temporary";
  field.role = ir::FieldRole::temporary;
  if (is_whole) field.smallest_scalar = field.element_size;
  if (unit.module.options.has_gradients != 0) field.scalars = unit.types.scalars_in(element, where);
  unit.module.fields.push_back(std::move(field));
  return models[key] = static_cast<int>(unit.module.fields.size()) - 1;
}

void Fields::finish() {
  for (auto [id, where] : unshaped)
    if (const ir::Field& field = unit.module.fields[id]; field.node == ir::no_node)
      unit.report(DiagnosticsEngine::Error, where,
                  "the field '" + field.name +
                      "' has no shape; give it extents in braces, or place it in a layout tree");
}

}  // namespace tic::compiler

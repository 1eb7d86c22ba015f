#include "instance/field_view.h"

#include <algorithm>

#include "instance/handle.h"

namespace tic::rt {
namespace {

[[noreturn]] void refuse(const auto&... problem) { fail(TIC_INVALID_ARGUMENT, problem...); }

// Two bundles each have their own copy of a type, perhaps under another name.
bool are_alike(const TicType& a, const TicType& b) {
  if (a.kind != b.kind || a.size != b.size || a.scalar != b.scalar || a.count != b.count || a.rows != b.rows)
    return false;
  if (a.element) return are_alike(*a.element, *b.element);
  for (size_t i = 0; i < a.count; ++i) {
    const TicMember &first = *a.members[i], &second = *b.members[i];
    if (first.offset != second.offset || std::strcmp(first.name, second.name) != 0 ||
        !are_alike(*first.type, *second.type))
      return false;
  }
  return true;
}

bool is_packed_row_major(const TicField& field, const Placement& placement) {
  if (field.size == 0) return true;
  const bool has_planes = placement.planes > 0;
  if (has_planes && (field.type->scalar_count > 1 || scalar_size(field.type->scalar) != field.type->size))
    return false;
  size_t expected = field.type->size;
  for (size_t axis = field.rank; axis-- > 0;) {
    size_t cells = 1;
    for (size_t depth = placement.levels.size(); depth-- > 0;) {
      const Level& level = placement.levels[depth];
      const size_t unit = has_planes && depth + 1 == placement.levels.size() ? field.type->size : 1;
      if (level.extents[axis] > 1 && level.strides[axis] * unit != expected * cells) return false;
      cells *= level.extents[axis];
    }
    expected *= field.shape[axis];
  }
  return true;
}

void check_layout(const TicField& field, const Placement& placement) {
  if (placement.code) refuse("is field '", field.name, "', which is quantised, and so is no array");
  if (!is_sparse(field) && is_packed_row_major(field, placement)) return;
  refuse("is field '", field.name, "', which ",
         is_sparse(field)       ? "is sparse"
         : placement.planes > 0 ? "has a plane for each scalar"
                                : "lies by columns, is tiled, or shares its cells with other fields",
         ", and so is no array; place it alone under one dense node, as in 'root.dense(EXTENTS).place(",
         field.name, ")'");
}

const Field& find_viewed(const TicFieldView& view, const Instance& owner) {
  if (!view.field && !view.symbol) refuse("is a view of a null field");
  try {
    return view.field ? owner.own(*view.field) : match_field(owner.bundle(), *view.symbol);
  } catch (const Error& error) {
    refuse("is a view of a field that its instance lacks: ", error.message);
  }
}

}  // namespace

TicArgument as_buffer_array(const TicArgument& argument, const Parameter& parameter, const Instance& callee) {
  if (!argument.view.instance) refuse("is a view of a null instance");
  Instance& owner = *argument.view.instance->current;
  const Field& field = find_viewed(argument.view, owner);
  if (&owner == &callee)
    refuse("must not be the instance's own field '", field.name,
           "'; name the field in the kernel, or pass it to another instance");
  if (&owner.device() != &callee.device())
    refuse("is field '", field.name, "' of an instance on another device");
  if (!are_alike(*field.type, *parameter.type))
    refuse("must have elements of type ", parameter.type->name, ", but field '", field.name, "' has ",
           std::strcmp(field.type->name, parameter.type->name) == 0 ? "another " : "", field.type->name);
  const bool are_textures = field.format != TIC_FORMAT_NONE && parameter.format != TIC_FORMAT_NONE;
  if (are_textures && field.format != parameter.format)
    refuse("must be a texture of ", format_name(parameter.format), ", but field '", field.name, "' has ",
           format_name(field.format));
  const Placement& placement = owner.target().placements[field.index];
  check_layout(field, placement);
  TicArgument array{.struct_size = sizeof array,
                    .kind = TIC_ARGUMENT_BUFFER_ARRAY,
                    .size = field.type->size,
                    .buffer = &owner.buffer(placement.buffer),
                    .offset = field.size > 0 ? placement.offset : 0,
                    .rank = field.rank,
                    .read_only = argument.read_only};
  std::ranges::copy(field.shape, array.shape);
  if (are_textures) {
    array.shape[0] = field.level_extent;
    array.levels = field.levels;
    array.layers = field.layers;
  }
  return array;
}

}  // namespace tic::rt

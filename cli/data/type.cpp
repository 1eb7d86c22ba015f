#include "cli/data/type.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "cli/error.h"

namespace tic::cli {
namespace {

Type sequence_of(Type element, size_t count, Type::Kind kind, std::string name) {
  Type type{.kind = kind, .name = std::move(name), .size = count * element.size, .count = count};
  type.element_if_any.push_back(std::move(element));
  return type;
}

}  // namespace

Type to_type(const TicType& reflected) {
  Type type{.name = reflected.name, .size = reflected.size};
  switch (reflected.kind) {
    case TIC_TYPE_VECTOR:
      return sequence_of(to_type(*reflected.element), reflected.count, Type::Kind::vector, type.name);
    case TIC_TYPE_ARRAY:
      return sequence_of(to_type(*reflected.element), reflected.count, Type::Kind::array, type.name);
    case TIC_TYPE_MATRIX: {
      Type row = sequence_of(to_type(*reflected.element), reflected.columns, Type::Kind::vector,
                             "a row of " + type.name);
      return sequence_of(std::move(row), reflected.rows, Type::Kind::matrix, type.name);
    }
    case TIC_TYPE_STRUCT:
      type.kind = Type::Kind::structure;
      for (const TicMember* member : std::span(reflected.members, reflected.count))
        type.members.push_back({member->name, member->offset, to_type(*member->type)});
      return type;
    default: type.scalar = scalar_named(tic_scalar_name(reflected.scalar)); return type;
  }
}

Type scalar_type(Scalar scalar) { return {.name = scalar.name(), .size = scalar.size, .scalar = scalar}; }

Type vector_type(Scalar scalar, size_t count) {
  return sequence_of(scalar_type(scalar), count, Type::Kind::vector,
                     concat("vec<", scalar.name(), ", ", count, ">"));
}

const Type& strip_axes(const Type& type, Shape& axes) {
  const Type* base = &type;
  for (; base->is_sequence(); base = &base->element()) axes.push_back(base->count);
  return *base;
}

size_t byte_count(const Shape& shape, size_t element_size) {
  size_t count = element_size;
  for (size_t extent : shape)
    if (__builtin_mul_overflow(count, extent, &count) || count > PTRDIFF_MAX)
      fail("the shape ", format_shape(shape), " is too large");
  return count;
}

bool shape_matches(const Shape& actual, const Shape& expected) {
  return std::ranges::equal(actual, expected, [](size_t extent, size_t wanted) {
    return wanted == any_extent || extent == wanted;
  });
}

std::string format_shape(const Shape& shape) {
  const auto spell = [](size_t extent) { return extent == any_extent ? "*" : std::to_string(extent); };
  return concat("(", join(shape, spell), shape.size() == 1 ? ",)" : ")");
}

}  // namespace tic::cli

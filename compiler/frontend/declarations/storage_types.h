// What the type of a Field, an Array or a Texture says of its cells.
#pragma once

#include "compiler/frontend/clang/ast.h"

namespace tic::compiler {

class Unit;

struct TextureType {
  std::string format;  // such as "rgba8"
};

struct StorageType {
  clang::QualType element;  // as the host sees it
  int rank = 0;
  std::optional<TextureType> texture;
};

StorageType read_storage_type(Unit& unit, clang::QualType type, clang::SourceLocation where);

}  // namespace tic::compiler

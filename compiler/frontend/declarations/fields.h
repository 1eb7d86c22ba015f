// Adds the user's fields and textures to the module.
#pragma once

#include <map>
#include <set>
#include <variant>

#include "compiler/frontend/declarations/initializers.h"

namespace tic::compiler {

// A constant, or what follows from settings.
using Extent = std::variant<int64_t, Initializer>;

class Fields {
 public:
  explicit Fields(Unit& unit) : unit(unit) {}

  // `extents` are in the order declared, and missing for a field that a tree will place. A texture's end with
  // its levels and its layers. Gives its id.
  int add(const std::string& name, clang::QualType type, const std::vector<Extent>& extents,
          clang::SourceLocation where);
  // The field that all temporaries of this element type and rank are like. With `is_whole`, it gets no
  // planes.
  int model_of_temporary(clang::QualType element, int rank, bool is_whole, clang::SourceLocation where);
  bool needs_placing(int id) const { return unshaped.contains(id); }
  // Reports those that no tree has placed.
  void finish();

 private:
  Unit& unit;
  std::set<std::string> names;
  std::map<std::tuple<const clang::Type*, int, bool>, int> models;
  std::map<int, clang::SourceLocation> unshaped;
};

int64_t checked_extent(Unit& unit, int64_t extent, clang::SourceLocation where);

}  // namespace tic::compiler

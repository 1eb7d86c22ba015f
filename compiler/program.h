// What the front end makes of a source file: its IR, and what a host sees of it.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ir/ir.h"

namespace tic::compiler {

// docs/bundles.md describes these as the manifest spells them.
struct DataType {
  enum class Kind : uint8_t { scalar, vector, matrix, array, structure };

  Kind kind = Kind::scalar;
  std::string name;
  std::string declared_name;  // of a struct or an enum, whatever alias `name` is
  std::vector<std::pair<std::string, int64_t>> enumerators;
  int64_t size = 0;
  std::string scalar;
  int64_t rows = 1, count = 0;  // a matrix has `count` columns
  std::vector<DataType> parts;  // the element type, or the members
  // Of a member.
  std::string member_name;
  int64_t member_offset = 0;
  std::string member_base;  // the class that it is inherited from, if any
};

struct Parameter {
  std::string name;
  DataType type;
  int64_t offset = 0;
  int rank = 0;  // 0 for a value
  bool writable = false;
  std::string format;  // of a texture
};

struct Kernel {
  int function = 0;
  std::vector<Parameter> parameters;
  std::optional<DataType> result;

  const Parameter& array(int64_t slot) const {
    return *std::ranges::find_if(parameters,
                                 [&](const Parameter& each) { return each.rank != 0 && slot-- == 0; });
  }
};

struct Message {
  enum class Kind : uint8_t { print, check, assertion, bounds, pool };

  Kind kind = Kind::print;
  ir::Location location;
  std::string condition;
  std::vector<std::string> text, values;
};

// "index (i, j) is out of bounds for 'name' of shape (m, n)". Its values are the indices, then the extents,
// then, if it has one, the origin.
Message bounds_message(ir::Location location, const std::string& name, size_t rank, bool has_origin = false);

struct Program {
  std::unique_ptr<ir::Module> module = std::make_unique<ir::Module>();
  std::map<int, DataType> field_types;       // of the user's fields, by id
  std::map<int, std::string> field_formats;  // of those that are textures
  std::vector<Kernel> kernels;
  std::vector<Message> messages;
};

}  // namespace tic::compiler

// What a host sees of a module: the types of its fields, its settings, its kernels' parameters and its
// messages.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ir/diagnostic.h"
#include "ir/type.h"

namespace tic::ir {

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

// Of a DataType that is a scalar.
Type scalar_type(const DataType& scalar);

// One of the engine's headers that hosts can include.
struct EngineHeader {
  std::string spelling;  // with its quotes or angle brackets
  std::string file;
  bool is_beside_source = false;             // and not found through an include folder
  std::vector<std::string> conditions = {};  // for the preprocessor, under which it compiles
  std::set<std::string> names = {};          // that it declares in the bundle's namespace
};

// A struct or an enum of such a header, and what hosts must find it to be.
struct EngineType {
  struct Member {
    enum class Kind : uint8_t { plain, hidden, bit_field, enumerator };

    Kind kind;
    std::string designator;             // as in "bounds.low[0]"
    int64_t offset, size;               // in bits for a bit-field; an enumerator's offset is its value
    std::optional<bool> is_float = {};  // if it is a scalar
  };

  std::string spelling;  // fully qualified
  EngineHeader header;
  std::vector<Member> members;
};

struct Parameter {
  std::string name;
  DataType type;
  int64_t offset = 0;
  int rank = 0;  // 0 for a value
  bool writable = false;
  std::string format;  // of a texture
  // Whether the kernel may use more of a texture than its first level, and more than its first layer. Its
  // extents are then those of its Stack's storage, and the three sizes of that follow them in the block.
  bool has_levels = false, has_layers = false;
};

// A parameter as the source has it. A struct that holds arrays or textures is taken apart into several.
struct Written {
  std::string name;
  std::optional<size_t> parameter;  // of the kernel's; otherwise it has parts
  std::string struct_name;          // empty for a fixed array
  std::vector<Written> parts;
};

struct Kernel {
  int function = 0;
  std::vector<Parameter> parameters;
  std::vector<Written> written;
  std::optional<DataType> result;
  bool is_written = true;  // in the source; those that tic adds come last

  const Parameter& array(int64_t slot) const {
    return *std::ranges::find_if(parameters,
                                 [&](const Parameter& each) { return each.rank != 0 && slot-- == 0; });
  }
};

struct Message {
  enum class Kind : uint8_t { print, check, assertion, bounds, pool, race };

  Kind kind = Kind::print;
  Location location;
  std::string condition;
  std::vector<std::string> text, values;

  bool operator==(const Message&) const = default;
};

// "index (i, j) is out of bounds for 'name' of shape (m, n)". Its values are the indices, then the extents,
// then, if it has one, the origin.
Message bounds_message(Location location, const std::string& name, size_t rank, bool has_origin = false);

// A value that the host chooses when it makes an instance.
struct Setting {
  std::string name;
  Type type;
  bool is_signed = true;
  uint64_t default_bits = 0;
  Location location;
  DataType described;  // as the host knows the type
};

}  // namespace tic::ir

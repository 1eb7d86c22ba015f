// An instance's storage. A reference is a storage's number and a byte offset, and so fits a local as it does
// in the front end's layouts. Every access is checked against its own storage.
#pragma once

#include <cstdlib>
#include <cstring>

#include "ir/interpreter/interpreter.h"

namespace tic::ir::interpreter {

using Reference = uint64_t;
inline constexpr int offset_bits = 41;
// Making a reference with a bad index is harmless. This marks it, for the access to find.
inline constexpr Reference out_of_bounds = uint64_t{1} << 63;
// What a failed `guard` gives.
inline constexpr Reference suppressed = ~uint64_t{0};

constexpr Reference reference_to(uint64_t storage) { return storage << offset_bits; }
constexpr uint64_t offset_of(Reference reference) { return reference & (reference_to(1) - 1); }
constexpr Reference field_reference(int64_t field) { return reference_to(1 + field); }
inline Reference table_reference(const Module& module, int64_t table) {
  return field_reference(std::ssize(module.fields) + table);
}

// What memory holds where nothing may be assumed of it.
inline constexpr int garbage = 0xa5;

// The elements of a field or an array. Whatever the layout tree, dense ones lie row-major at the field stage.
struct Grid {
  std::vector<int64_t> shape, origin;
  int64_t stride = 1;  // not 0, so that an offset tells the cells of a node apart
  int node = no_node;
  bool is_array = false;
  int id = 0;  // the array's slot, or the field
};

struct Storage {
  enum class Kind : uint8_t { plain, constant, sparse };

  std::byte* data = nullptr;
  uint64_t size = 0;  // `data` goes on to a whole word
  Kind kind = Kind::plain;
  const Grid* grid = nullptr;
  // A local keeps its references this many bytes further on, since a pointer's overlaps its two words.
  uint64_t to_references = 0;
};

class Memory {
 public:
  Memory(const Module& module, const Options& options);

  uint64_t setting(int64_t id) const { return settings[id]; }
  // Makes the storage whose size follows from a launch's arguments, and adds what the kernel's Setup passes.
  void set_up(const Function& kernel, std::vector<std::byte>& block);
  // For the arguments of the latest launch.
  SizeValues sizes;

  // A reference that names no storage gives an empty one.
  Storage& operator[](Reference reference) {
    uint64_t number = reference >> offset_bits;
    return storages[number < storages.size() ? number : 0];
  }

  Reference add(Storage storage);
  // Storage like that of a field, which has no elements until it gets a shape.
  Reference add_temporary(int like);
  void shape_temporary(Reference temporary, const std::vector<int64_t>& shape);
  // Zeroed, and untouched until used.
  std::byte* allocate(uint64_t size);
  // The field with one of the compiler's own roles; no storage if the module has none.
  Reference internal(FieldRole role) { return by_role[role]; }
  std::string describe(Reference reference);

 private:
  uint64_t leaf_of(const Formula& formula) const;
  void require(const std::vector<Requirement>& requirements);
  Storage storage_for(int id);
  void allocate_elements(Storage& storage);

  struct Free {
    void operator()(std::byte* block) const { std::free(block); }
  };

  const Module& module;
  std::vector<uint64_t> settings;
  std::vector<std::byte> arguments;
  std::vector<std::pair<std::byte*, int64_t>> buffers;  // each with its size
  std::vector<Storage> storages{1};
  std::deque<Grid> grids;
  std::vector<std::unique_ptr<std::byte, Free>> blocks;
  std::map<FieldRole, Reference> by_role;
};

template <class T>
T load_as(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

inline uint64_t load_bits(const std::byte* from, int bytes) {
  if (bytes == 4) return load_as<uint32_t>(from);
  if (bytes == 8) return load_as<uint64_t>(from);
  return bytes == 1 ? load_as<uint8_t>(from) : load_as<uint16_t>(from);
}

inline void store_bits(std::byte* to, int bytes, uint64_t bits) {
  // Copies of a constant size need no call.
  switch (bytes) {
    case 1: std::memcpy(to, &bits, 1); break;
    case 2: std::memcpy(to, &bits, 2); break;
    case 4: std::memcpy(to, &bits, 4); break;
    default: std::memcpy(to, &bits, 8);
  }
}

}  // namespace tic::ir::interpreter

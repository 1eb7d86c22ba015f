// What a field, an array, a texture or a node names, and the look-up of an element with its bounds check.
#pragma once

#include <tic/native/trees.h>

namespace tic::detail {

struct Handle {
  int rank = 0;
  int origin[serial::most_axes] = {}, extent[serial::most_axes] = {};
  char* data = nullptr;                                 // packed and row-major, or
  serial::Level* level = nullptr;                       // in the cells of this node
  size_t offset_in_cell = 0;                            // 0 for the node itself
  int stack[3] = {};                                    // of a texture, by StackSize
  void (*round)(char* element, float range) = nullptr;  // of a quantised field
  float range = 0;
};

namespace serial {

struct Layouts;

struct Allocation {
  Allocation* next;
  char* data;
  size_t size;
};
inline Allocation* dense_fields;

inline bool allocate(Handle& storage, size_t element_size, int rank, const i64* extent) {
  size_t count = 1;
  storage.rank = rank;
  for (int axis = 0; axis < rank; ++axis) {
    storage.extent[axis] = checked_size(extent[axis]);
    if (__builtin_mul_overflow(count, storage.extent[axis], &count))
      stop_with_settings("a field's extents are out of range");
  }
  storage.data = zeroed(count, element_size);
  dense_fields = new Allocation{dense_fields, storage.data, count * element_size};
  return true;
}

// `declared` has the extents from x on, the levels and the layers.
inline void allocate_texture(Handle& storage, size_t texel_size, int rank, const i64* declared) {
  i64 shape[3] = {}, longest = 0, rows = 0;
  for (int axis = 0; axis < rank; ++axis) longest |= shape[axis] = checked_size(declared[rank - 1 - axis]);
  int levels = 0, layers = checked_size(declared[rank + 1]);
  for (; levels == 0 || (levels < checked_size(declared[rank]) && longest >> levels != 0); ++levels)
    rows += shape[0] >> levels > 0 ? shape[0] >> levels : i64(shape[0] > 0);
  storage.stack[0] = int(shape[0]);
  storage.stack[1] = levels;
  storage.stack[2] = layers;
  shape[0] = checked_size(rows) * i64(layers);
  allocate(storage, texel_size, rank, shape);
}

inline void append_tuple(Buffer& text, const int* values, int count) {
  for (int k = 0; k < count; ++k) {
    char number[16];
    snprintf(number, sizeof number, "%s%d", k == 0 ? "(" : ", ", values[k]);
    text.append(number);
  }
  text.append(")");
}

// Gives zeros that nothing else reads.
inline char* out_of_bounds(const Handle& storage, const int* index, const char* what, size_t size) {
  Buffer message;
  message.append("index ");
  append_tuple(message, index, storage.rank);
  message.append(what);
  append_tuple(message, storage.extent, storage.rank);
  native::on_failure(message.text());
  static Allocation scratch;
  // A smaller one is not freed, since a reference may still name it.
  if (scratch.size < size) scratch = {new Allocation(scratch), zeroed(1, size), size};
  return static_cast<char*>(__builtin_memset(scratch.data, 0, size));
}

// For a node, and if `wants_cell`, gives the Cell. One without a block stands for a bad index.
inline char* locate(const Handle& storage, const int* index, size_t size, bool wants_cell) {
  if (storage.data == nullptr && storage.level == nullptr && storage.rank == 0)
    stop("this field has no extents and is in no layout");
  wants_cell = wants_cell || (storage.level != nullptr && storage.offset_in_cell == 0);
  int own[most_axes] = {};
  size_t number = 0;
  for (int axis = 0; axis < storage.rank; ++axis) {
    i64 from_origin = i64(index[axis]) - storage.origin[axis];
    if (from_origin < 0 || from_origin >= storage.extent[axis])
      return out_of_bounds(storage, index, " is out of bounds for shape ", wants_cell ? sizeof(Cell) : size);
    own[axis] = int(from_origin);
    number = number * size_t(storage.extent[axis]) + size_t(from_origin);
  }
  if (storage.level == nullptr) return storage.data + number * size;
  Cell& cell = *find(*storage.level, own, true);
  if (wants_cell) return bytes_of(cell);
  if (storage.level->kind == Kind::dynamic && own[storage.rank - 1] >= cell.block->length)
    return out_of_bounds(storage, index, " is past the end of its list in shape ", size);
  // Now, because the caller may be about to set the element back to zero.
  if (!cell.is_active && !all_zero(bytes_of(cell) + storage.offset_in_cell, size)) activate_path(&cell);
  if (storage.round != nullptr) storage.round(bytes_of(cell) + storage.offset_in_cell, storage.range);
  return bytes_of(cell) + storage.offset_in_cell;
}

}  // namespace serial
}  // namespace tic::detail

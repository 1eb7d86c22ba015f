// The C ABI's calls for fields, regions, nodes and saved states.
#include <algorithm>

#include "api/handles.h"
#include "instance/cells/state_file.h"

using namespace tic::rt;

namespace {

// `first` counts from the field's origin.
Box region_of(const TicField& field, const int64_t* first, const int64_t* extents, size_t size) {
  Box box{field.rank};
  for (size_t axis = 0; axis < field.rank; ++axis) {
    const int64_t low = field.origin[axis], high = low + field.shape[axis];
    if (first[axis] < low || first[axis] > high || extents[axis] < 0 || extents[axis] > high - first[axis])
      fail(TIC_INVALID_ARGUMENT, "on axis ", axis, ", ", extents[axis], " cells from ", first[axis],
           " do not lie within field '", field.name, "', which goes from ", low, " to ", high - 1);
    box.first[axis] = first[axis] - low;
    box.extents[axis] = extents[axis];
  }
  if (const size_t expected = box.count() * field.type->size; size != expected)
    fail(TIC_INVALID_ARGUMENT, "this region of field '", field.name, "' has ", expected, " bytes, not ",
         size);
  return box;
}

TicStatus copy_box(TicInstance* handle, const TicField* given, const int64_t* first, const int64_t* extents,
                   void* data, size_t size, bool writes) {
  return guarded([&] {
    Instance& instance = instance_of(handle);
    const TicField* field = &instance.own(*required(given, "field"));
    if (field->rank > 0) {
      required(first, "first");
      required(extents, "extents");
    }
    if (size > 0) host_memory(data, size);
    const Box box = region_of(*field, first, extents, size);
    if (writes)
      instance.write_box(*field, box, static_cast<std::byte*>(data));
    else
      instance.cells().read(*field, box, static_cast<std::byte*>(data));
  });
}

}  // namespace

TicStatus tic_read_field(TicInstance* instance, const TicField* field, void* data, size_t size) {
  return guarded([&] {
    instance_of(instance).read_field(*required(field, "field"), size > 0 ? host_memory(data, size) : data,
                                     size);
  });
}

TicStatus tic_write_field(TicInstance* instance, const TicField* field, const void* data, size_t size) {
  return guarded([&] {
    instance_of(instance).write_field(*required(field, "field"), size > 0 ? host_memory(data, size) : data,
                                      size);
  });
}

TicStatus tic_read_region(TicInstance* instance, const TicField* field, const int64_t* first,
                          const int64_t* extents, void* data, size_t size) {
  return copy_box(instance, field, first, extents, data, size, false);
}

TicStatus tic_write_region(TicInstance* instance, const TicField* field, const int64_t* first,
                           const int64_t* extents, const void* data, size_t size) {
  return copy_box(instance, field, first, extents, const_cast<void*>(data), size, true);
}

TicStatus tic_active_cells(TicInstance* instance, const TicNode* node, int32_t* coordinates, size_t room,
                           size_t* count) {
  return guarded([&] {
    size_t& found = output(count, "count");
    node = &instance_of(instance).own(*required(node, "node"));
    if (room > 0) host_memory(coordinates, room * node->rank * sizeof *coordinates, "coordinates");
    Cells cells = instance_of(instance).cells();
    if (room == 0) {
      found = cells.count_active(*node);
      return;
    }
    cells.for_each_active(node, [&](size_t, const Coordinates& at) {
      if (found < room) std::copy_n(at.begin(), node->rank, coordinates + found * node->rank);
      ++found;
    });
  });
}

TicStatus tic_instance_save(TicInstance* instance, const char* path) {
  return guarded([&] { save_state(instance_of(instance), required(path, "path")); });
}

TicStatus tic_instance_load(TicInstance* instance, const char* path) {
  return guarded([&] { instance->go_on_with(load_state(instance_of(instance), required(path, "path"))); });
}

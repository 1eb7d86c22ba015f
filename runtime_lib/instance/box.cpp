#include "instance/box.h"

#include <algorithm>

namespace tic::rt {

size_t Box::count() const {
  size_t cells = 1;
  for (size_t axis = 0; axis < rank; ++axis) cells *= extents[axis];
  return cells;
}

size_t Box::position_of(const Coordinates& at) const {
  size_t position = 0;
  for (size_t axis = 0; axis < rank; ++axis) position = position * extents[axis] + (at[axis] - first[axis]);
  return position;
}

bool Box::advance(Coordinates& at) const {
  for (size_t axis = rank; axis-- > 0; at[axis] = first[axis])
    if (++at[axis] < first[axis] + extents[axis]) return true;
  return false;
}

Box whole(size_t rank, const int64_t* shape) {
  Box box{rank};
  std::copy_n(shape, rank, box.extents.begin());
  return box;
}

Box slab_at(const Box& box, size_t position, size_t element_size) {
  Box slab = box;
  size_t room = slab_size / std::clamp<size_t>(element_size, 1, slab_size);
  for (size_t axis = box.rank; axis-- > 0;) {
    const size_t extent = box.extents[axis], index = position % extent,
                 taken = std::min(extent - index, room);
    slab.first[axis] += static_cast<int64_t>(index);
    slab.extents[axis] = static_cast<int64_t>(taken);
    room = taken == extent ? room / extent : 1;
    position /= extent;
  }
  return slab;
}

}  // namespace tic::rt

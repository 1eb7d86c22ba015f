// Boxes of a field's cells, and their division into slabs that are small enough to hold on the host.
#pragma once

#include <tic/runtime.h>

#include <array>

namespace tic::rt {

// From 0 on each axis, whatever a field's origin.
using Coordinates = std::array<int64_t, TIC_MAX_RANK>;

struct Box {
  size_t count() const;
  // In row-major order.
  size_t position_of(const Coordinates& at) const;
  // Steps to the next cell in that order, and gives false after the last.
  bool advance(Coordinates& at) const;

  size_t rank = 0;
  Coordinates first{}, extents{};
};

Box whole(size_t rank, const int64_t* shape);
inline Box whole(const TicField& field) { return whole(field.rank, field.shape); }

// The most bytes in a slab, unless one element has more.
constexpr size_t slab_size = size_t{8} << 20;

Box slab_at(const Box& box, size_t position, size_t element_size);

// Each slab carries on from the last in the box's row-major order.
void for_each_slab(const Box& box, size_t element_size, const auto& visit) {
  for (size_t position = 0; position < box.count();) {
    const Box slab = slab_at(box, position, element_size);
    visit(slab);
    position += slab.count();
  }
}

}  // namespace tic::rt

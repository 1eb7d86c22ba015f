// The tree of a BVH is the radix tree of its shapes' Morton codes, after Karras (2012). Each node covers a
// run of the sorted shapes, so its bounds come from a pyramid of boxes, and no invocation waits for another.
#pragma once

#include <tic/geometry/shapes.h>
#include <tic/geometry/visitors.h>

namespace tic::detail {

// Fields of these two types get no planes.
template <class Shape>
struct TIC_BUILTIN("whole") BvhItem {
  Shape shape;
  int tag;  // its index + 1, negated while no query may find it

  int index() const { return tag - 1; }
};

// One cache line.
struct TIC_BUILTIN("whole") BvhNode {
  Box boxes[2];
  int children[2];  // a leaf, or ~ of a node's number
  int first, last;  // the places of the shapes below it
};

// A leaf is a short run of shapes. Nodes that would lie within one are never read.
inline constexpr int leaf_length = 4, max_bvh_shapes = highest_int / leaf_length;
inline int leaf_of(int first, int last) { return first * leaf_length + (last - first); }
inline int first_in(int leaf) { return leaf / leaf_length; }
inline int last_in(int leaf) { return leaf / leaf_length + leaf % leaf_length; }

inline constexpr int morton_bits = 48;
// Equal codes are told apart by their places.
inline constexpr int max_bvh_depth = morton_bits + 31;
// Boxes and rays grow by this share of their largest coordinate, which covers the rounding of every test.
inline constexpr float bvh_margin = 0x1p-21f;

inline Box cut_to_range(Box box, bool is_sound) {
  constexpr float limit = 1e30f;
  return is_sound && !box.is_empty() ? Box{clamp(box.low, -limit, limit), clamp(box.high, -limit, limit)}
                                     : Box();
}
inline Box leaf_box(Box box) {
  bool has_nan = false;
  for (int axis = 0; axis < 3; ++axis) has_nan |= is_nan(box.low[axis]) | is_nan(box.high[axis]);
  return cut_to_range(box, !has_nan);
}
inline Box leaf_box(Sphere sphere) {
  return cut_to_range(bounds(sphere), are_finite(vec4(sphere.center, sphere.radius)));
}
inline Box leaf_box(Triangle t) {
  return cut_to_range({min(t.a, t.b, t.c), max(t.a, t.b, t.c)},
                      are_finite(t.a) & are_finite(t.b) & are_finite(t.c));
}

// Of boxes without NaNs.
inline Box joined(Box a, Box b) { return {min(a.low, b.low), max(a.high, b.high)}; }

// An empty box becomes a point far from everything, since a test of slabs would take it for all of space.
inline Box padded(Box box) {
  constexpr vec3 nowhere(3.1e37f, -1.7e37f, 0.9e37f);
  float margin = max(abs(box.low), abs(box.high)).max() * bvh_margin;
  return box.low.x > box.high.x ? Box{nowhere, nowhere} : Box{box.low - margin, box.high + margin};
}

// Of the low 8 bits of each coordinate.
inline u32 interleaved(uvec3 cell) {
  cell &= 255u;
  cell = (cell | cell << 8u) & 0x00f00fu;
  cell = (cell | cell << 4u) & 0x0c30c3u;
  cell = (cell | cell << 2u) & 0x249249u;
  return cell.x << 2 | cell.y << 1 | cell.z;
}

// All axes have one scale, so that a flat scene is cut along its length.
inline WideBits morton_code(Box box, Box centers) {
  if (box.low.x > box.high.x) return {~0u, 0xffff};
  float side = max((centers.high - centers.low).max(), 1e-30f);
  uvec3 cell(clamp((box.center() - centers.low) * (65535 / side), 0.0f, 65535.0f));
  u32 upper = interleaved(cell >> 8u);
  return {upper << 24 | interleaved(cell), upper >> 8};
}

// Sets a node's children and its run.
inline void link_node(BvhNode& node, int i, int count, const Field<WideBits, 1>& codes) {
  WideBits own = codes[i];
  auto shared_bits = [&](int other) {
    if (u32(other) >= u32(count)) return -1;
    WideBits code = codes[other];
    return code.high != own.high ? countl_zero(code.high ^ own.high)
           : code.low != own.low ? 32 + countl_zero(code.low ^ own.low)
                                 : 64 + countl_zero(u32(other ^ i));
  };
  int way = shared_bits(i + 1) > shared_bits(i - 1) ? 1 : -1;
  // The longest step that keeps more than so many bits in common.
  auto longest_step = [&](int bits, int first_try) {
    int length = 0;
    for (int step = first_try; step > 0; step /= 2)
      if (shared_bits(i + (length + step) * way) > bits) length += step;
    return length;
  };
  int outside = shared_bits(i - way), reach = 1;
  while (reach < 1 << 30 && shared_bits(i + 2 * reach * way) > outside) reach *= 2;
  int end = i + longest_step(outside, reach) * way;
  node.first = min(i, end);
  node.last = max(i, end);
  if (i != 0 && node.last - node.first < leaf_length) return;
  int split = i + longest_step(shared_bits(end), reach) * way + min(way, 0);
  node.children[0] = split - node.first < leaf_length ? leaf_of(node.first, split) : ~split;
  node.children[1] = node.last - split <= leaf_length ? leaf_of(split + 1, node.last) : ~(split + 1);
}

// Each level has a box around every eight of the level below.
class BoxPyramid {
 public:
  template <class BoxAt>
  BoxPyramid(int capacity, int count, BoxAt box_at)
      : capacity(capacity), boxes{capacity + capacity / 7 + 16} {
    for (int k : range(count)) boxes[k] = box_at(k);
    for (int room = capacity, start = 0, shift = 3; room >= 8; start += room, room /= 8, shift += 3) {
      [[tic::racy]] for (int k : range(room / 8)) {
        if (k >= count >> shift) continue;
        Box box;
        for (int part = 0; part < 8; ++part) box = joined(box, boxes[start + 8 * k + part]);
        boxes[start + room + k] = box;
      }
    }
  }

  Box around(int first, int end) const {
    Box box;
    int start = 0;
    for (int room = capacity; end - first >= 16; start += room, room /= 8, first /= 8, end /= 8) {
      for (; first % 8 != 0; ++first) box = joined(box, boxes[start + first]);
      for (; end % 8 != 0; --end) box = joined(box, boxes[start + end - 1]);
    }
    for (; first < end; ++first) box = joined(box, boxes[start + first]);
    return box;
  }

 private:
  int capacity;
  Scratch<Box, 1> boxes;
};

}  // namespace tic::detail

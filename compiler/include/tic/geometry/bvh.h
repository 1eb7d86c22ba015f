// A bounding volume hierarchy over triangles, boxes or spheres. See docs/spatial.md.
#pragma once

#include <tic/geometry/bvh_building.h>
#include <tic/geometry/closest_points.h>
#include <tic/geometry/overlaps.h>
#include <tic/geometry/rays.h>

namespace tic {

struct BvhHit {
  bool found = false;
  int index = -1;
  float t = 0;
  vec3 weights;  // of a triangle's corners
  vec3 normal;

  constexpr explicit operator bool() const { return found; }
};

struct BvhPoint {
  bool found = false;
  int index = -1;
  float distance = 0;
  vec3 point, weights;

  constexpr explicit operator bool() const { return found; }
};

namespace detail {

// Whether a query enters a box, and how soon.
struct Approach {
  bool enters;
  float at;
};

class Slabs {
 public:
  explicit Slabs(Ray ray) {
    float least = max(abs(ray.direction).max() * 0x1p-40f, 1e-30f),
          margin = abs(ray.origin).max() * bvh_margin;
    for (int axis = 0; axis < 3; ++axis)
      pace[axis] = 1 / (abs(ray.direction[axis]) < least ? least : ray.direction[axis]);
    low_start = (ray.origin + margin) * pace;
    high_start = (ray.origin - margin) * pace;
  }

  Approach approach(const Box& box, float t_min, float t_max) const {
    vec3 a = box.low * pace - low_start, b = box.high * pace - high_start, near = min(a, b), far = max(a, b);
    float enter = max(max(near.x, near.y), max(near.z, t_min));
    return {enter <= min(min(far.x, far.y), min(far.z, t_max)), enter};
  }

 private:
  vec3 pace, low_start, high_start;
};

// The children that a query has yet to visit.
class BvhStack {
 public:
  static constexpr int end = highest_int;

  // It spares the arrays the zeros that a local would get.
  BvhStack() {
    children[0] = end;
    approaches[0] = -farthest;
  }

  // Gives the nearer child that the query enters and keeps the other, or gives the last that was kept. It
  // chooses by masks, since a processor could not foresee the branches.
  int next_of(int first, Approach left, int second, Approach right) {
    auto choose = [](int mask, int yes, int no) { return (yes & mask) | (no & ~mask); };
    int nearer = choose(-int(left.enters & (!right.enters | (left.at <= right.at))), first, second);
    u32 top = min(depth, u32(max_bvh_depth - 1));
    int kept = children[top], entered = int(left.enters) + int(right.enters);
    children[top + 1] = nearer ^ first ^ second;
    approaches[top + 1] = max(left.at, right.at);
    depth += entered - 1;
    return choose((entered - 1) >> 31, kept, nearer);
  }
  int pop(float limit) {
    while (depth > 0 && approaches[min(depth, u32(max_bvh_depth))] > limit) --depth;
    return children[min(depth--, u32(max_bvh_depth))];
  }

 private:
  u32 depth = 0;
  int children[max_bvh_depth + 1];
  float approaches[max_bvh_depth + 1];
};

inline TriangleHit hit_on(const RaySpace& space, Ray ray, Triangle triangle) {
  return intersect_in(space, ray, triangle);
}
inline TriangleHit hit_on(const RaySpace&, Ray ray, auto solid) {
  Crossing crossing = intersect(ray, solid);
  return {crossing.found, crossing.enter, vec3()};
}

// Whether a plane across the way to the triangle keeps it further off than the root of `square`. From afar,
// that rules out most of those whose boxes are near enough.
inline bool is_surely_beyond(Triangle triangle, vec3 point, float square) {
  vec3 a = triangle.a - point, b = triangle.b - point, c = triangle.c - point, way = a + b + c;
  float nearest =
      min(dot(way, a), dot(way, b), dot(way, c)) - dot(abs(way), abs(a) + abs(b) + abs(c)) * bvh_margin;
  return nearest > 0 && nearest * (nearest / dot(way, way)) > square;
}
inline bool is_surely_beyond(auto, vec3, float) { return false; }

inline vec3 normal_at(Triangle triangle, vec3) { return triangle.normal(); }
inline vec3 normal_at(Sphere sphere, vec3 point) {
  return point != sphere.center ? normalize(point - sphere.center) : vec3();
}
inline vec3 normal_at(Box box, vec3 point) {
  vec3 beyond = max(box.low - point, point - box.high), normal;
  int axis = beyond.x == beyond.max() ? 0 : beyond.y == beyond.max() ? 1 : 2;
  normal[axis] = point[axis] < box.center()[axis] ? -1.0f : 1.0f;
  return normal;
}

}  // namespace detail

template <class Shape = Triangle>
class Bvh {
  static_assert(detail::is_one_of<Shape, Triangle, Box, Sphere>, "a BVH holds triangles, boxes or spheres");

 public:
  constexpr Bvh(int capacity) : nodes{max(capacity - 1, 1)}, items{capacity} {}

  template <detail::Integer Count, class ShapeOf>
  void build(Count given_count, ShapeOf shape_of) {
    using Entry = detail::Keyed<detail::WideBits, int>;
    int capacity = items.shape(0), used = detail::checked_count(items, given_count);
    if (used > detail::max_bvh_shapes) detail::fail("a BVH holds at most {} shapes", detail::max_bvh_shapes);
    used = count[] = min(used, detail::max_bvh_shapes);
    detail::Scratch<Shape, 1> unsorted{capacity};
    Box centers;
    for (int i : range(used)) {
      Box box = detail::leaf_box(unsorted[i] = shape_of(i));
      if (box.is_empty()) continue;
      atomic_min(centers.low, box.center());
      atomic_max(centers.high, box.center());
    }
    detail::Scratch<detail::WideBits, 1> codes{capacity};
    detail::sort_entries<Entry, detail::morton_bits / 8>(
        capacity, used,
        [&](int i) { return Entry{detail::morton_code(detail::leaf_box(unsorted[i]), centers), i}; },
        [](Entry entry) { return entry.bits; },
        [&](int k, Entry entry) {
          codes[k] = entry.bits;
          items[k].tag = entry.load + 1;
        });
    [[tic::racy]] for (int i : range(max(used - 1, 1))) {
      if (used > 1)
        detail::link_node(nodes[i], i, used, codes);
      else
        nodes[i] = {{}, {detail::leaf_of(0, 0), detail::leaf_of(1, 1)}, 0, 1};
    }
    refit([&](int i) { return unsorted[i]; });
  }

  // Takes new shapes, as many as before, and keeps the tree.
  template <class ShapeOf>
    requires(!detail::Sequence<ShapeOf>)
  void refit(ShapeOf shape_of) {
    int used = size();
    detail::BoxPyramid pyramid(items.shape(0), used, [&](int k) {
      int tag = abs(items[k].tag);
      Box box = detail::leaf_box(items[k].shape = shape_of(tag - 1));
      items[k].tag = box.low.x > box.high.x ? -tag : tag;
      return box;
    });
    [[tic::racy]] for (int i : range(max(used - 1, 1))) {
      detail::BvhNode& node = nodes[i];
      if (i != 0 && node.last - node.first < detail::leaf_length) continue;
      int middle = (node.children[0] < 0 ? ~node.children[0] : detail::last_in(node.children[0])) + 1;
      Box left = pyramid.around(node.first, min(middle, used)),
          right = pyramid.around(middle, min(node.last + 1, used));
      node.boxes[0] = detail::padded(left);
      node.boxes[1] = detail::padded(right);
      if (i == 0) whole[] = detail::joined(left, right);
    }
  }

  template <detail::Sequence Shapes>
  void build(const Shapes& given) {
    build(detail::size_of(given), [&](int i) { return detail::item_at(given, i); });
  }
  template <detail::Sequence Shapes>
  void refit(const Shapes& given) {
    refit([&](int i) { return detail::item_at(given, i); });
  }

  // Each item of `corners` has the indices of a triangle's three vertices.
  template <detail::Sequence Vertices, detail::Sequence Corners>
  void build(const Vertices& vertices, const Corners& corners) {
    build(detail::size_of(corners),
          [&](int i) { return triangle_of(vertices, detail::item_at(corners, i)); });
  }
  template <detail::Sequence Vertices, detail::Sequence Corners>
  void refit(const Vertices& vertices, const Corners& corners) {
    refit([&](int i) { return triangle_of(vertices, detail::item_at(corners, i)); });
  }

  // It is empty if a new setting has cut off some of its shapes, even after another has made room again.
  int size() const {
    int used = count[];
    return used > 0 && used <= items.shape(0) && items[used - 1].tag != 0 ? used : 0;
  }
  Box bounds() const { return size() > 0 ? whole[] : Box(); }

  // Of the shapes that accept(index) lets pass.
  template <class Accept>
  BvhHit first_hit(Ray ray, Accept accept) const {
    BvhHit best;
    int best_place = 0;
    trace(ray, [&](int place, TriangleHit hit) {
      int index = items[place].index();
      if ((best.found && hit.t == best.t && index > best.index) || !accept(index)) return true;
      best = {true, index, ray.t_max = hit.t, hit.weights, vec3()};
      best_place = place;
      return true;
    });
    if (best.found) best.normal = detail::normal_at(items[best_place].shape, ray.at(best.t));
    return best;
  }
  BvhHit first_hit(Ray ray) const {
    return first_hit(ray, [](int) { return true; });
  }

  // Calls visit(index) or visit(index, hit), in no order of distance.
  template <class Visit>
  void for_each_hit(Ray ray, Visit visit) const {
    trace(ray, [&](int place, TriangleHit hit) {
      return detail::goes_on_after(visit, items[place].index(),
                                   BvhHit{true, items[place].index(), hit.t, hit.weights,
                                          detail::normal_at(items[place].shape, ray.at(hit.t))});
    });
  }

  bool any_hit(Ray ray) const {
    bool found = false;
    for_each_hit(ray, [&](int) { return !(found = true); });
    return found;
  }

  // Calls visit(index) or visit(index, shape).
  template <class Region, class Visit>
  void for_each_overlap(Region region, Visit visit) const {
    Box around = detail::leaf_box(region);
    auto approach = [&](const Box& box) {
      return detail::Approach{bool((box.low <= around.high).all() & (around.low <= box.high).all()), 0};
    };
    float limit = 0;
    traverse(!around.is_empty(), limit, approach, [&](int place) {
      return !overlaps(region, items[place].shape) ||
             detail::goes_on_after(visit, items[place].index(), items[place].shape);
    });
  }

  BvhPoint closest_point(vec3 point, float max_distance = 1e18f) const {
    BvhPoint best;
    float least = min(max_distance, 1e18f) * min(max_distance, 1e18f);
    // The margin covers the rounding of squares, far from the boxes.
    float limit = least * (1 + 4 * detail::bvh_margin);
    auto approach = [&](const Box& box) {
      vec3 outside = max(max(box.low - point, point - box.high), 0.0f);
      return detail::Approach{dot(outside, outside) <= limit, dot(outside, outside)};
    };
    traverse(detail::are_finite(point) && max_distance >= 0, limit, approach, [&](int place) {
      Shape shape = items[place].shape;
      if (detail::is_surely_beyond(shape, point, limit)) return true;
      vec3 weights, nearest;
      if constexpr (__is_same(Shape, Triangle))
        nearest = shape.at(weights = closest_weights(shape, point));
      else
        nearest = tic::closest_point(shape, point);
      float square = detail::squared_distance(nearest, point);
      if (square < least || (square == least && (!best.found || items[place].index() < best.index))) {
        best = {true, items[place].index(), 0, nearest, weights};
        least = square;
        limit = least * (1 + 4 * detail::bvh_margin);
      }
      return true;
    });
    if (best.found) best.distance = sqrt(least);
    return best;
  }

 private:
  template <class Vertices, class Corners>
  static Triangle triangle_of(const Vertices& vertices, Corners corners) {
    return {vertices[corners.x], vertices[corners.y], vertices[corners.z]};
  }

  // visit(place, hit) may shorten the ray.
  template <class Visit>
  void trace(const Ray& ray, Visit visit) const {
    detail::Slabs slabs(ray);
    detail::RaySpace space(ray);
    bool is_sound = detail::are_finite(ray.origin) && detail::are_finite(ray.direction) &&
                    ray.direction.any() && ray.t_min <= ray.t_max;
    auto approach = [&](const Box& box) { return slabs.approach(box, ray.t_min, ray.t_max); };
    traverse(is_sound, ray.t_max, approach, [&](int place) {
      TriangleHit hit = detail::hit_on(space, ray, items[place].shape);
      return !hit || visit(place, hit);
    });
  }

  // A branch on its kind would cost more than the idle hint does.
  void prefetch(int child) const {
    if (!detail::on_cpu()) return;
    detail::prefetch(nodes.begin().storage, max(~child, 0));
    detail::prefetch(items.begin().storage, detail::first_in(max(child, 0)));
  }

  // Goes to the nearer child first, and skips what `limit` has come to rule out. visit(place) gives false to
  // stop. The clamps of indices change nothing, but spare their checks.
  template <class ApproachOf, class Visit>
  void traverse(bool starts, const float& limit, ApproachOf approach, Visit visit) const {
    detail::BvhStack stack;
    int used = min(size(), items.shape(0));
    if (!starts || used <= 0 || nodes.shape(0) <= 0) return;
    for (int at = ~0; at != stack.end;) {
      while (at < 0) {
        const detail::BvhNode& node = nodes[min(~at, nodes.shape(0) - 1)];
        int first = node.children[0], second = node.children[1];
        prefetch(first);
        prefetch(second);
        at = stack.next_of(first, approach(node.boxes[0]), second, approach(node.boxes[1]));
      }
      bool goes_on = at != stack.end;
      for (int place = max(detail::first_in(at), 0), end = min(detail::last_in(at) + 1, used);
           place < end && goes_on; ++place)
        goes_on = items[place].tag < 0 || visit(place);
      at = goes_on ? stack.pop(limit) : stack.end;
    }
  }

  Field<int> count;
  Field<Box> whole;
  Field<detail::BvhNode, 1> nodes;
  Field<detail::BvhItem<Shape>, 1> items;  // in the order of their codes
};

}  // namespace tic

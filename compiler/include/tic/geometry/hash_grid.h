// Finds the points near a position. See docs/spatial.md.
#pragma once

#include <tic/geometry/visitors.h>

namespace tic {

// The cells that hold points are folded into a table by the low bits of their coordinates, so a row of
// neighbouring cells is one run of the sorted points.
template <int Axes = 3>
class HashGrid {
  static_assert(Axes == 2 || Axes == 3, "a hash grid has 2 or 3 axes");
  using Cell = vec<int, Axes>;

 public:
  using Point = vec<float, Axes>;

  constexpr HashGrid(int capacity) : points{capacity}, tags{capacity}, starts{table_size(capacity) + 2} {}

  template <detail::Integer Count, class PointOf>
  void build(Count given_count, float cell_size, PointOf point_of) {
    int count = detail::checked_count(tags, given_count);
    bool has_cells = cell_size > 0 && detail::is_normal(cell_size);
    if (!has_cells)
      detail::fail("a hash grid's cell size is {}, and must be finite and at least 1.2e-38", cell_size);
    Table made{.cells_per_unit = has_cells ? 1 / cell_size : 1};
    detail::Scratch<Point, 1> unsorted{tags.shape(0)};
    Cell first(max_coordinate), last(-max_coordinate);
    for (int i : range(count)) {
      Point point = unsorted[i] = Point(point_of(i));
      atomic_min(first, detail::are_finite(point) ? made.cell_of(point) : Cell(max_coordinate));
      atomic_max(last, detail::are_finite(point) ? made.cell_of(point) : Cell(-max_coordinate));
    }
    made.fit(first, last, starts.shape(0) - 2);
    made.count = count;
    table[] = made;
    sort_points(unsorted, made);
  }

  template <detail::Sequence Points>
  void build(const Points& given, float cell_size) {
    build(detail::size_of(given), cell_size, [&](int i) { return detail::item_at(given, i); });
  }

  // Calls visit(index) or visit(index, point) for each point that is at most `radius` away.
  template <class Visit>
  void for_each_near(Point center, float radius, Visit visit) const {
    Table shape = table[];
    // Rounding may let a point pass that is just outside.
    float reach = radius * (1 + 0x1p-20f);
    Cell low = max(shape.cell_of(center - reach), shape.first),
         high = min(shape.cell_of(center + reach), shape.last);
    Cell span = min(high - low, shape.masks()) + 1;
    bool goes_on = size() > 0 && radius >= 0 && !detail::is_nan(radius) && detail::are_finite(center) &&
                   (low <= high).all();
    // A power of two keeps the squares in range, and changes no digit.
    float scale = radius > 0x1p40f ? 0x1p-80f : radius < 0x1p-40f ? 0x1p80f : 1;
    float limit = (radius * scale) * (radius * scale);
    int start = (low.x - shape.first.x) & shape.masks().x, row_length = shape.masks().x + 1;
    // A row that runs off the table's edge goes on at its start.
    int pieces = start + span.x > row_length ? 2 : 1, layers = Axes == 3 ? span[Axes - 1] : 1;
    for (int piece = 0; piece < pieces && goes_on; ++piece) {
      int from = piece == 0 ? start : 0,
          to = piece == 0 ? min(start + span.x, row_length) : start + span.x - row_length;
      for (int layer = 0; layer < layers && goes_on; ++layer) {
        for (int row = 0; row < span.y && goes_on; ++row) {
          Cell cell = low;
          cell.x = shape.first.x;
          cell.y += row;
          cell[Axes - 1] += layer;
          for (int k = starts[shape.slot_of(cell) + from], end = starts[shape.slot_of(cell) + to];
               k < end && goes_on; ++k) {
            Point point = points[k];
            Point offset = (point - center) * scale;
            if (dot(offset, offset) <= limit) goes_on = detail::goes_on_after(visit, tags[k] - 1, point);
          }
        }
      }
    }
  }

  // It is empty if a new setting has cut off some of its points or cells, even after another has made room
  // again.
  int size() const {
    int count = table[].count, marked = table[].size() + 1;
    bool fits = count > 0 && count <= tags.shape(0) && u32(marked) < u32(starts.shape(0));
    return fits && tags[count - 1] != 0 && starts[marked] != 0 ? count : 0;
  }
  // The index of the point that is k-th in the order of the cells.
  int in_order(int k) const {
    bool exists = u32(k) < u32(size());
    if (!exists) detail::fail("in_order({}) is outside a hash grid of {} points", k, size());
    return exists ? tags[k] - 1 : 0;
  }

 private:
  // Differences of coordinates still fit an int.
  static constexpr int max_coordinate = (1 << 30) - 1;

  struct Table {
    float cells_per_unit = 0;
    int count = 0;
    Cell first{}, last{}, bits{};

    Cell masks() const { return (Cell(1) << bits) - 1; }
    int size() const { return 1 << bits.sum(); }
    Cell cell_of(Point point) const {
      return clamp(Cell(floor(clamp(point * cells_per_unit, -0x1p30f, 0x1p30f))), -max_coordinate,
                   max_coordinate);
    }
    int slot_of(Cell cell) const {
      Cell folded = (cell - first) & masks();
      int slot = 0;
      for (int axis = Axes - 1; axis >= 0; --axis) slot = slot << bits[axis] | folded[axis];
      return slot;
    }
    // The longest axes give up bits first.
    void fit(Cell lowest, Cell highest, int room) {
      first = lowest;
      last = highest;
      bits = 32 - countl_zero(max(last - first, 0));
      while (bits.sum() > 31 - countl_zero(room)) {
        int longest = 0;
        for (int axis = 1; axis < Axes; ++axis) longest = bits[axis] >= bits[longest] ? axis : longest;
        --bits[longest];
      }
    }
  };

  static constexpr int table_size(int capacity) {
    return 1 << min(32 - countl_zero(max(capacity, 64) - 1), 30);
  }

  void sort_points(const Field<Point, 1>& unsorted, Table made) {
    // Carrying a point along costs less than fetching it afterwards.
    struct Entry {
      u32 bits;
      int index;
      Point point;
    };
    int capacity = tags.shape(0), count = made.count;
    detail::Scratch<int, 1> slots{capacity};
    // What is not finite lies past the last cell.
    auto make = [&](int i) {
      return Entry{
          u32(detail::are_finite(unsorted[i]) ? made.slot_of(made.cell_of(unsorted[i])) : made.size()), i,
          unsorted[i]};
    };
    detail::sort_entries<Entry, 4>(
        capacity, count, make, [](Entry entry) { return entry.bits; },
        [&](int k, Entry entry) {
          slots[k] = int(entry.bits);
          tags[k] = entry.index + 1;
          points[k] = entry.point;
        },
        starts.shape(0) < 1 << 16 ? 2 : 4);
    for (int slot : range(made.size() + 2)) starts[slot] = slot > made.size();
    [[tic::racy]] for (int k : range(count))
      if (k + 1 == count || slots[k + 1] != slots[k]) starts[slots[k]] = k + 1;
    [[tic::racy]] for (int k : range(count))
      if (k == 0 || slots[k - 1] != slots[k]) starts[slots[k]] = starts[slots[k]] - k;
    detail::scan_in_place<false>(starts, made.size() + 1);
  }

  Field<Table> table;
  Field<Point, 1> points;  // in the order of their cells
  Field<int, 1> tags;      // each point's index + 1
  Field<int, 1> starts;    // of each cell's points, of those without a cell, and then a 1
};

}  // namespace tic

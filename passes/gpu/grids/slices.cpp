#include "passes/gpu/grids/slices.h"

#include "ir/arithmetic.h"
#include "passes/gpu/grids/trip_counts.h"

namespace tic::passes {
using namespace ir;
namespace {

void slice_from(size_t axis, Builder& b, const Box& box, const Values& extents, Value* is_empty,
                const std::function<void(const Box&)>& visit) {
  if (axis == extents.size()) return visit(box);
  Word whole(b, box.extents[axis]), most(b, extents[axis]);
  if (extents[axis] == box.extents[axis]) return slice_from(axis + 1, b, box, extents, is_empty, visit);
  // An empty box gets one empty slice, which dispatches nothing.
  Word last = select({b, is_empty}, 0, (whole - 1) / most);
  // A plain counter shows that the loop ends. Tasks get the other arguments as they are, and compute nothing.
  b.loop({b.word(0), box.lows[axis], most, whole}, [&](const Values& arguments) {
    Word number(b, arguments[0]), low(b, arguments[1]), extent(b, arguments[2]), left(b, arguments[3]);
    Box slice = box;
    slice.lows[axis] = low;
    slice.extents[axis] = extent;
    slice.is_first = box.is_first & (number == 0);
    slice_from(axis + 1, b, slice, extents, is_empty, visit);
    b.break_if(last <= number);
    Word rest = left - extent;
    return Values{number + 1, low + extent, min(rest, most), rest};
  });
}

}  // namespace

Box first_slice(Builder& builder, Box whole, Value* room) {
  for (size_t axis = whole.extents.size(); axis-- > 0;) {
    Value*& extent = whole.extents[axis];
    extent = compute(builder, Op::umin, extent, room);
    room = compute(builder, Op::udiv, room, compute(builder, Op::umax, extent, builder.word(1)));
  }
  return whole;
}

void for_each_slice(Builder& builder, const Box& whole, const Values& extents,
                    const std::function<void(const Box&)>& visit) {
  Value* is_empty = builder.truth(false);
  if (whole.extents.size() > 1)
    for (Value* extent : whole.extents) is_empty = is_empty | (Word(builder, extent) == 0);
  slice_from(0, builder, whole, extents, is_empty, visit);
}

}  // namespace tic::passes

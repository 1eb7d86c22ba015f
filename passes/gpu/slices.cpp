#include "passes/gpu/slices.h"

#include "passes/gpu/trip_counts.h"

namespace tic::passes {
using namespace ir;
namespace {

void slice_from(size_t axis, Builder& b, const Box& box, const Values& extents, Value* is_empty,
                const std::function<void(const Box&)>& visit) {
  if (axis == extents.size()) return visit(box);
  Value *whole = box.extents[axis], *most = extents[axis];
  if (most == whole) return slice_from(axis + 1, b, box, extents, is_empty, visit);
  // An empty box gets one empty slice, which dispatches nothing.
  Value* last = b.select(is_empty, b.word(0), b.apply(Op::udiv, b.apply(Op::sub, whole, 1), most));
  // A plain counter shows that the loop ends. Tasks get the other arguments as they are, and compute nothing.
  b.loop({b.word(0), box.lows[axis], most, whole}, [&](const Values& arguments) {
    Value *number = arguments[0], *low = arguments[1], *extent = arguments[2], *left = arguments[3];
    Box slice = box;
    slice.lows[axis] = low;
    slice.extents[axis] = extent;
    slice.is_first = b.apply(Op::and_, box.is_first, b.apply(Op::eq, number, 0));
    slice_from(axis + 1, b, slice, extents, is_empty, visit);
    b.break_if(b.apply(Op::ule, last, number));
    Value* rest = b.apply(Op::sub, left, extent);
    return Values{b.apply(Op::add, number, 1), b.apply(Op::add, low, extent), b.apply(Op::umin, rest, most),
                  rest};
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
    for (Value* extent : whole.extents)
      is_empty = builder.apply(Op::or_, is_empty, builder.apply(Op::eq, extent, 0));
  slice_from(0, builder, whole, extents, is_empty, visit);
}

}  // namespace tic::passes

// Cuts the indices of a parallel loop into boxes, in code that the host can run.
#pragma once

#include "ir/builder.h"

namespace tic::passes {

struct Box {
  ir::Values lows, extents;
  ir::Value* is_first;
};

// The largest box of at most `room` indices at the start of another, with as much of the last axes as fits.
Box first_slice(ir::Builder& builder, Box whole, ir::Value* room);

// Builds loops around `visit` that cover `whole` with boxes of at most these extents.
void for_each_slice(ir::Builder& builder, const Box& whole, const ir::Values& extents,
                    const std::function<void(const Box&)>& visit);

}  // namespace tic::passes

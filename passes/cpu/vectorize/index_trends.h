// How a vector of indices is likely to move from lane to lane. It is a guess, which code must test.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

enum class Trend : uint8_t {
  erratic,
  // With the lanes or more slowly, by arithmetic alone, as when an image is enlarged.
  smooth,
  // With the lanes, but for an amount from memory, as when an image is warped.
  displaced
};

Trend trend_of(const ir::Value* indices);

}  // namespace tic::passes

// Integers that the host knows before a launch, as Sizes. Unlike values, those can size storage, and two that
// are computed alike compare equal.
#pragma once

#include "passes/analysis/place.h"

namespace tic::passes {

// In the value's own type, if integer arithmetic on settings, arguments and extents gives it.
std::optional<ir::Size> size_of(const ir::Value& value, const ir::Module& module);

// What `size_of` gives for a narrower value that holds this i64.
ir::Size narrowed(const ir::Size& size, ir::Type type);

// Of the field or the array that holds the place; empty for other storage.
ir::Sizes shape_around(const Place& place, const ir::Module& module);

// How far a parallel loop's end on one axis is from its start, as an i32.
std::optional<ir::Size> extent_of(const ir::Instruction& loop, size_t axis, const ir::Module& module);

// Counts of trips stop here, so that the product of two cannot wrap.
inline constexpr int64_t most_counted = INT32_MAX;

// How many trips a `loop` or iterations a `parallel_for` makes, as an i64.
std::optional<ir::Size> trips_of(const ir::Instruction& loop, ir::Function& function);

}  // namespace tic::passes

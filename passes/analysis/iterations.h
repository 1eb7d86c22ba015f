// What a parallel loop's indices prove about its iterations.
#pragma once

#include "passes/analysis/place.h"

namespace tic::passes {

// Whether no two iterations can meet at these places: on every axis of the loop, some index that the places
// have in common tells the iterations apart.
bool keep_apart(const Place& a, const Place& b, const ir::Instruction& loop);

}  // namespace tic::passes

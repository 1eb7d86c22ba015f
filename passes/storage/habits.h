// How kernels reach the fields whose layout the compiler picks.
#pragma once

#include <map>
#include <set>

#include "ir/ir.h"

namespace tic::passes {

// Those of the source. The others must not sway a layout.
std::vector<ir::Function*> written_kernels(const ir::Module& module);

// Atomics run lane by lane on the CPU, and then an element in one piece costs one cache line.
std::set<int64_t> fields_with_atomics(const ir::Module& module);

// A lookup takes an element in one piece with a load or two, and from planes with a gather for each scalar.
std::set<int64_t> fields_looked_up(const ir::Module& module);

// The fields of long columns that a CPU's lanes go down, each with that axis. It is never the last.
std::map<int64_t, size_t> axes_for_lanes(const ir::Module& module);

}  // namespace tic::passes

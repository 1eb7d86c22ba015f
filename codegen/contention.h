// What the invocations of a GPU task share without any order between them.
#pragma once

#include <set>

#include "ir/ir.h"

namespace tic::codegen {

// The compiler's own tables that some invocations may read while others write them, as fields. A plain access
// would be a data race, which lets a driver keep a stale copy for ever.
std::set<int64_t> contended_fields(const ir::Function& task);

}  // namespace tic::codegen

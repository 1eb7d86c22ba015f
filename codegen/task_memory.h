// What the invocations of a GPU task write, and what they share without any order between them.
#pragma once

#include <set>

#include "ir/ir.h"

namespace tic::codegen {

// The compiler's own tables that some invocations may read while others write them, as fields. A plain access
// would be a data race, which lets a driver keep a stale copy for ever.
std::set<int64_t> contended_fields(const ir::Function& task);

// A driver may cache and reorder the reads of what no invocation writes.
class WrittenAreas {
 public:
  explicit WrittenAreas(const ir::Function& task);

  // False for local and shared memory.
  bool is_only_read(const ir::Instruction& storage) const;

 private:
  // An array's slot, or a buffer and the offset in it at which a tree of fields starts.
  using Area = std::tuple<ir::Op, int64_t, int64_t>;

  Area area_of(const ir::Instruction& storage) const;

  const ir::Module& module;
  std::set<Area> written;
};

}  // namespace tic::codegen

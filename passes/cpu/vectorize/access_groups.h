// Finds the accesses of a region that vector code can do together, more cheaply than by a gather or scatter
// each.
#pragma once

#include <memory>
#include <unordered_map>

#include "passes/cpu/vectorize/lane_shapes.h"

namespace tic::passes {

// Reads, or writes, that differ only in their offsets. With an index that moves by a few scalars a lane, as
// over an array of vectors, they cover one stretch of memory. Otherwise each lane has a short row of words.
struct AccessGroup {
  bool is_strided;
  std::vector<const ir::Instruction*> members;  // by rising offset
  const ir::Instruction* leader;                // where all are done: the first read, or the last write
};

using AccessGroups = std::unordered_map<const ir::Instruction*, std::shared_ptr<const AccessGroup>>;

// Adds an entry for each member of a group. Does not look into inner regions.
void group_accesses(const ir::Region& region, const LaneShapes& shapes, const ir::Module& module,
                    bool is_masked, AccessGroups& groups);

}  // namespace tic::passes

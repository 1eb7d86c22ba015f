// A loop that runs in order tests each cell as it comes, and so would meet those that it has activated.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

// Where one of these loops may activate cells of what it runs over, has it follow a map that is made first.
void map_active_cells(ir::Function& kernel, const std::vector<ir::Instruction*>& loops);

}  // namespace tic::passes

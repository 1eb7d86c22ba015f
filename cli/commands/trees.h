// A bundle's layout trees, with the memory that each node and field takes.
#pragma once

#include <tic/runtime.hpp>

#include "cli/commands/table.h"

namespace tic::cli {

Table list_trees(const runtime::Bundle& bundle);
void draw_trees(const runtime::Bundle& bundle);

}  // namespace tic::cli
